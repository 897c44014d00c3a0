import { PgBoss } from "pg-boss";
import type { Payload, QueueClient } from "../peers.ts";
import { POSTGRES_URL } from "../servers.ts";

const WORK = {
  batchSize: 500,
  localConcurrency: 2,
  burstWhenBatchFull: true,
  pollingIntervalSeconds: 0.5,
  notifyPollingIntervalSeconds: 0.5,
};

export async function openQueue(peer: string): Promise<QueueClient> {
  const notify = peer === "pgboss-notify";
  const boss = new PgBoss({ connectionString: POSTGRES_URL, max: 20, useListenNotify: notify });
  await boss.start();
  await boss.createQueue("q", { notify });
  return {
    add: (job) => boss.send("q", job),
    addBatch: (jobs) =>
      boss.insert(
        "q",
        jobs.map((data) => ({ data })),
      ),
    work: (handler) =>
      boss.work<Payload>("q", WORK, async (jobs) => {
        for (const job of jobs) handler(job.data);
      }),
    async pending() {
      const sql = "select count(*) from pgboss.job where name = 'q' and state <> 'completed'";
      return Number((await boss.getDb().executeSql(sql)).rows[0].count);
    },
    close: () => boss.stop(),
  };
}
