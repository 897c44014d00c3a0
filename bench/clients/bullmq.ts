import { Queue, Worker } from "bullmq";
import { Redis } from "ioredis";
import type { QueueClient } from "../peers.ts";

const connect = (): Redis => new Redis({ host: "127.0.0.1", maxRetriesPerRequest: null, maxLoadingRetryTime: 20 });

export async function openQueue(): Promise<QueueClient> {
  const connection = connect();
  const queue = new Queue("q", { connection, defaultJobOptions: { removeOnComplete: true } });
  await queue.waitUntilReady();
  return {
    add: (job) => queue.add("t", job),
    addBatch: (jobs) => queue.addBulk(jobs.map((data) => ({ name: "t", data }))),
    work: (handler) =>
      new Worker("q", async (job) => handler(job.data), { connection: connect(), concurrency: 200 }).waitUntilReady(),
    pending: () => queue.getJobCountByTypes("waiting", "active", "failed"),
    async close() {
      await queue.close();
      connection.disconnect();
    },
  };
}
