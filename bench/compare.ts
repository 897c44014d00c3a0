// Runs the chosen peers and workloads in interleaved rounds, so that a slow minute of the machine hits all alike.
import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync } from "node:fs";
import { parseArgs } from "node:util";
import { peers } from "./peers.ts";
import { format, type Result, tables } from "./table.ts";
import { type Figures, type Sizes, workloads } from "./workloads.ts";

const USAGE = `usage: bench/run [--rounds N] [--jobs N] [--seconds N] PEER... WORKLOAD...

  peers:      ${Object.keys(peers).join(" ")}
  workloads:  ${Object.keys(workloads).join(" ")}
  --rounds    runs of each peer and workload (default 3)
  --jobs      jobs in Q1 and R1, in place of the defaults
  --seconds   length of Q2 and W1, and the limit of Q3 and W2, in place of the defaults

example: bench/run weirgate-sqlite rabbitmq restate-run Q1 W1`;

function refuse(cause: string): never {
  console.error(`${cause}\n\n${USAGE}`);
  process.exit(2);
}

function count(option: string, text: string | undefined): number | undefined {
  if (text !== undefined && !/^[1-9]\d{0,6}$/.test(text)) refuse(`--${option} takes a number from 1 to 9999999`);
  return text === undefined ? undefined : Number(text);
}

function measure(peer: string, workload: string, sizes: Sizes): Figures | undefined {
  // With a network of its own, a run can reach nothing else, and every port is free.
  const isolated = ["--net", "sh", "-ec", 'ip link set lo up; exec "$@"', "sh"];
  const command = [process.execPath, `${import.meta.dirname}/measure.ts`, peer, workload, JSON.stringify(sizes)];
  const { status, stdout } = spawnSync("unshare", [...isolated, ...command], {
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
  });
  return status === 0 ? JSON.parse(stdout.slice(stdout.lastIndexOf("\n"))) : undefined;
}

function readArguments(): { values: Partial<Record<"rounds" | "jobs" | "seconds", string>>; positionals: string[] } {
  const text = { type: "string" } as const;
  try {
    return parseArgs({ allowPositionals: true, options: { rounds: text, jobs: text, seconds: text } });
  } catch (error) {
    refuse((error as Error).message);
  }
}

if (process.argv.includes("--help")) {
  console.log(USAGE);
  process.exit(0);
}
const { values, positionals } = readArguments();
const rounds = count("rounds", values.rounds) ?? 3;
const sizes = { jobs: count("jobs", values.jobs), seconds: count("seconds", values.seconds) };

const chosenPeers = positionals.filter((name) => Object.hasOwn(peers, name));
const chosenWorkloads = positionals.filter((name) => Object.hasOwn(workloads, name));
const unknown = positionals.find((name) => !chosenPeers.includes(name) && !chosenWorkloads.includes(name));
if (unknown !== undefined) refuse(`${unknown} is neither a peer nor a workload`);
const plan = chosenWorkloads.flatMap((workload) =>
  chosenPeers.filter((peer) => peers[peer][workloads[workload].needs]).map((peer) => ({ peer, workload })),
);
if (plan.length === 0) refuse("Name at least one peer, and a workload that it can run");
if (plan.some(({ peer }) => peers[peer].client === "weirgate") && !existsSync(`${process.env.WEIRGATE_BIN}`)) {
  refuse(`${process.env.WEIRGATE_BIN} is missing. Run cargo build --release, or set WEIRGATE_BIN`);
}

mkdirSync("target/bench", { recursive: true });
const file = `target/bench/${new Date().toISOString().replaceAll(":", "-")}.jsonl`;
const results: Result[] = [];
for (let round = 1; round <= rounds; round++) {
  for (const { peer, workload } of plan) {
    const figures = measure(peer, workload, sizes);
    results.push({ peer, workload, figures });
    appendFileSync(file, `${JSON.stringify({ round, peer, workload, figures })}\n`);
    const summary = Object.entries(figures ?? {}).map(([name, value]) => `${name}=${format(value)}`);
    console.error(`[${round}/${rounds}] ${peer} ${workload}: ${figures ? summary.join(" ") : "FAILED"}`);
  }
}
console.error(`Every run is in ${file}\n`);
process.stdout.write(tables(results));
process.exitCode = results.every(({ figures }) => figures) ? 0 : 1;
