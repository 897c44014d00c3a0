import amqp from "amqplib";
import type { QueueClient } from "../peers.ts";

export async function openQueue(): Promise<QueueClient> {
  const producer = await amqp.connect("amqp://127.0.0.1", { noDelay: true });
  const consumer = await amqp.connect("amqp://127.0.0.1", { noDelay: true });
  const outbox = await producer.createConfirmChannel();
  const inbox = await consumer.createChannel();
  await outbox.assertQueue("q", { durable: true, arguments: { "x-queue-type": "quorum" } });
  await inbox.prefetch(300);
  const add: QueueClient["add"] = (job) =>
    new Promise<void>((resolve, reject) => {
      const content = Buffer.from(JSON.stringify(job));
      outbox.sendToQueue("q", content, { persistent: true }, (error) => (error ? reject(error) : resolve()));
    });
  return {
    add,
    // There is no batch call, so the publishes are pipelined, and each is confirmed.
    addBatch: (jobs) => Promise.all(jobs.map(add)),
    work: (handler) =>
      inbox.consume("q", (message) => {
        if (!message) throw new Error("RabbitMQ cancelled the consumer");
        handler(JSON.parse(message.content.toString()));
        inbox.ack(message);
      }),
    // Ready messages only: AMQP does not confirm acknowledgements.
    pending: async () => (await inbox.checkQueue("q")).messageCount,
    close: () => Promise.all([producer.close(), consumer.close()]),
  };
}
