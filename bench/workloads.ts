// The workloads. One Node process is both producer and worker.
import { setTimeout as sleep } from "node:timers/promises";
import { backup } from "./backup.ts";
import { cluster } from "./cluster.ts";
import { webConsole } from "./console.ts";
import { controls } from "./controls.ts";
import { hospital } from "./hospital.ts";
import { Ledger } from "./ledger.ts";
import type { ClientModule, Peer, QueueClient } from "./peers.ts";
import { machineCpuSeconds, type Server, sum } from "./processes.ts";
import { analyzePostgres } from "./servers.ts";
import { subscriptions } from "./subscriptions.ts";
import { parallel, retry, until } from "./wait.ts";

const BATCH = 500;

export interface Sizes {
  jobs?: number;
  seconds?: number;
}

export interface Run extends Sizes {
  name: string;
  peer: Peer;
  client: ClientModule;
  servers: Server[];
  /** Removed after the run. */
  folder: string;
}

export type Figures = Record<string, number>;

export interface Workload {
  needs: "jobs" | "inFlight" | "controls" | "cluster";
  /** The figures that the table shows, with their headings. */
  columns: Record<string, string>;
  run(run: Run): Promise<Figures>;
}

const ledger = new Ledger();
const now = (): number => performance.now() / 1000;
const memoryMb = ({ servers }: Run): number => sum(servers.map((server) => server.memoryMb()));

/** Starts a stopwatch that also tells who used the CPU, in cores. `other` is the kernel, and interference. */
function meter({ servers }: Run): (count: number, prefix?: string) => Figures {
  const sample = (): number[] => {
    const own = process.cpuUsage();
    return [sum(servers.map((server) => server.cpuSeconds())), (own.user + own.system) / 1e6, machineCpuSeconds()];
  };
  const before = sample();
  const start = now();
  return (count, prefix = "") => {
    const seconds = now() - start;
    const [server, client, all] = sample().map((used, index) => (used - before[index]) / seconds);
    const cpu = { cpu_server: server, cpu_client: client, cpu_other: all - server - client };
    const figures = { count, seconds, per_s: count / seconds, ...cpu };
    return Object.fromEntries(Object.entries(figures).map(([name, value]) => [prefix + name, value]));
  };
}

function analyze({ peer }: Run): void {
  if (peer.servers.includes("postgres")) analyzePostgres();
}

async function openQueue(run: Run): Promise<QueueClient> {
  const queue = await run.client.openQueue(run.name);
  await sleep(500);
  return queue;
}

async function openWorkflow(run: Run): Promise<() => Promise<void>> {
  const workflow = await run.client.openWorkflow(ledger.step, run.name);
  await sleep(500);
  return async () => {
    const input = ledger.make();
    ledger.checkWorkflow(input, await workflow(input));
  };
}

function fill(queue: QueueClient, jobs: number): Promise<void> {
  return parallel(4, async () => {
    while (ledger.made < jobs) {
      await queue.addBatch(Array.from({ length: Math.min(BATCH, jobs - ledger.made) }, () => ledger.make()));
    }
  });
}

/** Every job has reached the handler, and the server counts each as done. */
async function drained(queue: QueueClient): Promise<void> {
  await until(() => ledger.handled === ledger.made);
  await until(async () => (await queue.pending()) === 0);
}

/** Keeps `width` calls under way, and returns how many were made. */
async function closedLoop(width: number, seconds: number, call: () => Promise<unknown>): Promise<number> {
  const first = ledger.made;
  const end = now() + seconds;
  await parallel(width, async () => {
    while (now() < end) await call();
  });
  return ledger.made - first;
}

/** 20 calls to warm up, then 500, 5 ms apart; fewer if time runs out. `call` returns the time of its event. */
async function latency(run: Run, call: () => Promise<number>): Promise<Figures> {
  for (let i = 0; i < 20; i++) await call();
  const samples: number[] = [];
  const stop = meter(run);
  for (const end = now() + (run.seconds ?? 20); samples.length < 500 && now() < end; ) {
    await sleep(5);
    const start = now();
    samples.push(((await call()) - start) * 1000);
  }
  samples.sort((a, b) => a - b);
  const quantile = (share: number): number => samples[Math.ceil(share * samples.length) - 1];
  return { count: samples.length, p50_ms: quantile(0.5), p99_ms: quantile(0.99), cpu_other: stop(0).cpu_other };
}

