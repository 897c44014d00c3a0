// The routes that look at things and manage them.
import { decodeRaw, encode } from "./json.js";
import { type CommandOptions, path, type Transport } from "./transport.js";
import type * as wire from "./types.js";

export interface RawOption {
  /** Gives each payload and output as a `RawJson` with the exact text that was sent. */
  raw?: boolean;
}

export abstract class Resource {
  constructor(protected readonly transport: Transport) {}
}

/** The repairs of a fault, which a faulted job, or an instance with one open fault, also stands for. */
abstract class Repairable extends Resource {
  protected abstract readonly plural: string;

  /** Runs the failed work again, with all its attempts. */
  retry(id: wire.Id, { idempotencyKey, ...retry }: wire.Retry & CommandOptions = {}): Promise<void> {
    return this.transport.post(path`${this.plural}/${id}/retry`, retry, { idempotencyKey });
  }

  /** Counts the failed work as completed. */
  skip(id: wire.Id, { idempotencyKey, ...skip }: wire.Skip & CommandOptions = {}): Promise<void> {
    return this.transport.post(path`${this.plural}/${id}/skip`, skip, { idempotencyKey });
  }

  /** Ends the failed step, and goes on from an earlier one. */
  back(id: wire.Id, { idempotencyKey, ...back }: wire.GoBack & CommandOptions): Promise<void> {
    return this.transport.post(path`${this.plural}/${id}/back`, back, { idempotencyKey });
  }
}

export class Jobs extends Repairable {
  protected readonly plural = "jobs";

  /** Newest first. Leaves out a payload or output of over 2 KiB. */
  list(filter?: wire.JobFilter): Promise<wire.Page<wire.Job>> {
    return this.transport.get("jobs", filter);
  }

  get(id: wire.Id, { raw }: RawOption = {}): Promise<wire.Job> {
    return this.transport.get(path`jobs/${id}`, undefined, raw ? decodeRaw : undefined);
  }

  /** Ends a delay or backoff. */
  runNow(id: wire.Id, options?: CommandOptions): Promise<void> {
    return this.transport.post(path`jobs/${id}/run-now`, {}, options);
  }

  /** Takes a job from its worker, with no attempt spent. */
  release(id: wire.Id, options?: CommandOptions): Promise<void> {
    return this.transport.post(path`jobs/${id}/release`, {}, options);
  }

  /** Aborting a task of a process cancels its instance. */
  abort(id: wire.Id, { idempotencyKey, ...reason }: wire.Reason & CommandOptions = {}): Promise<void> {
    return this.transport.post(path`jobs/${id}/abort`, reason, { idempotencyKey });
  }
}

export class Queues extends Resource {
  list(paging?: wire.Paging): Promise<wire.Page<wire.Queue>> {
    return this.transport.get("queues", paging);
  }

  get(name: string): Promise<wire.Queue> {
    return this.transport.get(path`queues/${name}`);
  }

  /** A setting that is left out goes back to its default. */
  define(name: string, definition: wire.QueueDefinition): Promise<wire.Queue> {
    return this.transport.command({ method: "PUT", path: path`queues/${name}`, body: encode(definition) });
  }

  /** Changes the settings that are named. Null gives one its default again. */
  set(name: string, changes: wire.QueueDefinition): Promise<wire.Queue> {
    return this.transport.command({ method: "PATCH", path: path`queues/${name}`, body: encode(changes) });
  }

  closeBreaker(name: string, reason: wire.Reason = {}): Promise<void> {
    return this.transport.post(path`queues/${name}/close-breaker`, reason);
  }

  /** Deletes the definition. The jobs stay, under the default settings. */
  delete(name: string): Promise<void> {
    return this.transport.command({ method: "DELETE", path: path`queues/${name}` });
  }
}

export class Processes extends Resource {
  list(paging?: wire.Paging): Promise<wire.Page<wire.Process>> {
    return this.transport.get("processes", paging);
  }

