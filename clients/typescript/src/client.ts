import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { Coalescer } from "./coalescer.js";
import { Definitions, Subscriptions } from "./definitions.js";
import { decodeRaw, encode } from "./json.js";
import { Events, Records } from "./records.js";
import { Recoveries } from "./recoveries.js";
import { Faults, Instances, Jobs, Namespaces, Processes, Queues, type RawOption, Tokens } from "./resources.js";
import { type ClientOptions, type CommandOptions, path, Transport } from "./transport.js";
import type * as wire from "./types.js";
import { type Handler, Worker, type WorkerOptions } from "./worker.js";

const LONGEST_WAIT_MS = 300_000;

export type EnqueueOptions = Omit<wire.NewJob, "payload"> & CommandOptions;
export type StartOptions = Omit<wire.NewInstance, "process"> & CommandOptions;

export interface Enqueued {
  id: wire.Id;
  /** The dedupe key was in use, and `id` is that of the earlier job. */
  duplicate: boolean;
}

/** A path, or a file's name and content. A name that ends in `.toml` means definitions; any other, BPMN. */
export type Source = string | URL | { name: string; content: string | Uint8Array };

export type Pausable =
  | "everything"
  | { namespace: string }
  | { queue: string }
  | { process: string }
  | { schedule: string }
  | { subscription: string };

/** A client of one namespace. Share one in a program: concurrent calls then travel together. */
export class Weirgate {
  readonly jobs: Jobs;
  readonly queues: Queues;
  readonly processes: Processes;
  readonly instances: Instances;
  readonly faults: Faults;
  readonly recoveries: Recoveries;
  readonly records: Records;
  readonly events: Events;
  readonly subscriptions: Subscriptions;
  readonly policies: Definitions<wire.PolicyDefinition, wire.Policy>;
  readonly alerts: Definitions<wire.AlertDefinition, wire.Alert>;
  readonly searches: Definitions<wire.SearchDefinition, wire.SavedSearch>;
  readonly schedules: Definitions<wire.ScheduleDefinition, wire.Schedule>;
  readonly blackouts: Definitions<wire.BlackoutDefinition, wire.Blackout>;
  readonly channels: Definitions<wire.ChannelDefinition, wire.Channel>;
  readonly namespaces: Namespaces;
  readonly tokens: Tokens;

  readonly #transport: Transport;
  readonly #enqueues: Coalescer<Enqueued>;
  readonly #starts: Coalescer<wire.Id>;
  readonly #results: Coalescer<wire.Verdict>;
  readonly #workers = new Set<Pick<Worker, "stop">>();
  #closed: Promise<void> | undefined;

