// The workloads for faults and their recovery, which Weirgate alone runs.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { FaultFilter, NewRecovery } from "weirgate";
import { client, clock, inBatches, slowest } from "./controls.ts";
import { Ledger } from "./ledger.ts";
import type { Payload } from "./peers.ts";
import { parallel, until } from "./wait.ts";
import type { Workload } from "./workloads.ts";

export const QUEUES = ["mail", "sms", "print", "export"];
const CAUSES = 5;
const WORKERS = 8;
const FIELDS = ["category", "type", "code", "signature", "process", "queue", "worker", "target", "code,signature"];
const PACE_PER_S = 2000;
const RETENTION_MS = 2000;
/** Producers wait above this, so that workers keep up. */
const BACKLOG = 5000;

const ledger = new Ledger();
const any = (count: number): number => Math.floor(Math.random() * count);

/** Each job fails for one of a few causes, drawn at random, and with numbers of its own in its message. */
export async function failAll(queues: string[]): Promise<void> {
  let next = 0;
  await parallel(Math.max(2, queues.length), async () => {
    const queue = queues[next++ % queues.length];
    for (;;) {
      const { jobs } = await client.lease(queue, { max: 500, worker: `worker-${any(WORKERS)}` });
      if (jobs.length === 0) return;
      const results = jobs.map(({ id, token }) => {
        const cause = "abcde"[any(CAUSES)];
        const message = `request ${id} to the ${cause} service timed out after ${any(9000)} ms`;
        return { id, token, error: { code: `DOWN_${cause}`, message, target: `${cause}.example`, retry: false } };
      });
      await client.reportMany(results);
    }
  });
}

/** Gives what `work` gives, and the p99 of single commands that are sent meanwhile. */
export async function amidCommands<T>(work: () => Promise<T>): Promise<[T, number]> {
  const times: number[] = [];
  let isDone = false;
  const commands = (async () => {
    while (!isDone) {
      const start = clock();
      await client.enqueue("other", null);
      times.push(clock() - start);
      await sleep(2);
    }
  })();
  const result = await work();
  isDone = true;
  await commands;
  return [result, times.sort((a, b) => a - b)[Math.floor(times.length * 0.99)]];
}

export async function slowestOf(calls: (() => Promise<unknown>)[]): Promise<number> {
  let most = 0;
  for (const call of calls) most = Math.max(most, await slowest(call));
  return most;
}

/** Faults a second, from before the request until the client hears of the end. */
async function recover(recovery: NewRecovery): Promise<number> {
  const start = clock();
  let progress = await client.recoveries.create({ all: true, ...recovery });
  while (progress.state !== "finished") {
    await sleep(10);
    progress = await client.recoveries.get(progress.id);
  }
  assert.equal(progress.done, progress.total);
  const paced = Date.parse(`${progress.ended}`) - Date.parse(progress.at);
  return (1000 * progress.done) / (recovery.rate ? paced : clock() - start);
}

export const hospital: Record<string, Workload> = {
  F1: {
    needs: "controls",
    columns: {
      groups_ms: "groups, ms",
      window_ms: "groups in a window, ms",
      search_ms: "search, ms",
      paced_per_s: `paced at ${PACE_PER_S}/s`,
      per_s: "unpaced/s",
      reading_p99_ms: "p99 while reading, ms",
      paced_p99_ms: "p99 while paced, ms",
      unpaced_p99_ms: "p99 while unpaced, ms",
    },
    async run({ jobs = 1_000_000 }) {
      await client.enqueueMany("rare", [{ payload: null, key: "needle" }]);
      await failAll(["rare"]);
      await inBatches(jobs, (size) =>
        client.enqueueMany(
          QUEUES[any(QUEUES.length)],
          Array.from({ length: size }, () => ({ payload: ledger.make() })),
        ),
      );
      const start = clock();
      await failAll(QUEUES);
      const middle = new Date((start + clock()) / 2).toISOString();
      assert.equal((await client.faults.groups()).total, jobs + 1);
      const filters: FaultFilter[] = [
        {},
        { type: "system" },
        { code: "DOWN_a" },
        { queue: "sms", worker: "worker-3" },
        { queue: "rare" },
        { business_key: "needle" },
        { before: middle, target: "b.example" },
      ];
      const search = (filter: FaultFilter) => async () => assert((await client.faults.list(filter)).items.length > 0);
      const [reading, reading_p99_ms] = await amidCommands(async () => ({
        groups_ms: await slowestOf(FIELDS.map((by) => () => client.faults.groups({ by, since: "1d" }))),
        window_ms: await slowest(() => client.faults.groups({ since: middle })),
        search_ms: await slowestOf(filters.map(search)),
      }));
      const paced = { rate: `${PACE_PER_S}/s`, max: Math.ceil(jobs / 100) };
      const [paced_per_s, paced_p99_ms] = await amidCommands(() => recover(paced));
      const [per_s, unpaced_p99_ms] = await amidCommands(() => recover({}));
      assert.equal((await client.faults.groups()).total, 0);
      return { ...reading, paced_per_s, per_s, reading_p99_ms, paced_p99_ms, unpaced_p99_ms };
    },
  },

  P1: {
    needs: "controls",
    columns: { per_s: "jobs/s", late_ms: "last purge late by, ms", p99_ms: "p99 meanwhile, ms" },
    async run({ seconds = 30 }) {
      await client.queues.define("q", { retention: `${RETENTION_MS}ms` });
      let sent = 0;
      client.work<Payload>("q", async (job) => ledger.handle(job.payload));
      const start = clock();
      const [, p99_ms] = await amidCommands(async () => {
        await parallel(2, async () => {
          while (clock() - start < 1000 * seconds) {
            while (sent - ledger.handled > BACKLOG) await sleep(1);
            sent += 500;
            await client.enqueueMany(
              "q",
              Array.from({ length: 500 }, () => ({ payload: ledger.make() })),
            );
          }
        });
        await until(async () => (await client.queues.get("q")).counts.completed === sent);
      });
      const end = clock();
      await sleep(RETENTION_MS);
      await until(
        async () => (await client.jobs.list({ queue: "q", state: "completed", limit: 1 })).items.length === 0,
      );
      return { per_s: (1000 * sent) / (end - start), late_ms: clock() - end - RETENTION_MS, p99_ms };
    },
  },

  F2: {
    needs: "controls",
    columns: { per_s: "unpaced/s", p99_ms: "p99 meanwhile, ms" },
    async run({ jobs = 200_000 }) {
      await client.apply([new URL("clients/three-steps.bpmn", import.meta.url)]);
      const instance = () => ({ process: "three-steps", variables: { ...ledger.make() } });
      await inBatches(jobs, (size) => client.startMany(Array.from({ length: size }, instance)));
      await failAll(["step"]);
      const [per_s, p99_ms] = await amidCommands(() => recover({}));
      assert.equal((await client.processes.get("three-steps")).counts.active, jobs);
      return { per_s, p99_ms };
    },
  },
};
