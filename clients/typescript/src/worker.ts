// Leases the jobs of one queue, runs a handler for each, keeps their leases alive and reports their results.
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { Batcher } from "./batcher.js";
import { type ActiveJob, Delivery, encodeResult, type Outcome, outcomeOf } from "./delivery.js";
import { WeirgateError } from "./errors.js";
import { decodeRaw, encode } from "./json.js";
import type { RawOption } from "./resources.js";
import { backoffMs, path, type Request, type Transport } from "./transport.js";
import type * as wire from "./types.js";

const MAX_JOBS_IN_ANSWER = 1000;
const MAX_HEARTBEATS = 10_000;
/** Requests under way: one that the store commits, one that the server applies, and one whose jobs are handled. */
const PIPELINE = 3;
const POLL_MS = 30_000;
/** A poll this young may have jobs on their way, so stopping does not hang up on it yet. */
const POLL_GRACE_MS = 200;
/** The worker leases ahead as many jobs as it lately finished within this time. */
const LOOKAHEAD_MS = 100;
/** A job that was leased ahead and has not begun by then is given back. */
const STALE_MS = 1000;
/** Handlers that never wait must still leave turns for heartbeats and results. */
const SLICE_MS = 20;
const LAST_RESULTS_MS = 5000;

/** What it returns is the job's output; for a task of a process, an object of variables. What it throws fails the attempt. */
export type Handler<Payload = unknown> = (job: ActiveJob<Payload>) => unknown;

export interface WorkerOptions extends RawOption {
  /** The most handlers that run at once. The default is 16. */
  concurrency?: number;
  /** The most jobs that are leased ahead of the handlers, which happens only while they are quick. The default is 3,000. */
  prefetch?: number;
  /** How long a job stays leased after this worker dies. The default is the queue's. */
  lease?: wire.Duration;
  /** Shown on the jobs. The default is the host name and the process id. */
  name?: string;
  /** Told of trouble that the worker outlives, such as a lost lease or an absent server. The default prints it. */
  onError?: (error: Error) => void;
}

interface Lease<Payload> {
  readonly job: Delivery<Payload>;
  readonly arrived: number;
  readonly heartbeatMs: number;
  heartbeatDue: number;
  /** The result; empty until there is one. */
  json: string;
  /** The result only says that the server refused the handler's own. */
  substitute: boolean;
}

export class Worker<Payload = unknown> {
  /** Resolves once the worker has stopped. Rejects if the server refuses it for good, as for a wrong token. */
  readonly done: Promise<void>;

  readonly #transport: Transport;
  readonly #queue: string;
  readonly #handler: Handler<Payload>;
  readonly #concurrency: number;
  readonly #prefetch: number;
  readonly #terms: Pick<wire.LeaseRequest, "lease" | "worker">;
  readonly #decode: Request["decode"];
  readonly #onError: (error: Error) => void;
  readonly #results: Batcher<Lease<Payload>>;

  /** Every job whose result the server does not have yet. */
  readonly #held = new Set<Lease<Payload>>();
  /** Jobs that have not begun, the next one last. */
  #waiting: Lease<Payload>[] = [];
  #running = 0;
  /** Requests under way that may bring jobs, and how many they may bring. */
  #asks = 0;
  #asked = 0;
  #pollStarted: number | undefined;
  #quickJobs = 0;
  #quickJobsAt = 0;
  #sliceEnd = 0;
  #turnScheduled = false;
  #upkeep: NodeJS.Timeout | undefined;

  readonly #stopPolling = new AbortController();
  readonly #stopReporting = new AbortController();
  #stopped: Promise<void> | undefined;
  #onDrained: (() => void) | undefined;
  #refusal: WeirgateError | undefined;
  #end!: () => void;

