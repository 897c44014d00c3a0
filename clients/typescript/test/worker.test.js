import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { BpmnError, JobFailure } from "../dist/index.js";
import { connect, countsOf, deploy, gate, jobIn, range, throughProxy, unique, until } from "./support.js";

async function filled(client, jobs, definition) {
  const queue = unique();
  if (definition) await client.queues.define(queue, definition);
  const enqueued = await Promise.all(range(jobs).map((n) => client.enqueue(queue, n)));
  return { queue, ids: enqueued.map(({ id }) => id) };
}

const completed = (client, queue, count) => until(async () => (await countsOf(client, queue)).completed === count);
const to = (requests, route) => requests.filter(({ url }) => url.endsWith(route));

test("each job runs once, and never more at once than allowed", async (t) => {
  const client = connect(t);
  const { queue } = await filled(client, 3000);
  const seen = [];
  let running = 0;
  let most = 0;
  const handler = async ({ payload }) => {
    seen.push(payload);
    most = Math.max(most, ++running);
    await nextTurn();
    running--;
  };
  client.work(queue, handler, { concurrency: 5 });
  await completed(client, queue, 3000);
  assert.deepEqual(
    seen.sort((a, b) => a - b),
    range(3000),
  );
  assert.equal(most, 5);
});

test("results ask for the next jobs", async (t) => {
  const direct = connect(t);
  const { queue } = await filled(direct, 20);
  const { client, requests } = await throughProxy(t);
  const seen = [];
  client.work(queue, ({ payload }) => seen.push(payload), { concurrency: 1, prefetch: 0 });
  await completed(direct, queue, 20);
  assert.deepEqual(seen, range(20));
  assert.ok(to(requests, "/leases").length <= 2, "one poll for the first job, and one once the queue is empty");
});

test("slow handlers leave the other jobs to other workers", async (t) => {
  const client = connect(t);
  const { queue } = await filled(client, 10);
  const [started, finish] = [gate(), gate()];
  client.work(queue, () => started.open() ?? finish.opened, { concurrency: 2 });
  await started.opened;
  assert.equal((await client.lease(queue, { max: 10 })).jobs.length, 8);
  finish.open();
});

test("jobs leased ahead go back when the handlers turn slow", async (t) => {
  const client = connect(t);
  const { queue, ids } = await filled(client, 600);
  const [stuck, finish] = [gate(), gate()];
  client.work(queue, ({ payload }) => payload === 300 && (stuck.open() ?? finish.opened), { concurrency: 1 });
  await stuck.opened;
  await until(async () => (await countsOf(client, queue)).leased === 1);
  const next = await client.jobs.get(ids[301]);
  assert.deepEqual([next.errors, next.attempts_left], [[], 5]);
  finish.open();
  await completed(client, queue, 600);
});

test("heartbeats keep a job for longer than its lease", async (t) => {
  const direct = connect(t);
  const { queue, ids } = await filled(direct, 1, { lease: "1s 500ms" });
  const outlived = gate();
  let beats = 0;
  const { client } = await throughProxy(
    t,
    ({ url }) => url.endsWith("/heartbeats") && ++beats === 4 && outlived.open(),
  );
  client.work(queue, () => outlived.opened);
  const { attempt, errors } = await jobIn(direct, ids[0], "completed");
  assert.deepEqual([attempt, errors], [1, []]);
});

test("a handler is told when its job is taken away", async (t) => {
  const client = connect(t);
  const { queue, ids } = await filled(client, 1, { lease: "1s" });
  const [started, reported] = [gate(), gate()];
  const handler = ({ signal }) => started.open(signal) ?? once(signal, "abort");
  client.work(queue, handler, { onError: reported.open });
  const signal = await started.opened;
  await client.jobs.abort(ids[0]);
  assert.match((await reported.opened).message, /was taken from this worker/);
  assert.ok(signal.aborted);
});

test("whatever a handler throws fails the attempt, with its cause", async (t) => {
  const client = connect(t);
  const circular = {};
  circular.self = circular;
  const cases = [
    [() => Promise.reject(Object.assign(new Error("no route"), { code: "EHOSTUNREACH" })), "EHOSTUNREACH", /no route/],
    [() => null.field, "TypeError", /worker\.test\.js/],
    [() => Promise.reject(new JobFailure("half \ud83d", { code: "CUT" })), "CUT", /^half \ufffd$/],
    [() => circular, "TypeError", /circular/],
    [() => "x".repeat(5 << 20), "RESULT_REFUSED", /TOO_LARGE/],
    [() => Promise.reject(new JobFailure("later", { backoff: "soon" })), "RESULT_REFUSED", /"soon"/],
  ];
  const { queue, ids } = await filled(client, cases.length + 1, { attempts: 1 });
  client.work(queue, ({ payload }) => cases[payload]?.[0](), { onError() {} });
  for (const [index, [, code, message]] of cases.entries()) {
    const [error] = (await jobIn(client, ids[index], "faulted")).errors;
    assert.equal(error.code, code);
    assert.match(error.message, message);
  }
  await jobIn(client, ids.at(-1), "completed");
});

