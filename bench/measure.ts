// measure.ts PEER WORKLOAD SIZES: one run on fresh servers, in a network namespace that compare.ts made for it.
import { chmodSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { peers } from "./peers.ts";
import { Server } from "./processes.ts";
import { servers as launches } from "./servers.ts";
import { workloads } from "./workloads.ts";

const LIMIT_SECONDS = 600;

const [name, workload, sizes] = process.argv.slice(2);
const peer = peers[name];
// Not /tmp, which is often in memory.
const folder = mkdtempSync(`${process.env.BENCH_DATA ?? "/var/tmp"}/weirgate-bench-`);
chmodSync(folder, 0o755);
const servers: Server[] = [];

process.on("exit", (code) => {
  for (const server of servers) server.stop("SIGKILL");
  if (code !== 0 && existsSync(`${folder}/log`)) console.error(readFileSync(`${folder}/log`, "utf8").slice(-2000));
  rmSync(folder, { recursive: true, maxRetries: 5 });
});
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
setTimeout(() => {
  throw new Error(`The work was not done after ${LIMIT_SECONDS} s`);
}, LIMIT_SECONDS * 1000);

const client = await import(`./clients/${peer.client}.ts`);
for (const kind of peer.servers) {
  const server = new Server(launches[kind](folder), folder);
  servers.push(server);
  await server.start();
}
const figures = await workloads[workload].run({ name, peer, client, servers, folder, ...JSON.parse(sizes) });
process.stdout.write(`\n${JSON.stringify(figures)}`, () => process.exit(0));