export const workloads: Record<string, Workload> = {
  Q1: {
    needs: "jobs",
    columns: { per_s: "jobs/s", enqueue_per_s: "enqueue/s", drain_per_s: "drain/s", idle_mb: "idle MB" },
    async run(run) {
      const jobs = run.jobs ?? (run.peer.jobs as number);
      const queue = await openQueue(run);
      const idle_mb = memoryMb(run);
      let stop = meter(run);
      await fill(queue, jobs);
      const enqueue = stop(jobs, "enqueue_");
      analyze(run);
      if (run.peer.coldDrain) {
        await run.servers.at(-1)?.stop("SIGTERM");
        await run.servers.at(-1)?.start();
      }
      stop = meter(run);
      await queue.work(ledger.handle);
      await drained(queue);
      const drain = stop(jobs, "drain_");
      const per_s = jobs / (enqueue.enqueue_seconds + drain.drain_seconds);
      return { per_s, ...enqueue, ...drain, repeats: ledger.repeats, idle_mb, end_mb: memoryMb(run) };
    },
  },

  Q2: {
    needs: "jobs",
    columns: { per_s: "jobs/s" },
    async run(run) {
      const queue = await openQueue(run);
      await queue.work(ledger.handle);
      const stop = meter(run);
      const jobs = await closedLoop(64, run.seconds ?? 5, () => queue.add(ledger.make()));
      const enqueue = { enqueue_per_s: stop(jobs).per_s, backlog: jobs - ledger.handled };
      await drained(queue);
      return { ...stop(jobs), ...enqueue, repeats: ledger.repeats };
    },
  },

  Q3: {
    needs: "jobs",
    columns: { p50_ms: "p50 ms", p99_ms: "p99 ms" },
    async run(run) {
      const queue = await openQueue(run);
      let started = Promise.withResolvers<number>();
      await queue.work((job) => {
        started.resolve(now());
        ledger.handle(job);
      });
      await sleep(300);
      const figures = await latency(run, async () => {
        started = Promise.withResolvers();
        await queue.add(ledger.make());
        return started.promise;
      });
      await drained(queue);
      return { ...figures, repeats: ledger.repeats };
    },
  },

  W1: {
    needs: "inFlight",
    columns: { per_s: "workflows/s", idle_mb: "idle MB" },
    async run(run) {
      const workflow = await openWorkflow(run);
      const idle_mb = memoryMb(run);
      const seconds = run.seconds ?? 8;
      await closedLoop(16, Math.min(seconds, 3), workflow);
      analyze(run);
      const stop = meter(run);
      const figures = stop(await closedLoop(run.peer.inFlight as number, seconds, workflow));
      return { ...figures, idle_mb, end_mb: memoryMb(run) };
    },
  },

  W2: {
    needs: "inFlight",
    columns: { p50_ms: "p50 ms", p99_ms: "p99 ms" },
    async run(run) {
      const workflow = await openWorkflow(run);
      return latency(run, () => workflow().then(now));
    },
  },

  R1: {
    needs: "jobs",
    columns: { backlog_mb: "server MB", restart_s: "restart to first job, s" },
    async run(run) {
      const producer = await openQueue(run);
      await fill(producer, run.jobs ?? 1_000_000);
      await sleep(2000);
      const backlog_mb = memoryMb(run);
      await producer.close();
      await Promise.all(run.servers.map((server) => server.stop("SIGKILL")));

      const start = now();
      for (const server of run.servers) await server.start();
      const queue = await retry(() => run.client.openQueue(run.name));
      let first = 0;
      await queue.work((job) => {
        first ||= now();
        ledger.handle(job);
      });
      await drained(queue);
      return { count: ledger.made, backlog_mb, restart_s: first - start, repeats: ledger.repeats };
    },
  },

  ...controls,
  ...hospital,
  ...webConsole,
  ...subscriptions,
  ...cluster,
  ...backup,
};