  /** Use `Weirgate.work`. */
  constructor(
    transport: Transport,
    queue: string,
    handler: Handler<Payload>,
    options: WorkerOptions,
    onEnd: () => void,
  ) {
    this.#transport = transport;
    this.#queue = queue;
    this.#handler = handler;
    this.#concurrency = wholeNumber("concurrency", options.concurrency ?? 16, 1);
    this.#prefetch = wholeNumber("prefetch", options.prefetch ?? PIPELINE * MAX_JOBS_IN_ANSWER, 0);
    this.#terms = { lease: options.lease, worker: options.name ?? `${hostname()}:${process.pid}` };
    this.#decode = options.raw ? decodeRaw : undefined;
    this.#onError = options.onError ?? ((error) => console.error("Weirgate worker for %j: %s", queue, error.message));
    this.#results = new Batcher({
      width: PIPELINE,
      // No lease lapses while the server is down, so a result is worth sending however late.
      deadline: () => Number.POSITIVE_INFINITY,
      send: (leases, list, deadline) => this.#report(leases, list, deadline),
      fail: (leases, error) => {
        for (const lease of leases) this.#refused(lease, error as Error);
      },
      idle: () => this.#scheduleTurn(),
    });
    this.done = new Promise((resolve, reject) => {
      this.#end = () => {
        onEnd();
        if (this.#refusal) reject(this.#refusal);
        else resolve();
      };
    });
    this.#scheduleTurn();
  }

  /**
   * Takes no more jobs, gives back those that have not begun, and waits for the running handlers and their results.
   * Handlers that outlast `timeoutMs` have their signal aborted, and their jobs are given back too.
   */
  stop({ timeoutMs = 30_000 }: { timeoutMs?: number } = {}): Promise<void> {
    this.#stopped ??= this.#stop(timeoutMs);
    return this.#stopped;
  }

  async #stop(timeoutMs: number): Promise<void> {
    const pollGrace = Math.max(0, (this.#pollStarted ?? 0) + POLL_GRACE_MS - performance.now());
    const timers = [
      setTimeout(() => this.#stopPolling.abort(), pollGrace),
      setTimeout(
        () => {
          for (const lease of this.#held) {
            if (lease.json !== "") continue;
            this.#settle(lease, { release: true });
            lease.job.abort(new Error("The worker stopped before the handler ended"));
          }
          timers.push(setTimeout(() => this.#stopReporting.abort(), LAST_RESULTS_MS));
        },
        // A longer timer would fire at once.
        Math.min(timeoutMs, 2 ** 31 - 1),
      ),
    ];
    this.#scheduleTurn();
    await new Promise<void>((resolve) => {
      this.#onDrained = resolve;
    });
    for (const timer of [...timers, this.#upkeep]) clearTimeout(timer);
    this.#stopReporting.abort();
    this.#end();
  }

  #scheduleTurn(): void {
    if (this.#turnScheduled) return;
    this.#turnScheduled = true;
    setImmediate(this.#turn);
  }

  #turn = (): void => {
    this.#turnScheduled = false;
    if (this.#stopped) {
      this.#releaseWaiting(Number.POSITIVE_INFINITY);
      if (this.#held.size === 0 && this.#asks === 0 && !this.#results.busy) this.#onDrained?.();
      return;
    }
    this.#runSlice();
    if (this.#pollStarted === undefined && this.#asks < PIPELINE) {
      // Results that are about to leave ask for the next jobs themselves.
      const reporting = this.#held.size > this.#running + this.#waiting.length && this.#asks === 0;
      const max = reporting ? 0 : this.#room();
      if (max > 0) this.#poll(max);
    }
  };

  /** How many jobs to ask for now. */
  #room(): number {
    if (this.#stopped) return 0;
    const now = performance.now();
    this.#quickJobs *= Math.exp((this.#quickJobsAt - now) / LOOKAHEAD_MS);
    this.#quickJobsAt = now;
    const target = this.#concurrency + Math.min(Math.floor(this.#quickJobs), this.#prefetch);
    const free = target - this.#running - this.#waiting.length - this.#asked;
    // The second bound keeps results from piling up while the server is slow to take them.
    return Math.min(free, 2 * target - this.#held.size, MAX_JOBS_IN_ANSWER);
  }

  /** Sends a request that may bring up to `max` jobs. */
  async #ask<T>(max: number, request: Request, jobsOf: (answer: T) => wire.Leased | null | undefined): Promise<T> {
    this.#asks++;
    this.#asked += max;
    // There may be room for a second request beside this one.
    this.#scheduleTurn();
    try {
      const answer = await this.#transport.send<T>(request);
      this.#receive(jobsOf(answer));
      return answer;
    } finally {
      this.#asks--;
      this.#asked -= max;
      this.#scheduleTurn();
    }
  }

  async #poll(max: number): Promise<void> {
    const { signal } = this.#stopPolling;
    const request: Request = {
      method: "POST",
      path: path`queues/${this.#queue}/leases`,
      body: encode({ max, wait: `${POLL_MS}ms`, ...this.#terms }),
      waitMs: POLL_MS,
      deadline: 0,
      signal,
      decode: this.#decode,
    };
    for (let failures = 0; !this.#stopped; failures++) {
      this.#pollStarted = performance.now();
      try {
        await this.#ask<wire.Leased>(max, request, (leased) => leased);
        break;
      } catch (error) {
        if (signal.aborted) break;
        if (error instanceof WeirgateError && error.code !== "OUTCOME_UNKNOWN" && isClientError(error)) {
          this.#refusal = error;
          this.stop();
          break;
        }
        if (failures === 0) this.#onError(error as Error);
        await sleep(backoffMs(failures), undefined, { signal }).catch(() => {});
      }
    }
    this.#pollStarted = undefined;
    this.#scheduleTurn();
  }

  #receive(leased: wire.Leased | null | undefined): void {
    if (!leased?.lease) return;
    const arrived = performance.now();
    const heartbeatMs = milliseconds(leased.lease) / 3;
    const heartbeatDue = arrived + heartbeatMs;
    const leases = leased.jobs.map((job): Lease<Payload> => {
      return { job: new Delivery(job), arrived, heartbeatMs, heartbeatDue, json: "", substitute: false };
    });
    for (const lease of leases) this.#held.add(lease);
    this.#waiting = leases.reverse().concat(this.#waiting);
    this.#scheduleUpkeep(heartbeatMs);
    this.#runSlice();
  }

  #runSlice(): void {
    const now = performance.now();
    this.#sliceEnd = now + SLICE_MS;
    this.#runWaiting(now);
  }

  #runWaiting(since: number): void {
    let now = since;
    while (this.#running < this.#concurrency && now < this.#sliceEnd && !this.#stopped) {
      const lease = this.#waiting.pop();
      if (!lease) return;
      this.#running++;
      try {
        const output = this.#handler(lease.job);
        if (isThenable(output)) {
          Promise.resolve(output).then(
            (value) => this.#runWaiting(this.#finish(lease, completed(value))),
            (error) => this.#runWaiting(this.#finish(lease, outcomeOf(error))),
          );
        } else {
          now = this.#finish(lease, completed(output));
        }
      } catch (error) {
        now = this.#finish(lease, outcomeOf(error));
      }
    }
  }

  /** Notes that a handler has ended, and returns the time. */
  #finish(lease: Lease<Payload>, outcome: Outcome | undefined): number {
    const now = performance.now();
    this.#running--;
    if (now - lease.arrived < LOOKAHEAD_MS) this.#quickJobs++;
    if (lease.json === "" && this.#held.has(lease)) this.#settle(lease, outcome);
    this.#scheduleTurn();
    return now;
  }

  #settle(lease: Lease<Payload>, outcome: Outcome | undefined): void {
    lease.json = encodeResult(lease.job, outcome);
    this.#results.add(lease);
  }

  #releaseWaiting(arrivedBefore: number): void {
    while ((this.#waiting.at(-1)?.arrived ?? arrivedBefore) < arrivedBefore) {
      this.#settle(this.#waiting.pop() as Lease<Payload>, { release: true });
    }
  }

  async #report(leases: Lease<Payload>[], list: string, deadline: number): Promise<void> {
    const max = this.#room();
    const next = max > 0 ? `,"next":${encode({ queue: this.#queue, max, ...this.#terms })}` : "";
    const request: Request = {
      method: "POST",
      path: "jobs/results",
      body: `{"results":${list}${next}}`,
      deadline,
      signal: this.#stopReporting.signal,
      decode: this.#decode,
    };
    const { results } = await (max > 0
      ? this.#ask<wire.Verdicts>(max, request, (verdicts) => verdicts.next)
      : this.#transport.send<wire.Verdicts>(request));
    for (const [index, lease] of leases.entries()) {
      const verdict = results[index] as wire.Verdict;
      if (isTaken(verdict)) this.#held.delete(lease);
      else this.#refused(lease, refusalOf(verdict));
    }
    this.#scheduleTurn();
  }

  #refused(lease: Lease<Payload>, error: Error): void {
    this.#onError(new Error(`The result of job ${lease.job.id} was not taken: ${error.message}`, { cause: error }));
    const malformed = error instanceof WeirgateError && ["INVALID_ARGUMENT", "TOO_LARGE"].includes(error.code);
    if (malformed && !lease.substitute) {
      // Otherwise the lease would lapse, and the job's record would not say why.
      lease.substitute = true;
      this.#settle(lease, { error: { code: "RESULT_REFUSED", message: error.message } });
    } else {
      this.#held.delete(lease);
    }
  }

  #scheduleUpkeep(heartbeatMs: number): void {
    this.#upkeep ??= setTimeout(this.#keepUp, Math.min(heartbeatMs, STALE_MS) / 4);
  }

  #keepUp = (): void => {
    this.#upkeep = undefined;
    const now = performance.now();
    this.#releaseWaiting(now - STALE_MS);
    const due: Lease<Payload>[] = [];
    let shortest = Number.POSITIVE_INFINITY;
    for (const lease of this.#held) {
      shortest = Math.min(shortest, lease.heartbeatMs);
      if (lease.heartbeatDue > now) continue;
      lease.heartbeatDue = now + lease.heartbeatMs;
      due.push(lease);
    }
    while (due.length > 0) this.#heartbeat(due.splice(0, MAX_HEARTBEATS));
    if (this.#held.size > 0) this.#scheduleUpkeep(shortest);
  };

  async #heartbeat(leases: Lease<Payload>[]): Promise<void> {
    const body = encode({ jobs: leases.map(({ job: { id, token } }) => ({ id, token })) });
    const { signal } = this.#stopReporting;
    let verdicts: wire.Verdicts;
    try {
      verdicts = await this.#transport.send({ method: "POST", path: "jobs/heartbeats", body, deadline: 0, signal });
    } catch {
      // The next upkeep tries again. If the lease lapses meanwhile, the answer to that says so.
      for (const lease of leases) lease.heartbeatDue = 0;
      return;
    }
    for (const [index, lease] of leases.entries()) {
      const verdict = verdicts.results[index] as wire.Verdict;
      if (isTaken(verdict) || lease.json !== "" || !this.#held.delete(lease)) continue;
      const error = refusalOf(verdict);
      lease.job.abort(error);
      this.#onError(new Error(`Job ${lease.job.id} was taken from this worker: ${error.message}`, { cause: error }));
    }
    this.#waiting = this.#waiting.filter((lease) => this.#held.has(lease));
    this.#scheduleTurn();
  }
}

function completed(output: unknown): Outcome | undefined {
  return output === undefined ? undefined : { output };
}

function isThenable(value: unknown): boolean {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === "function";
}

/** `ALREADY_COMPLETED` means by this very lease: an answer was lost, or the handler used `atomic`. */
function isTaken(verdict: wire.Verdict): boolean {
  return verdict.accepted || verdict.code === "ALREADY_COMPLETED";
}

function isClientError(error: WeirgateError): boolean {
  return error.status >= 300 && error.status < 500 && !error.retryable;
}

function refusalOf({ code, detail }: wire.Verdict): WeirgateError {
  return new WeirgateError({ code: `${code}`, detail: `${detail}`, status: 200, retryable: false });
}

function wholeNumber(name: string, value: number, least: number): number {
  if (Number.isSafeInteger(value) && value >= least) return value;
  throw new RangeError(`${name} must be a whole number of at least ${least}, not ${value}`);
}

const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** Reads a duration as the server writes it, such as `1m 30s`. */
function milliseconds(duration: wire.Duration): number {
  let total = 0;
  for (const [, count, unit] of duration.matchAll(/(\d+)(ms|[smhd])/g)) {
    total += Number(count) * UNIT_MS[unit as keyof typeof UNIT_MS];
  }
  return total;
}