test("a failure chooses its backoff, or no further attempt", async (t) => {
  const client = connect(t);
  const { queue, ids } = await filled(client, 1, { backoff: "1h" });
  client.work(queue, ({ attempt }) => {
    throw new JobFailure("busy", attempt === 1 ? { backoff: "1ms" } : { retry: false });
  });
  assert.equal((await jobIn(client, ids[0], "faulted")).attempt, 2);
});

test("a BPMN error takes the boundary event", async (t) => {
  const client = connect(t);
  const process = await deploy(client);
  client.work(process, () => Promise.reject(new BpmnError("DECLINED", "no funds", { balance: 0 })));
  const { id, variables } = await client.startAndWait(process);
  assert.deepEqual(variables, { balance: 0 });
  assert.ok((await client.instances.trace(id)).items.some(({ element }) => element === "caught"));
});

test("a handler may complete its own job in an atomic request", async (t) => {
  const client = connect(t);
  const { queue, ids } = await filled(client, 1);
  const errors = [];
  const worker = client.work(queue, ({ id, token }) => client.atomic([{ result: { id, token, output: "own" } }]), {
    onError: (error) => errors.push(error),
  });
  await jobIn(client, ids[0], "completed");
  await worker.stop();
  assert.deepEqual([(await client.jobs.get(ids[0])).output, errors], ["own", []]);
});

test("a worker outlives an absent server and a lost answer", async (t) => {
  const direct = connect(t);
  const { queue } = await filled(direct, 1);
  const { client, requests } = await throughProxy(t, (_, n) => ["drop", "overload", "pass", "lose"][n - 1]);
  const errors = [];
  let runs = 0;
  const worker = client.work(queue, () => runs++, { concurrency: 1, prefetch: 0, onError: (e) => errors.push(e.code) });
  await completed(direct, queue, 1);
  await worker.stop();
  assert.deepEqual([runs, to(requests, "/results").length, errors], [1, 2, ["OUTCOME_UNKNOWN"]]);
});

test("a worker that is refused for good says so", async (t) => {
  await assert.rejects(connect(t, { token: "not-the-token" }).work(unique(), assert.fail).done, {
    code: "UNAUTHENTICATED",
  });
  await assert.rejects(connect(t).work(unique(), assert.fail, { lease: "30" }).done, { code: "INVALID_ARGUMENT" });
  assert.throws(() => connect(t).work(unique(), assert.fail, { concurrency: 0 }), /concurrency must be/);
});

test("stopping finishes the running job and gives back the rest", async (t) => {
  const client = connect(t);
  const { queue, ids } = await filled(client, 600);
  const [stuck, finish] = [gate(), gate()];
  let runs = 0;
  const worker = client.work(queue, () => ++runs === 300 && (stuck.open() ?? finish.opened), { concurrency: 1 });
  await stuck.opened;
  const stopped = worker.stop();
  finish.open();
  await Promise.all([stopped, worker.done]);
  const { completed, waiting, leased } = await countsOf(client, queue);
  assert.deepEqual([completed, waiting, leased], [300, 300, 0]);
  assert.equal((await client.jobs.get(ids[300])).attempts_left, 5);
});

test("stopping gives back a job whose handler does not end", async (t) => {
  const client = connect(t);
  const { queue, ids } = await filled(client, 1);
  const started = gate();
  const worker = client.work(queue, ({ signal }) => started.open(signal) ?? gate().opened);
  const signal = await started.opened;
  await worker.stop({ timeoutMs: 0 });
  const { state, attempts_left } = await client.jobs.get(ids[0]);
  assert.deepEqual([signal.aborted, state, attempts_left], [true, "waiting", 5]);
});

test("an idle worker stops without waiting for its poll", async (t) => {
  const polled = gate();
  const { client, requests } = await throughProxy(t, polled.open);
  const worker = client.work(unique(), assert.fail);
  await polled.opened;
  await worker.stop();
  assert.equal(requests.length, 1);
});
