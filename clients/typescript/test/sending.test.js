// Batching and retries.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, countsOf, deploy, range, throughProxy, unique } from "./support.js";

test("concurrent enqueues share requests and keep their order", async (t) => {
  const { client, requests } = await throughProxy(t);
  const queue = unique();
  const enqueued = await Promise.all(range(1500).map((n) => client.enqueue(queue, n)));
  assert.equal(requests.length, 2);
  const { jobs } = await client.lease(queue, { max: 1000 });
  assert.deepEqual(
    jobs.map(({ id, payload }) => [id, payload]),
    range(1000).map((n) => [enqueued[n].id, n]),
  );
});

test("a lone call waits for no timer", async (t) => {
  const client = connect(t);
  t.mock.timers.enable({ apis: ["setTimeout", "setInterval"] });
  const { id } = await client.enqueue(unique());
  t.mock.timers.reset();
  assert.equal((await client.jobs.get(id)).state, "waiting");
});

test("concurrent starts and results share requests", async (t) => {
  const process = await deploy(connect(t));
  const { client, requests } = await throughProxy(t);
  const ids = await Promise.all(range(20).map((n) => client.start(process, { variables: { n } })));
  const { jobs } = await client.lease(process, { max: 20 });
  await Promise.all(jobs.map(({ id, token }) => client.report({ id, token })));
  assert.equal(requests.length, 3);
  const { state, variables } = await client.instances.get(ids[13]);
  assert.deepEqual([state, variables], ["completed", { n: 13 }]);
});

test("each caller learns whether its own job was a duplicate", async (t) => {
  const client = connect(t);
  const queue = unique();
  const [a, b, again] = await Promise.all(["a", "b", "a"].map((dedupe) => client.enqueue(queue, 1, { dedupe })));
  assert.deepEqual([a.duplicate, b.duplicate, again], [false, false, { id: a.id, duplicate: true }]);
});

test("a bad item fails alone", async (t) => {
  const client = connect(t);
  const queue = unique();
  const circular = {};
  circular.self = circular;
  const outcomes = await Promise.allSettled([
    client.enqueue(queue, 0),
    client.enqueue(queue, 1, { delay: "soon" }),
    client.enqueue(queue, circular),
    client.enqueue(queue, 3),
    client.enqueue(queue, "x".repeat(5 << 20)),
    client.enqueue(queue, "x".repeat(33 << 20)),
    client.enqueue(queue, 6),
  ]);
  assert.deepEqual(
    outcomes.map(({ reason }) => reason?.code ?? reason?.name),
    [undefined, "INVALID_ARGUMENT", "TypeError", undefined, "TOO_LARGE", "TOO_LARGE", undefined],
  );
  const { jobs } = await client.lease(queue, { max: 10 });
  assert.deepEqual(
    jobs.map(({ payload }) => payload),
    [0, 3, 6],
  );
});

test("a start of a missing version fails alone", async (t) => {
  const client = connect(t);
  const process = await deploy(client);
  const outcomes = await Promise.allSettled([1, 9, 1].map((version) => client.start(process, { version })));
  assert.deepEqual(
    outcomes.map(({ reason }) => reason?.code),
    [undefined, "NOT_FOUND", undefined],
  );
  assert.equal((await client.processes.get(process)).counts.active, 2);
});

test("a command takes effect once, whatever happens on the way", async (t) => {
  const { client, requests } = await throughProxy(t, (_, n) => ["overload", "drop", "lose", "gateway"][n - 1]);
  const queue = unique();
  const { id } = await client.enqueue(queue);
  assert.equal(requests.length, 5);
  assert.deepEqual(
    (await client.jobs.list({ queue })).items.map((job) => job.id),
    [id],
  );
});

test("each command has a UUIDv7 of its own as its key", async (t) => {
  const { client, requests } = await throughProxy(t);
  t.mock.timers.enable({ apis: ["Date"], now: 0x0123456789ab });
  await Promise.all([client.enqueue(unique()), client.enqueue(unique())]);
  for (const { key } of requests) assert.match(key, /^01234567-89ab-7[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  assert.notEqual(requests[0].key, requests[1].key);
});

test("a waiting start whose answer is lost makes one instance", async (t) => {
  const direct = connect(t);
  const process = await deploy(direct);
  direct.work(process, () => ({ done: true }));
  const { client } = await throughProxy(t, (_, n) => n === 1 && "lose");
  assert.deepEqual((await client.startAndWait(process)).variables, { done: true });
  assert.equal((await direct.instances.list({ process })).items.length, 1);
});

test("the caller's own key makes a repeated call harmless", async (t) => {
  const client = connect(t);
  const queue = unique();
  const first = await client.enqueue(queue, 1, { idempotencyKey: queue });
  assert.deepEqual(await connect(t).enqueue(queue, 1, { idempotencyKey: queue }), first);
  assert.equal((await countsOf(client, queue)).waiting, 1);
});

test("giving up says whether the command may have taken effect", async (t) => {
  const refused = await throughProxy(t, () => "overload", { retryForMs: 100 });
  await assert.rejects(refused.client.enqueue(unique()), { code: "OVERLOADED", retryable: true });
  const lost = await throughProxy(t, (_, n) => (n === 1 ? "lose" : "overload"), { retryForMs: 300 });
  await assert.rejects(lost.client.enqueue(unique()), { code: "OUTCOME_UNKNOWN", retryable: false });
  const dropped = await throughProxy(t, () => "drop", { retryForMs: 0 });
  await assert.rejects(dropped.client.queues.list(), { code: "UNREACHABLE", retryable: true });
});

test("a refusal is not sent again", async (t) => {
  const { client, requests } = await throughProxy(t, undefined, { token: "not-the-token" });
  const queue = unique();
  const calls = range(4).map(() => assert.rejects(client.enqueue(queue), { code: "UNAUTHENTICATED", status: 401 }));
  await Promise.all(calls);
  assert.equal(requests.length, 1);
});

test("closing sends what is pending, and refuses later calls", async (t) => {
  const client = connect(t);
  const queue = unique();
  for (const n of range(1200)) client.enqueue(queue, n);
  await client.close();
  assert.equal((await countsOf(connect(t), queue)).waiting, 1200);
  await assert.rejects(client.enqueue(queue), /closed/);
});

test("closing waits for a call that is being tried again", async (t) => {
  const { client } = await throughProxy(t, (_, n) => n === 1 && "lose");
  const enqueued = client.enqueueMany(unique(), [{ payload: 1 }]);
  await client.close();
  assert.equal((await enqueued).length, 1);
});
