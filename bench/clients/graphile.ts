import { Logger, makeWorkerUtils, run } from "graphile-worker";
import type { Payload, QueueClient } from "../peers.ts";
import { POSTGRES_URL } from "../servers.ts";

const BATCHING = { localQueue: { size: 500 }, completeJobBatchDelay: 0, failJobBatchDelay: 0 };

export async function openQueue(peer: string): Promise<QueueClient> {
  const options = { connectionString: POSTGRES_URL, logger: new Logger(() => () => {}) };
  const worker = { concurrentJobs: 24, maxPoolSize: 25, ...(peer === "graphile-batch" && BATCHING) };
  const utils = await makeWorkerUtils(options);
  await utils.migrate();
  return {
    add: (job) => utils.addJob("t", job),
    addBatch: (jobs) => utils.addJobs(jobs.map((payload) => ({ identifier: "t", payload }))),
    work: (handler) =>
      run({ ...options, noHandleSignals: true, taskList: { t: (job) => handler(job as Payload) }, preset: { worker } }),
    async pending() {
      const { rows } = await utils.withPgClient((db) => db.query("select count(*) from graphile_worker._private_jobs"));
      return Number(rows[0].count);
    },
    close: async () => utils.release(),
  };
}
