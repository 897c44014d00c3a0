// The workloads for order, limits, timers and diagnosis, which Weirgate alone runs.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { type QueueDefinition, Weirgate, type WorkerOptions } from "weirgate";
import { Ledger } from "./ledger.ts";
import type { Payload } from "./peers.ts";
import { WEIRGATE } from "./servers.ts";
import { parallel, until } from "./wait.ts";
import type { Figures, Run, Workload } from "./workloads.ts";

const BATCH = 500;
const KEYS = 10_000;
const WORKERS = 32;

export const client = new Weirgate(WEIRGATE);
const ledger = new Ledger();
export const clock = (): number => performance.timeOrigin + performance.now();

/** Calls `send` with the size of each batch, four at a time. */
export function inBatches(total: number, send: (size: number) => Promise<unknown>): Promise<void> {
  let left = total;
  return parallel(4, async () => {
    while (left > 0) {
      const size = Math.min(BATCH, left);
      left -= size;
      await send(size);
    }
  });
}

function fill(total: number, fields: (payload: Payload) => object = () => ({})): Promise<void> {
  const job = (payload: Payload) => ({ payload, ...fields(payload) });
  return inBatches(total, (size) =>
    client.enqueueMany(
      "q",
      Array.from({ length: size }, () => job(ledger.make())),
    ),
  );
}

/** Like Q1, with the jobs dealt out over the keys in turn. */
async function keyed(
  { jobs = 200_000 }: Run,
  definition: QueueDefinition,
  workers: WorkerOptions[] = [{}],
): Promise<Figures> {
  await client.queues.define("q", definition);
  const last = new Int32Array(KEYS).fill(-1);
  const start = clock();
  await fill(jobs, ({ id }) => ({ key: `account-${Number(id) % KEYS}` }));
  const filled = clock();
  for (const options of workers) {
    const handler = async ({ payload }: { payload: Payload }): Promise<void> => {
      const number = Number(payload.id);
      if (definition.order && number < last[number % KEYS])
        process.nextTick(() => assert.fail(`job ${number} is out of order`));
      last[number % KEYS] = number;
      ledger.handle(payload);
    };
    client.work<Payload>("q", handler, options);
  }
  await until(() => ledger.handled === jobs);
  await until(async () => (await client.queues.get("q")).counts.completed === jobs);
  const rate = (milliseconds: number): number => (1000 * jobs) / milliseconds;
  return { per_s: rate(clock() - start), enqueue_per_s: rate(filled - start), drain_per_s: rate(clock() - filled) };
}

function oneAtATime(run: Run, definition: QueueDefinition): Promise<Figures> {
  return keyed({ jobs: 50_000, ...run }, definition, Array(WORKERS).fill({ concurrency: 1, prefetch: 0 }));
}

async function blockAKey(behind: number): Promise<void> {
  await client.queues.define("q", { order: "key" });
  const job = { payload: ledger.make(), key: "blocked" };
  await inBatches(behind + 1, (size) => client.enqueueMany("q", Array(size).fill(job)));
  const [{ id, token }] = (await client.lease("q", { max: 1 })).jobs;
  await client.report({ id, token, error: { retry: false } });
}

/** From `due` until `isDone`, while single commands are sent and timed. */
async function burst(due: number, isDone: () => Promise<boolean>): Promise<Figures> {
  assert(clock() < due, "the work was not all in before it came due");
  await sleep(due - clock());
  let [seconds, slowest_command_ms] = [0, 0];
  const commands = (async () => {
    while (seconds === 0) {
      const start = clock();
      await client.enqueue("other", null);
      slowest_command_ms = Math.max(slowest_command_ms, clock() - start);
    }
  })();
  await until(isDone);
  seconds = (clock() - due) / 1000;
  await commands;
  return { seconds, slowest_command_ms };
}

const startTimers = (size: number, due: number): Promise<unknown> =>
  client.startMany(Array(size).fill({ process: "timer", variables: { due: new Date(due).toISOString() } }));

export async function slowest(call: () => Promise<unknown>): Promise<number> {
  let most = 0;
  for (let i = 0; i < 20; i++) {
    const start = clock();
    await call();
    most = Math.max(most, clock() - start);
  }
  return most;
}

const needs = "controls";
const columns = { per_s: "jobs/s", enqueue_per_s: "enqueue/s", drain_per_s: "drain/s" };

export const controls: Record<string, Workload> = {
  K0: { needs, columns, run: (run) => keyed(run, {}) },
  K1: { needs, columns, run: (run) => keyed(run, { order: "key" }) },
  K2: { needs, columns, run: (run) => blockAKey(1_000_000).then(() => keyed(run, { order: "key" })) },
  C0: { needs, columns, run: (run) => oneAtATime(run, {}) },
  C1: { needs, columns, run: (run) => oneAtATime(run, { capacity: WORKERS }) },

  D1: {
    needs,
    columns: { seconds: "all ready after, s", slowest_command_ms: "slowest command, ms" },
    async run({ jobs = 100_000 }) {
      const due = clock() + 1000 + jobs / 25;
      await fill(jobs, () => ({ delay: `${Math.ceil(due - clock())}ms` }));
      return burst(due, async () => (await client.queues.get("q")).counts.delayed === 0);
    },
  },

  T1: {
    needs,
    columns: { per_s: "timers/s", slowest_command_ms: "slowest command, ms" },
    async run({ jobs = 100_000 }) {
      await client.apply([new URL("clients/timer.bpmn", import.meta.url)]);
      const due = Math.ceil(clock() + 1000 + jobs / 8);
      await inBatches(jobs, (size) => startTimers(size, due));
      const figures = await burst(due, async () => (await client.processes.get("timer")).counts.completed === jobs);
      return { per_s: jobs / figures.seconds, ...figures };
    },
  },

  T2: {
    needs,
    columns: { p50_ms: "p50 ms", p99_ms: "p99 ms" },
    async run() {
      await client.apply([new URL("clients/timer.bpmn", import.meta.url)]);
      const late: number[] = [];
      for (let i = 0; i < 220; i++) {
        const due = Math.ceil(clock() + 20);
        const { state } = await client.startAndWait("timer", { variables: { due: new Date(due).toISOString() } });
        assert.equal(state, "completed");
        late.push(clock() - due);
      }
      const sorted = late.slice(20).sort((a, b) => a - b);
      return { p50_ms: sorted[99], p99_ms: sorted[197] };
    },
  },

  Y1: {
    needs,
    columns: { job_ms: "why job, ms", queue_ms: "why queue, ms", doctor_ms: "doctor, ms" },
    async run({ jobs = 1_000_000, servers }) {
      await fill(jobs);
      await servers.at(-1)?.stop("SIGTERM");
      await servers.at(-1)?.start();
      const [{ id }] = (await client.jobs.list({ limit: 1 })).items;
      const explained = (what: string) => async () =>
        assert.equal((await client.why(what)).reasons[0].code, "no_worker");
      const doctor_ms = await slowest(async () => assert.equal((await client.doctor()).findings[0].code, "no_worker"));
      return { job_ms: await slowest(explained(id)), queue_ms: await slowest(explained("q")), doctor_ms };
    },
  },
};
