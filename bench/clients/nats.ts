import { jetstream, jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import type { QueueClient } from "../peers.ts";

export async function openQueue(): Promise<QueueClient> {
  const connection = await connect({ servers: "127.0.0.1:4222", noAsyncTraces: true });
  const manager = await jetstreamManager(connection);
  const stream = jetstream(connection, { timeout: 30_000 });
  await manager.streams.add({ name: "q", subjects: ["q"], retention: "workqueue", storage: "file" });
  await manager.consumers.add("q", { durable_name: "w", ack_policy: "explicit", max_ack_pending: 1000 });
  const add: QueueClient["add"] = (job) => stream.publish("q", JSON.stringify(job));
  return {
    add,
    // There is no batch call, so the publishes are pipelined, and each is acknowledged.
    addBatch: (jobs) => Promise.all(jobs.map(add)),
    work: async (handler) =>
      (await stream.consumers.get("q", "w")).consume({
        max_messages: 1000,
        callback(message) {
          handler(message.json());
          message.ack();
        },
      }),
    pending: async () => (await manager.streams.info("q")).state.messages,
    close: () => connection.close(),
  };
}
