// The web console in Chromium, on a large store.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type Page } from "@playwright/test";
import { client, clock, inBatches } from "./controls.ts";
import { failAll, QUEUES } from "./hospital.ts";
import { Ledger } from "./ledger.ts";
import type { Payload } from "./peers.ts";
import { sum } from "./processes.ts";
import { WEIRGATE } from "./servers.ts";
import { parallel } from "./wait.ts";
import type { Workload } from "./workloads.ts";

const LISTS =
  "/ /queues /jobs /processes /instances /faults /recoveries /searches /policies /alerts /subscriptions /records /events /calendar /audit /nodes";
const FILTERED =
  "/queues/mail /jobs?queue=mail&state=leased /queues/rare /jobs?state=aborted /processes/three-steps /instances?state=suspended /faults?code=DOWN_a /search?q=needle";
const ROUNDS = 8;
const WINDOW_MS = 6000;
const BACKLOG = 5000;
/** Playwright's own waits look too seldom for a measurement. */
const UNTIL_SHOWN = `new Promise(function look(done) {
  document.querySelector("h1") && !document.querySelector(".loading") ? done() : setTimeout(look, 10, done);
})`;

const ledger = new Ledger();
const jobs = (size: number): { payload: Payload }[] => Array.from({ length: size }, () => ({ payload: ledger.make() }));

/** From the start of a full load until nothing on the page is loading. */
async function open(page: Page, address: string): Promise<number> {
  await page.goto("about:blank");
  const start = clock();
  await page.goto(WEIRGATE.url + address, { waitUntil: "commit" });
  await page.evaluate(UNTIL_SHOWN);
  const took = clock() - start;
  assert.equal(await page.locator(".problem").count(), 0, address);
  return took;
}

/** Gives the addresses of single items. */
async function fill(total: number): Promise<string[]> {
  await client.apply([new URL("clients/three-steps.bpmn", import.meta.url)]);
  const instance = () => ({ process: "three-steps", variables: { ...ledger.make() } });
  await inBatches(total / 20, (size) => client.startMany(Array.from({ length: size }, instance)));
  await inBatches(total / 20, (size) => client.enqueueMany("sms", jobs(size)));
  await failAll(["step", "sms"]);
  await client.enqueueMany("rare", [{ payload: null, key: "needle" }]);
  let next = 0;
  await inBatches(total * 0.9, (size) => client.enqueueMany(QUEUES[next++ % QUEUES.length], jobs(size)));
  const [fault] = (await client.faults.list({ queue: "step", limit: 1 })).items;
  return [`/faults/${fault.id}`, `/jobs/${fault.job}`, `/instances/${fault.instance}`];
}

/** Jobs a second at full load, with the dashboard closed and open in turn. */
async function throughputs(page: Page): Promise<[closed: number, open: number]> {
  let [sent, isDone] = [0, false];
  client.work<Payload>("q", async (job) => ledger.handle(job.payload));
  const load = parallel(2, async () => {
    while (!isDone) {
      while (sent - ledger.handled > BACKLOG) await sleep(1);
      sent += 500;
      await client.enqueueMany("q", jobs(500));
    }
  });
  const rates: [number[], number[]] = [[], []];
  for (let window = 0; window < 2 * ROUNDS; window++) {
    // Closed, open, open, closed: a drift counts against neither.
    const isOpen = [1, 2].includes(window % 4);
    await (isOpen ? open(page, "/") : page.goto("about:blank"));
    const [start, before] = [clock(), ledger.handled];
    await sleep(WINDOW_MS);
    rates[Number(isOpen)].push((1000 * (ledger.handled - before)) / (clock() - start));
  }
  isDone = true;
  await load;
  return [sum(rates[0]) / ROUNDS, sum(rates[1]) / ROUNDS];
}

export const webConsole: Record<string, Workload> = {
  U1: {
    needs: "controls",
    columns: {
      dashboard_ms: "dashboard, ms",
      slowest_ms: "slowest page, ms",
      payload_ms: "4 MiB job, ms",
      closed_per_s: "jobs/s",
      open_per_s: "with a dashboard",
    },
    async run({ jobs: total = 1_000_000 }) {
      const items = await fill(total);
      const large = await client.enqueue(
        "large",
        Array.from({ length: 500_000 }, (_, index) => 1e6 + index),
      );
      const browser = await chromium.launch({
        executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
      });
      const page = await browser.newPage();
      await page.request.post(`${WEIRGATE.url}/api/v1/session`, { data: { token: WEIRGATE.token } });
      const times = new Map<string, number>();
      for (const address of [...`${LISTS} ${FILTERED}`.split(" "), ...items])
        times.set(address, await open(page, address));
      console.error([...times].map(([address, ms]) => `${address} ${Math.round(ms)}`).join(", "));
      const payload_ms = await open(page, `/jobs/${large.id}`);
      const [closed_per_s, open_per_s] = await throughputs(page);
      await browser.close();
      return {
        dashboard_ms: times.get("/") ?? Number.NaN,
        slowest_ms: Math.max(...times.values()),
        payload_ms,
        closed_per_s,
        open_per_s,
      };
    },
  },
};
