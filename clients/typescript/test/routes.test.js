import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { everyItem, Weirgate } from "../dist/index.js";
import { connect, countsOf, deploy, model, range, unique } from "./support.js";

const leaseOne = async (client, queue) => (await client.lease(queue, { max: 1, wait: "30s" })).jobs[0];
const fail = (client, { id, token }) => client.report({ id, token, error: { code: "DOWN", retry: false } });

test("a job is enqueued, leased, kept alive and completed", async (t) => {
  const client = connect(t);
  const queue = unique();
  const { id } = await client.enqueue(queue, { to: "ops" }, { key: "k", priority: 3 });
  const job = await leaseOne(client, queue);
  assert.deepEqual([job.id, job.payload, job.key, job.attempt], [id, { to: "ops" }, "k", 1]);
  assert.deepEqual(await client.heartbeat([job]), [{ id, accepted: true }]);
  assert.deepEqual(await client.report({ id, token: job.token, output: 7 }), { id, accepted: true });
  const { state, output, priority } = await client.jobs.get(id);
  assert.deepEqual([state, output, priority], ["completed", 7, 3]);
});

test("results can bring the next jobs", async (t) => {
  const client = connect(t);
  const queue = unique();
  await client.enqueueMany(queue, [{ payload: 1 }, { payload: 2 }]);
  const { id, token } = await leaseOne(client, queue);
  const { next } = await client.reportMany([{ id, token }], { next: { queue, max: 5 } });
  assert.equal(next.jobs[0].payload, 2);
});

test("a waiting lease request can be aborted", async (t) => {
  const controller = new AbortController();
  const leased = connect(t).lease(unique(), { max: 1, wait: "5m", signal: controller.signal });
  controller.abort();
  await assert.rejects(leased, { name: "AbortError" });
});

test("an atomic request completes one job and enqueues another, or does neither", async (t) => {
  const client = connect(t);
  const queue = unique();
  await client.enqueue(queue, "first");
  const { id, token } = await leaseOne(client, queue);
  const commands = (token) => [{ enqueue: { queue, jobs: [{ payload: "second" }] } }, { result: { id, token } }];
  await assert.rejects(client.atomic(commands(token.replace(/.$/, (last) => (last === "1" ? "2" : "1")))), {
    code: "LEASE_LOST",
  });
  assert.equal((await countsOf(client, queue)).waiting, 0);
  const [[second]] = await client.atomic(commands(token));
  assert.equal((await client.jobs.get(second)).payload, "second");
  assert.equal((await client.jobs.get(id)).state, "completed");
});

test("a faulted job is retried and aborted, by its own id or its fault's", async (t) => {
  const client = connect(t);
  for (const by of ["jobs", "faults"]) {
    const queue = unique();
    const { id } = await client.enqueue(queue);
    const failAndFind = async () => {
      await fail(client, await leaseOne(client, queue));
      const [fault] = (await client.faults.list({ queue })).items;
      assert.equal((await client.faults.get(fault.id)).code, "DOWN");
      return by === "jobs" ? id : fault.id;
    };
    await client[by].retry(await failAndFind());
    await client[by].abort(await failAndFind(), { reason: "obsolete" });
    assert.equal((await client.jobs.get(id)).aborted.reason, "obsolete");
  }
});

test("a queue's name may hold any text", async (t) => {
  const client = connect(t);
  const queue = `${unique()}/../a b?c#d%é&`;
  assert.equal((await client.queues.define(queue, { attempts: 2 })).settings.attempts, 2);
  await client.enqueue(queue);
  assert.equal((await client.jobs.list({ queue })).items[0].queue, queue);
  const names = [];
  for await (const { name } of everyItem((page) => client.queues.list(page))) names.push(name);
  assert.ok(names.includes(queue));
});

test("everyItem walks through all pages", async (t) => {
  const client = connect(t);
  const queue = unique();
  await Promise.all(range(7).map((n) => client.enqueue(queue, n)));
  const payloads = [];
  for await (const job of everyItem((page) => client.jobs.list({ queue, limit: 3, ...page }))) {
    payloads.push(job.payload);
  }
  assert.deepEqual(payloads, range(7).reverse());
});

test("files are applied from disk and from memory", async (t) => {
  const client = connect(t);
  const name = unique();
  const folder = await mkdtemp(join(tmpdir(), "weirgate-"));
  t.after(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, "queues.toml"), `[queues.${name}]\nattempts = 9\n`);
  const files = [join(folder, "queues.toml"), model(name)];

  assert.equal((await client.apply(files, { dry_run: true })).items.length, 2);
  await assert.rejects(client.processes.get(name), { code: "NOT_FOUND", status: 404 });
  await client.apply(files);
  assert.equal((await client.queues.get(name)).settings.attempts, 9);
  assert.equal((await client.processes.get(name)).version, 1);
  assert.equal((await client.processes.versions(name)).items[0].file, `${name}.bpmn`);
  assert.equal(await client.processes.xml(name, 1), model(name).content);
  assert.ok((await client.processes.list()).items.some(({ id }) => id === name));
});

test("a broken file is refused with its place", async (t) => {
  const applied = connect(t).apply([{ name: "queues.toml", content: "[queues.a]\natempts = 1\n" }]);
  await assert.rejects(applied, ({ problems, message }) => problems[0].line === 2 && /queues\.toml:2:/.test(message));
});

test("an instance is started, changed, and ended by a message", async (t) => {
  const client = connect(t);
  const process = await deploy(client, { waits: true });
  const id = await client.start(process, { variables: { order: "A1" }, business_key: "A1" });
  await client.instances.setVariables(id, { rush: true });
  const job = await leaseOne(client, process);
  assert.deepEqual([job.payload, job.task.instance], [{ order: "A1", rush: true }, id]);
  await client.report({ id: job.id, token: job.token });
  assert.deepEqual((await client.publish({ name: process, key: "A1" })).instances, [id]);

  assert.equal((await client.instances.get(id)).state, "completed");
  assert.equal((await client.instances.list({ process, business_key: "A1" })).items[0].id, id);
  assert.equal((await client.instances.trace(id)).items[0].element, "start");
});

test("an instance goes on when the wait runs out, until it is cancelled", async (t) => {
  const client = connect(t);
  const { id, state } = await client.startAndWait(await deploy(client), { wait: "1ms" });
  assert.equal(state, "active");
  await client.instances.cancel(id, { reason: "withdrawn" });
  assert.equal((await client.instances.get(id)).cancelled.reason, "withdrawn");
});

test("a namespace keeps its jobs to itself", async (t) => {
  const client = connect(t);
  const namespace = unique();
  await client.namespaces.create(namespace);
  assert.equal((await client.namespaces.get(namespace)).name, namespace);
  assert.ok((await client.namespaces.list()).items.some(({ name }) => name === namespace));
  const inside = connect(t, { namespace });
  await inside.enqueue(namespace);
  assert.equal((await inside.jobs.list({ queue: namespace })).items.length, 1);
  assert.equal((await client.jobs.list({ queue: namespace })).items.length, 0);
});

test("a token works until it is deleted", async (t) => {
  const client = connect(t);
  const { name, secret } = await client.tokens.create(unique());
  assert.ok((await client.tokens.list()).items.some((token) => token.name === name));
  const holder = connect(t, { token: `${secret}\r\n` });
  await holder.queues.list();
  await client.tokens.delete(name);
  await assert.rejects(holder.queues.list(), { code: "UNAUTHENTICATED" });
});

test("a URL without its scheme is refused by name", () => {
  assert.throws(() => new Weirgate({ url: "localhost:8080" }), /must be like http:.*"localhost:8080"/);
});