  get(id: string): Promise<wire.Process> {
    return this.transport.get(path`processes/${id}`);
  }

  versions(id: string, paging?: wire.Paging): Promise<wire.Page<wire.ProcessVersion>> {
    return this.transport.get(path`processes/${id}/versions`, paging);
  }

  /** The model; by default the newest version. */
  xml(id: string, version?: number): Promise<string> {
    return this.transport.get(path`processes/${id}/xml`, { version }, String);
  }
}

export class Instances extends Repairable {
  protected readonly plural = "instances";

  /** Newest first. */
  list(filter?: wire.InstanceFilter): Promise<wire.Page<wire.Instance>> {
    return this.transport.get("instances", filter);
  }

  get(id: wire.Id): Promise<wire.InstanceDetail> {
    return this.transport.get(path`instances/${id}`);
  }

  trace(id: wire.Id, paging?: wire.Paging): Promise<wire.Page<wire.TraceEntry>> {
    return this.transport.get(path`instances/${id}/trace`, paging);
  }

  cancel(id: wire.Id, { idempotencyKey, ...reason }: wire.Reason & CommandOptions = {}): Promise<void> {
    return this.transport.post(path`instances/${id}/cancel`, reason, { idempotencyKey });
  }

  suspend(id: wire.Id, reason: wire.Reason = {}): Promise<void> {
    return this.transport.post(path`instances/${id}/suspend`, reason);
  }

  resume(id: wire.Id): Promise<void> {
    return this.transport.post(path`instances/${id}/resume`, {});
  }

  async setVariables(id: wire.Id, variables: wire.Variables, { idempotencyKey }: CommandOptions = {}): Promise<void> {
    const body = encode({ variables });
    return this.transport.command({ method: "PATCH", path: path`instances/${id}/variables`, body, idempotencyKey });
  }
}

export class Faults extends Repairable {
  protected readonly plural = "faults";

  /** Newest first; by default the open ones. */
  list(filter?: wire.FaultFilter): Promise<wire.Page<wire.Fault>> {
    return this.transport.get("faults", filter);
  }

  /** Counts them by the fields in `by`; by default by code and signature. */
  groups(filter?: wire.FaultGrouping): Promise<wire.FaultGroups> {
    return this.transport.get("faults/groups", filter);
  }

  get(id: wire.Id): Promise<wire.Fault> {
    return this.transport.get(path`faults/${id}`);
  }

  abort(id: wire.Id, { idempotencyKey, ...reason }: wire.Reason & CommandOptions = {}): Promise<void> {
    return this.transport.post(path`faults/${id}/abort`, reason, { idempotencyKey });
  }
}

export class Namespaces extends Resource {
  list(): Promise<wire.Page<wire.Namespace>> {
    return this.transport.get("namespaces");
  }

  get(name: string): Promise<wire.Namespace> {
    return this.transport.get(path`namespaces/${name}`);
  }

  /** Does nothing if the namespace exists. */
  create(name: string): Promise<wire.Namespace> {
    return this.transport.command({ method: "PUT", path: path`namespaces/${name}` });
  }
}

export class Tokens extends Resource {
  list(): Promise<wire.Page<wire.Token>> {
    return this.transport.get("tokens");
  }

  /** Only this answer holds the secret. */
  create(name: string, grant: Omit<wire.NewToken, "name"> = {}): Promise<wire.Token> {
    return this.transport.post("tokens", { name, ...grant });
  }

  delete(name: string): Promise<void> {
    return this.transport.command({ method: "DELETE", path: path`tokens/${name}` });
  }
}

/** Walks through all pages: `everyItem((page) => client.jobs.list({ queue: "mail", ...page }))`. */
export async function* everyItem<T>(list: (page: { cursor?: string }) => Promise<wire.Page<T>>): AsyncGenerator<T> {
  let cursor: string | undefined;
  do {
    const page = await list({ cursor });
    yield* page.items;
    cursor = page.next ?? undefined;
  } while (cursor !== undefined);
}
