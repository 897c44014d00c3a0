// Backup and restore of a large store, and the counts that the console draws.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { client, clock, inBatches } from "./controls.ts";
import { amidCommands, failAll, QUEUES, slowestOf } from "./hospital.ts";
import { Ledger } from "./ledger.ts";
import { createDatabase, WEIRGATE } from "./servers.ts";
import type { Workload } from "./workloads.ts";

const READS = [
  "activity?within=30m",
  "activity?within=30d&queue=mail",
  "activity?process=three-steps",
  "processes/three-steps/elements",
];

const ledger = new Ledger();

/** The command's time in seconds, its peak memory in MB, and what it prints. */
async function weirgate(...words: string[]): Promise<[number, number, string]> {
  const start = clock();
  const env = { WEIRGATE_URL: WEIRGATE.url, WEIRGATE_TOKEN: WEIRGATE.token };
  const command = ["--format=%M", `${process.env.WEIRGATE_BIN}`, "--json", ...words];
  const { stdout, stderr } = await promisify(execFile)("/usr/bin/time", command, { env });
  return [(clock() - start) / 1000, Number(stderr) / 1024, stdout];
}

async function read(path: string): Promise<{ items: { element: string }[] }> {
  const headers = { authorization: `Bearer ${WEIRGATE.token}` };
  const answer = await fetch(`${WEIRGATE.url}/api/v1/${path}`, { headers });
  assert(answer.ok, path);
  return (await answer.json()) as { items: { element: string }[] };
}

export const backup: Record<string, Workload> = {
  B1: {
    needs: "controls",
    columns: {
      backup_s: "backup, s",
      file_mb: "file, MB",
      p99_ms: "p99 meanwhile, ms",
      restore_s: "restore, s",
      peak_mb: "memory of the commands, MB",
      counts_ms: "activity and elements, ms",
      instances_ms: "instances on an element, ms",
    },
    async run({ jobs = 1_000_000, peer, folder }) {
      await client.apply([new URL("clients/three-steps.bpmn", import.meta.url)]);
      const instance = () => ({ process: "three-steps", variables: { ...ledger.make() } });
      const start = (total: number) =>
        inBatches(total, (size) => client.startMany(Array.from({ length: size }, instance)));
      await start(jobs / 50);
      await failAll(["step"]);
      await start(jobs * 0.08);
      let next = 0;
      const job = () => ({ payload: ledger.make() });
      await inBatches(jobs * 0.9, (size) =>
        client.enqueueMany(QUEUES[next++ % QUEUES.length], Array.from({ length: size }, job)),
      );

      const slowestRead = (paths: string[]) => slowestOf(paths.map((path) => () => read(path)));
      const [{ element }] = (await read("processes/three-steps/elements")).items;
      const onElement = `instances?process=three-steps&element=${element}`;
      const counts_ms = await slowestRead(READS);
      const instances_ms = await slowestRead([onElement, `${onElement}&state=faulted`]);

      const file = `${folder}/the.backup`;
      const [[backup_s, backupMb, printed], p99_ms] = await amidCommands(() => weirgate("backup", file));
      const store = peer.servers.includes("postgres") ? createDatabase("restored") : `${folder}/restored`;
      const [restore_s, restoreMb] = await weirgate("restore", file, "--store", store);
      const [file_mb, peak_mb] = [JSON.parse(printed).bytes / 2 ** 20, Math.max(backupMb, restoreMb)];
      return { backup_s, file_mb, p99_ms, restore_s, peak_mb, counts_ms, instances_ms };
    },
  },
};
