// The workloads for records and subscriptions, which Weirgate alone runs.
import assert from "node:assert/strict";
import type { RecordWrite } from "weirgate";
import { client, clock, inBatches } from "./controls.ts";
import { until } from "./wait.ts";
import type { Figures, Run, Workload } from "./workloads.ts";

const RECORDS = 100_000;
const TEAMS = 10_000;

let changes = 0;

/** A change of a record of about 200 bytes. The first change of each creates it. */
function change(team = Math.floor(Math.random() * TEAMS)): RecordWrite {
  const id = `INC-${(changes * 7919) % RECORDS}`;
  const fields = { title: "x".repeat(130), status: "open", team: `team-${team}`, revision: changes++ };
  return { class: "incident", id, fields };
}

const write = (total: number): Promise<void> =>
  inBatches(total, (size) => client.records.writeMany(Array.from({ length: size }, () => change())));

function subscribe(count: number): Promise<unknown> {
  const table = (team: number): string =>
    `[subscriptions.team-${team}]\nrecords = "incident"\nwhen = 'after.team = "team-${team}"'\naction = { enqueue = "q" }\n`;
  const content = Array.from({ length: count }, (_, team) => table(team)).join("");
  return client.apply([{ name: "teams.toml", content }]);
}

const jobs = async (): Promise<number> => (await client.queues.get("q")).counts.waiting;

/** One change in `among` matches a subscription. The clock runs until the last action is committed. */
async function changesPerSecond(total: number, subscriptions: number, among: number): Promise<number> {
  let matches = await jobs();
  const start = clock();
  await inBatches(total, (size) => {
    const teams = Array.from({ length: size }, () => Math.floor(Math.random() * subscriptions * among));
    matches += teams.filter((team) => team < subscriptions).length;
    return client.records.writeMany(teams.map(change));
  });
  await until(async () => (await jobs()) === matches);
  return (1000 * total) / (clock() - start);
}

async function withSubscriptions({ jobs: total = 200_000 }: Run, count: number): Promise<Figures> {
  await client.queues.define("q", {});
  await write(RECORDS);
  await subscribe(count);
  return { rare_per_s: await changesPerSecond(total, count, 100), per_s: await changesPerSecond(total, count, 1) };
}

const needs = "controls";
const columns = { rare_per_s: "changes/s, 1% match", per_s: "changes/s, all match" };

export const subscriptions: Record<string, Workload> = {
  S1: {
    needs,
    columns: { p50_ms: "p50 ms", p99_ms: "p99 ms" },
    async run() {
      await subscribe(100);
      let arrive = (): void => {};
      client.work("q", async () => arrive());
      const times: number[] = [];
      for (let i = 0; i < 1200; i++) {
        const arrived = new Promise<number>((resolve) => {
          arrive = () => resolve(clock());
        });
        const [start, { class: kind, id, fields }] = [clock(), change(i % 100)];
        await client.records.put(kind, id, { fields });
        times.push((await arrived) - start);
        await until(async () => (await client.queues.get("q")).counts.completed === i + 1);
      }
      const sorted = times.slice(200).sort((a, b) => a - b);
      return { p50_ms: sorted[499], p99_ms: sorted[989] };
    },
  },

  S2: { needs, columns, run: (run) => withSubscriptions(run, 100) },
  S3: { needs, columns, run: (run) => withSubscriptions(run, 10_000) },

  S4: {
    needs,
    columns: { equal_per_s: "with =, events/s", other_per_s: "with other criteria, events/s" },
    async run({ jobs: total = 1_000_000 }) {
      await write(total);
      const catchUp = async (name: string, when: string): Promise<number> => {
        const start = clock();
        await client.subscriptions.define(name, {
          records: "incident",
          from: "beginning",
          when,
          action: { enqueue: "q" },
        });
        await until(async () => (await client.subscriptions.get(name)).lag.watermark === total);
        return (1000 * total) / (clock() - start);
      };
      const equal_per_s = await catchUp("equal", 'after.team = "team-7"');
      const found = await jobs();
      const other_per_s = await catchUp("other", 'after.revision >= 0 and ends with(after.team, "m-7")');
      assert.equal(await jobs(), 2 * found);
      return { equal_per_s, other_per_s };
    },
  },
};