  constructor(options: ClientOptions = {}) {
    const transport = new Transport(options);
    this.#transport = transport;
    this.jobs = new Jobs(transport);
    this.queues = new Queues(transport);
    this.processes = new Processes(transport);
    this.instances = new Instances(transport);
    this.faults = new Faults(transport);
    this.recoveries = new Recoveries(transport);
    this.records = new Records(transport);
    this.events = new Events(transport);
    this.subscriptions = new Subscriptions(transport, "subscriptions");
    this.policies = new Definitions(transport, "policies");
    this.alerts = new Definitions(transport, "alerts");
    this.searches = new Definitions(transport, "searches");
    this.schedules = new Definitions(transport, "schedules");
    this.blackouts = new Definitions(transport, "blackouts");
    this.channels = new Definitions(transport, "channels");
    this.namespaces = new Namespaces(transport);
    this.tokens = new Tokens(transport);

    this.#enqueues = new Coalescer(transport, async (queue, list, deadline) => {
      const body = `{"jobs":${list}}`;
      return enqueued(await transport.command({ method: "POST", path: path`queues/${queue}/jobs`, body, deadline }));
    });
    this.#starts = new Coalescer(transport, async (_, list, deadline) => {
      const body = `{"instances":${list}}`;
      return (await transport.command<wire.Ids>({ method: "POST", path: "instances", body, deadline })).ids;
    });
    this.#results = new Coalescer(transport, async (_, list, deadline) => {
      const body = `{"results":${list}}`;
      return (await transport.send<wire.Verdicts>({ method: "POST", path: "jobs/results", body, deadline })).results;
    });
  }

  /** Resolves once the job is on disk. */
  enqueue(queue: string, payload: unknown = null, { idempotencyKey, ...job }: EnqueueOptions = {}): Promise<Enqueued> {
    if (idempotencyKey === undefined) return this.#enqueues.call(queue, { payload, ...job });
    return this.enqueueMany(queue, [{ payload, ...job }], { idempotencyKey }).then(([only]) => only as Enqueued);
  }

  /** Enqueues all of these jobs, at most 10,000, or none. */
  async enqueueMany(queue: string, jobs: wire.NewJob[], options?: CommandOptions): Promise<Enqueued[]> {
    return enqueued(await this.#transport.post(path`queues/${queue}/jobs`, { jobs }, options));
  }

  /** Starts a worker, which calls `handler` for each job of the queue until it is stopped. */
  work<Payload = unknown>(queue: string, handler: Handler<Payload>, options: WorkerOptions = {}): Worker<Payload> {
    const worker = new Worker(this.#transport, queue, handler, options, () => this.#workers.delete(worker));
    this.#workers.add(worker);
    return worker;
  }

  /** Takes jobs without a worker. The caller then sends their heartbeats and results. */
  lease(
    queue: string,
    { raw, signal, ...request }: wire.LeaseRequest & RawOption & { signal?: AbortSignal },
  ): Promise<wire.Leased> {
    return this.#transport.send({
      method: "POST",
      path: path`queues/${queue}/leases`,
      body: encode(request),
      waitMs: request.wait ? LONGEST_WAIT_MS : 0,
      signal,
      decode: raw ? decodeRaw : undefined,
    });
  }

  async heartbeat(jobs: wire.Held[]): Promise<wire.Verdict[]> {
    const body = encode({ jobs: jobs.map(({ id, token }) => ({ id, token })) });
    return (await this.#transport.send<wire.Verdicts>({ method: "POST", path: "jobs/heartbeats", body })).results;
  }

  /** Completes, fails or releases a leased job. */
  report(result: wire.JobResult): Promise<wire.Verdict> {
    return this.#results.call("", result);
  }

  /** Each result is accepted or refused by itself. `next` leases more jobs in the same commit. */
  async reportMany(results: wire.JobResult[], { next }: Pick<wire.Results, "next"> = {}): Promise<wire.Verdicts> {
    return this.#transport.send({ method: "POST", path: "jobs/results", body: encode({ results, next }) });
  }

  /** All of these commands take effect, in order, or none. Returns the ids that each one made. */
  async atomic(commands: wire.AtomicCommand[], options?: CommandOptions): Promise<wire.Id[][]> {
    return (await this.#transport.post<wire.AtomicResults>("atomic", { commands }, options)).ids;
  }

  /** Deploys models and definitions: all of them, or none. */
  async apply(
    files: Source[],
    { dry_run, overwrite, idempotencyKey }: { dry_run?: boolean; overwrite?: boolean } & CommandOptions = {},
  ): Promise<wire.Applied> {
    const form = new FormData();
    for (const file of files) {
      const { name, content } = typeof file === "string" || file instanceof URL ? await load(file) : file;
      form.append("files", new Blob([content]), name);
    }
    const multipart = new Response(form);
    return this.#transport.command({
      method: "POST",
      path: "apply",
      query: { dry_run, overwrite },
      contentType: multipart.headers.get("content-type") as string,
      body: new Uint8Array(await multipart.arrayBuffer()),
      idempotencyKey,
    });
  }

  /** Resolves with the instance's id once it is on disk. */
  start(process: string, { idempotencyKey, ...instance }: StartOptions = {}): Promise<wire.Id> {
    if (idempotencyKey === undefined) return this.#starts.call(process, { process, ...instance });
    return this.startMany([{ process, ...instance }], { idempotencyKey }).then(([only]) => only as wire.Id);
  }

  /** Starts all of these instances, at most 10,000, or none. */
  async startMany(instances: wire.NewInstance[], options?: CommandOptions): Promise<wire.Id[]> {
    return (await this.#transport.post<wire.Ids>("instances", { instances }, options)).ids;
  }

  /** Waits for the instance to end, by default for 30s. Look at `state`: the instance goes on if the wait runs out. */
  async startAndWait(
    process: string,
    { idempotencyKey, ...start }: wire.Start & CommandOptions = {},
  ): Promise<wire.Started> {
    start.wait ??= "30s";
    return this.#transport.command({
      method: "POST",
      path: path`processes/${process}/instances`,
      body: encode(start),
      waitMs: LONGEST_WAIT_MS,
      idempotencyKey,
    });
  }

  async publish(message: wire.NewMessage, options?: CommandOptions): Promise<wire.PublishedMessage> {
    return (await this.publishMany([message], options))[0] as wire.PublishedMessage;
  }

  /** Publishes all of these messages, at most 10,000, or none. */
  async publishMany(messages: wire.NewMessage[], options?: CommandOptions): Promise<wire.PublishedMessage[]> {
    return (await this.#transport.post<wire.Published>("messages", { messages }, options)).results;
  }

  pause(what: Pausable, pause: wire.NewPause = {}): Promise<void> {
    return this.#transport.post(`${pathOf(what)}pause`, pause);
  }

  resume(what: Pausable, reason: wire.Reason = {}): Promise<void> {
    return this.#transport.post(`${pathOf(what)}resume`, reason);
  }

  /** Newest first. */
  audit(filter?: wire.AuditFilter): Promise<wire.Page<wire.AuditEntry>> {
    return this.#transport.get("audit", filter);
  }

  pauses(): Promise<wire.Page<wire.Pause>> {
    return this.#transport.get("pauses");
  }

  /** Every reason that the work with this id, business key or name is not moving. */
  why(what: string): Promise<wire.Why> {
    return this.#transport.get(path`why/${what}`);
  }

  /** What needs a person in any namespace, worst first. */
  doctor(): Promise<wire.Checkup> {
    return this.#transport.get("doctor");
  }

  /** Stops the workers gracefully, lets calls that are under way finish, and closes the connections. */
  close(): Promise<void> {
    this.#closed ??= this.#close();
    return this.#closed;
  }

  async #close(): Promise<void> {
    await Promise.all([...this.#workers].map((worker) => worker.stop()));
    await Promise.all([this.#enqueues.settled(), this.#starts.settled(), this.#results.settled()]);
    await this.#transport.close();
  }
}

function pathOf(what: Pausable): string {
  if (what === "everything") return "";
  if ("namespace" in what) return path`namespaces/${what.namespace}/`;
  if ("process" in what) return path`processes/${what.process}/`;
  if ("subscription" in what) return path`subscriptions/${what.subscription}/`;
  return "queue" in what ? path`queues/${what.queue}/` : path`schedules/${what.schedule}/`;
}

function enqueued({ ids, duplicates = [] }: wire.Ids): Enqueued[] {
  const repeated = new Set(duplicates);
  return ids.map((id, index) => ({ id, duplicate: repeated.has(index) }));
}

async function load(file: string | URL): Promise<{ name: string; content: Uint8Array }> {
  return { name: basename(file instanceof URL ? fileURLToPath(file) : file), content: await readFile(file) };
}
