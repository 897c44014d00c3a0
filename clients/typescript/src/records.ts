// The routes of records and of the log.
import { encode } from "./json.js";
import { Resource } from "./resources.js";
import { type CommandOptions, path } from "./transport.js";
import type * as wire from "./types.js";

type Change = wire.RecordFields & CommandOptions;

export class Records extends Resource {
  list(kind: string, paging?: wire.Paging): Promise<wire.Page<wire.StoredRecord>> {
    return this.transport.get(path`records/${kind}`, paging);
  }

  get(kind: string, id: string): Promise<wire.StoredRecord> {
    return this.transport.get(path`records/${kind}/${id}`);
  }

  /** Newest first. */
  history(kind: string, id: string, paging?: wire.Paging): Promise<wire.Page<wire.RecordEvent>> {
    return this.transport.get(path`records/${kind}/${id}/history`, paging);
  }

  /** Creates the record, or replaces all its fields. */
  put(kind: string, id: string, change: Change): Promise<wire.Written> {
    return this.#change("PUT", kind, id, change);
  }

  /** `fields` is a JSON merge patch: null removes a field. */
  patch(kind: string, id: string, change: Change): Promise<wire.Written> {
    return this.#change("PATCH", kind, id, change);
  }

  delete(
    kind: string,
    id: string,
    { idempotencyKey, ...query }: { version?: number } & CommandOptions = {},
  ): Promise<wire.Written> {
    return this.transport.command({ method: "DELETE", path: path`records/${kind}/${id}`, query, idempotencyKey });
  }

  /** All take effect, in this order, or none. */
  async writeMany(writes: wire.RecordWrite[], options?: CommandOptions): Promise<wire.Written[]> {
    return (await this.transport.post<{ results: wire.Written[] }>("records", { writes }, options)).results;
  }

  #change(
    method: "PUT" | "PATCH",
    kind: string,
    id: string,
    { idempotencyKey, ...change }: Change,
  ): Promise<wire.Written> {
    return this.transport.command({ method, path: path`records/${kind}/${id}`, body: encode(change), idempotencyKey });
  }
}

export class Events extends Resource {
  /** Oldest first. */
  list(filter?: wire.EventFilter): Promise<wire.Page<wire.CloudEvent>> {
    return this.transport.get("events", filter);
  }

  /** One whose source and id are in the log already is not appended again. */
  async publish(...events: wire.CloudEvent[]): Promise<wire.Appended[]> {
    const request = { path: "events", contentType: "application/cloudevents-batch+json", body: encode(events) };
    return (await this.transport.command<{ results: wire.Appended[] }>({ method: "POST", ...request })).results;
  }
}
