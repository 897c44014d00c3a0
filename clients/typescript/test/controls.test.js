import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, unique } from "./support.js";

const codes = async (client, what) => (await client.why(what)).reasons.map((reason) => reason.code);

test("why follows a job through a pause, a delay and a lease", async (t) => {
  const client = connect(t);
  const queue = unique();
  const { id } = await client.enqueue(queue, 1, { delay: "1h" });
  await client.pause({ queue }, { reason: "patching" });
  assert.deepEqual(await codes(client, id), ["not_due", "paused", "no_worker"]);
  assert.equal((await client.pauses()).items.find((pause) => pause.name === queue).reason, "patching");

  await client.resume({ queue });
  await client.jobs.runNow(id);
  await client.lease(queue, { max: 1 });
  assert.deepEqual(await codes(client, id), ["running"]);
  await client.jobs.release(id);
  assert.equal((await client.jobs.get(id)).state, "waiting");
});

test("a queue's settings are changed one by one, and deleted", async (t) => {
  const client = connect(t);
  const queue = unique();
  await client.queues.define(queue, { capacity: 5, rate: "5/1m" });
  const { settings } = await client.queues.set(queue, { capacity: null, attempts: 2 });
  assert.deepEqual([settings.capacity, settings.rate, settings.attempts], [undefined, "5/1m", 2]);
  await client.queues.delete(queue);
  await assert.rejects(client.queues.get(queue), { code: "NOT_FOUND" });
});

test("a producer waits out a full queue, and a worker keeps each key's order", async (t) => {
  const client = connect(t);
  const queue = unique();
  await client.queues.define(queue, { order: "key", max_depth: 10 });
  const numbers = Array.from({ length: 40 }, (_, number) => number);
  const seen = [[], []];
  const worker = client.work(queue, ({ payload }) => void seen[payload % 2].push(payload));
  await Promise.all(numbers.map((number) => client.enqueue(queue, number, { key: `${number % 2}` })));
  while ((await client.queues.get(queue)).counts.completed < numbers.length);
  await worker.stop();
  assert.deepEqual(
    seen,
    [0, 1].map((key) => numbers.filter((number) => number % 2 === key)),
  );
});
