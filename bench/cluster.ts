// The workloads for two nodes on one PostgreSQL. The first node starts as the owner.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Weirgate } from "weirgate";
import { clock, inBatches } from "./controls.ts";
import { Ledger } from "./ledger.ts";
import type { Payload } from "./peers.ts";
import { type Server, sum } from "./processes.ts";
import { STANDBY_URL, WEIRGATE } from "./servers.ts";
import { parallel, until } from "./wait.ts";
import type { Workload } from "./workloads.ts";

const ledger = new Ledger();

function fill(client: Weirgate, queue: string, total: number): Promise<void> {
  const batch = (length: number) => Array.from({ length }, () => ({ payload: ledger.make() }));
  return inBatches(total, (size) => client.enqueueMany(queue, batch(size)));
}

/** The longest time, while `event` happens and for a second after, in which no new job got from producer to worker. */
async function outage(client: Weirgate, event: () => Promise<void>): Promise<number> {
  let [newest, longest] = [clock(), 0];
  const worker = client.work<number>("probes", async ({ payload: sent }) => {
    if (sent < newest) return;
    longest = Math.max(longest, clock() - newest);
    newest = sent;
  });
  const probes = setInterval(() => client.enqueue("probes", clock()), 10);
  await sleep(1000);
  longest = 0;
  await event();
  const over = clock() + 1000;
  await until(() => newest > over);
  clearInterval(probes);
  await worker.stop();
  return longest / 1000;
}

async function perSecond(client: Weirgate, queue: string, produce: () => Promise<void>): Promise<number> {
  const [start, before] = [clock(), ledger.made];
  const worker = client.work<Payload>(queue, async (job) => ledger.handle(job.payload));
  await produce();
  await until(() => ledger.handled === ledger.made);
  await worker.stop();
  assert.equal((await client.queues.get(queue)).counts.completed, ledger.made - before);
  return (1000 * (ledger.made - before)) / (clock() - start);
}

async function percentOfACore(servers: Server[], seconds: number): Promise<number[]> {
  const before = servers.map((server) => server.cpuSeconds());
  await sleep(1000 * seconds);
  return servers.map((server, index) => (100 * (server.cpuSeconds() - before[index])) / seconds);
}

const needs = "cluster";

export const cluster: Record<string, Workload> = {
  N1: {
    needs,
    columns: { kill_s: "kill -9, s", term_s: "SIGTERM, s" },
    async run({ jobs = 1_000_000, servers: [, first, second] }) {
      const client = new Weirgate({ ...WEIRGATE, url: [WEIRGATE.url, STANDBY_URL] });
      await fill(client, "q", jobs);
      const slowly = async ({ payload }: { payload: Payload }): Promise<void> => {
        ledger.handle(payload);
        await sleep(20);
      };
      client.work("q", slowly, { concurrency: 16 });
      const goesOn = async (): Promise<void> => {
        const handled = ledger.handled;
        await until(() => ledger.handled > handled + 100);
      };
      const kill_s = await outage(client, () => first.stop("SIGKILL").then(goesOn));
      await first.start();
      const term_s = await outage(client, () => second.stop("SIGTERM").then(goesOn));
      return { kill_s, term_s, backlog: jobs - ledger.handled, repeats: ledger.repeats };
    },
  },

  N2: {
    needs,
    columns: {
      batch_direct: "batches, direct, jobs/s",
      batch_percent: "forwarded, %",
      single_direct: "singles, direct, jobs/s",
      single_percent: "forwarded, %",
    },
    async run({ jobs = 100_000, seconds = 3 }) {
      const rates = { batch: [0, 0], single: [0, 0] };
      // In this order, a store that slows down as it grows favours neither.
      for (const [round, way] of [0, 1, 1, 0].entries()) {
        const client = new Weirgate({ ...WEIRGATE, url: [WEIRGATE.url, STANDBY_URL][way], direct: false });
        const [batches, singles] = [`batches-${round}`, `singles-${round}`];
        rates.batch[way] += (await perSecond(client, batches, () => fill(client, batches, jobs))) / 2;
        const end = clock() + 1000 * seconds;
        const producer = async (): Promise<void> => {
          while (clock() < end) await client.enqueue(singles, ledger.make());
        };
        rates.single[way] += (await perSecond(client, singles, () => parallel(64, producer))) / 2;
      }
      const { batch, single } = rates;
      return {
        batch_direct: batch[0],
        batch_percent: (100 * batch[1]) / batch[0],
        single_direct: single[0],
        single_percent: (100 * single[1]) / single[0],
      };
    },
  },

  N3: {
    needs,
    columns: {
      two_percent: "two nodes together, % of a core",
      one_percent: "one node with all, %",
      postgres_percent: "PostgreSQL then, %",
    },
    async run({ seconds = 8, servers: [postgres, first, second] }) {
      const client = new Weirgate(WEIRGATE);
      for (let number = 1; number < 200; number++) await client.namespaces.create(`idle-${number}`);
      await sleep(2000);
      const two_percent = sum(await percentOfACore([first, second], seconds));
      await second.stop("SIGTERM");
      await until(async () => {
        const answer = await fetch(`${WEIRGATE.url}/api/v1/namespaces`, {
          headers: { authorization: `Bearer ${WEIRGATE.token}` },
        });
        const { items } = (await answer.json()) as { items: { unavailable: string | null }[] };
        return items.length === 200 && items.every(({ unavailable }) => unavailable === null);
      });
      // Autovacuum comes once a minute. Its first round has the new tables to see to.
      await sleep(60_000);
      const [one_percent, postgres_percent] = await percentOfACore([first, postgres], 60);
      return { two_percent, one_percent, postgres_percent, one_mb: first.memoryMb() };
    },
  },
};
