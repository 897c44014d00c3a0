// HTTP requests over kept connections, sent again while that is safe and may help.
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import type { IncomingHttpHeaders } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { type Dispatcher, errors } from "undici";
import { WeirgateError } from "./errors.js";
import { decode, encode } from "./json.js";
import { type Way, Ways } from "./ways.js";

const MAX_REQUEST_BYTES = 32 << 20;
const ANSWER_TIMEOUT_MS = 30_000;

export interface ClientOptions {
  /** One node, or several of a cluster. The default is `WEIRGATE_URL`, with commas between them, or else `http://127.0.0.1:8080`. */
  url?: string | string[];
  /** Whether calls go straight to the namespace's owner once it is known to be in reach. The default is true. */
  direct?: boolean;
  /** The default is `WEIRGATE_TOKEN`. */
  token?: string;
  /** For `https`: the authorities to trust, or the server's own certificate, as PEM. The default is the file that `WEIRGATE_CA` names, or else Node's own. */
  ca?: string | Buffer;
  /** The default is `default`. */
  namespace?: string;
  /** How long a call keeps trying while the server is away or overloaded. The default is 30,000. */
  retryForMs?: number;
}

export interface CommandOptions {
  /** For an hour, the server answers a command with this key as it answered the first. The default is a new key. */
  idempotencyKey?: string;
}

export interface Request extends CommandOptions {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** Below `/api/v1/`. */
  path: string;
  query?: object;
  body?: string | Uint8Array;
  contentType?: string;
  /** How long the server may hold the request on purpose. */
  waitMs?: number;
  /** The `performance.now()` after which no new try begins. */
  deadline?: number;
  signal?: AbortSignal;
  decode?: (text: string) => unknown;
}

/** Builds a path in which each inserted value stays one segment. */
export function path(parts: TemplateStringsArray, ...segments: string[]): string {
  return String.raw(parts, ...segments.map(encodeURIComponent));
}

/** Doubles from 50 ms to 2 s, with jitter so that clients do not come back together. */
export function backoffMs(failures: number): number {
  return Math.min(50 * 2 ** failures, 2000) * (0.5 + Math.random() / 2);
}

/** A UUIDv7: keys that grow with time spare the server a look into its store. `randomUUID` pools its entropy. */
function newKey(): string {
  const time = Date.now().toString(16).padStart(12, "0");
  return `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID().slice(15)}`;
}

export class Transport {
  readonly #ways: Ways;
  readonly #namespace: string | undefined;
  readonly #headers: string[];
  readonly #retryForMs: number;
  #underWay = 0;
  #onIdle: (() => void) | undefined;

  constructor(options: ClientOptions) {
    const address = options.url ?? (process.env.WEIRGATE_URL || "http://127.0.0.1:8080");
    const token = (options.token ?? process.env.WEIRGATE_TOKEN)?.trim();
    const ca = options.ca ?? (process.env.WEIRGATE_CA ? readFileSync(process.env.WEIRGATE_CA) : undefined);
    this.#ways = new Ways(address, options.direct ?? true, ca);
    this.#namespace = options.namespace;
    this.#headers = token ? ["authorization", `Bearer ${token}`] : [];
    this.#retryForMs = options.retryForMs ?? 30_000;
  }

  /** When a call that begins now stops trying. */
  deadline(): number {
    return performance.now() + this.#retryForMs;
  }

  get<T>(path: string, query?: object, decode?: Request["decode"]): Promise<T> {
    return this.send({ method: "GET", path, query, decode });
  }

  /** Sends a change under an idempotency key, so that it takes effect once however often it is sent. */
  command<T>(request: Request): Promise<T> {
    request.idempotencyKey ??= newKey();
    return this.send(request);
  }

  async post<T>(path: string, body: unknown, options?: CommandOptions): Promise<T> {
    return this.command({ method: "POST", path, body: encode(body), idempotencyKey: options?.idempotencyKey });
  }

  async send<T>(request: Request): Promise<T> {
    const options = this.#prepare(request);
    this.#underWay++;
    try {
      const text = await this.#persist(request, options);
      return (text === "" ? undefined : (request.decode ?? decode)(text)) as T;
    } finally {
      if (--this.#underWay === 0) this.#onIdle?.();
    }
  }

  /** Waits for the calls that are under way, their further tries included. */
  async close(): Promise<void> {
    if (this.#underWay > 0) {
      await new Promise<void>((resolve) => {
        this.#onIdle = resolve;
      });
    }
    await this.#ways.close();
  }

  async #persist(request: Request, options: Dispatcher.DispatchOptions): Promise<string> {
    const deadline = request.deadline ?? this.deadline();
    let doubt: WeirgateError | undefined;
    for (let failures = 0; ; failures++) {
      const way = this.#ways.pick();
      try {
        return await new Promise<string>((resolve, reject) => {
          request.signal?.throwIfAborted();
          const exchange = new Exchange(this.#ways, way, request, resolve, reject);
          way.pool.dispatch({ ...options, path: way.prefix + options.path }, exchange);
        });
      } catch (error) {
        if (!(error instanceof WeirgateError)) throw error;
        if (error.status === 401 && this.#ways.shun(way)) continue;
        if (["UNREACHABLE", "UNAVAILABLE", "OUTCOME_UNKNOWN"].includes(error.code)) this.#ways.failed(way);
        if (error.code === "OUTCOME_UNKNOWN") doubt = error;
        else if (!error.retryable) throw error;
        const left = deadline - performance.now();
        // "Nothing changed" is only true if it holds for every try.
        if (left <= 0) throw doubt ?? error;
        await sleep(Math.min(backoffMs(failures), left), undefined, { signal: request.signal });
      }
    }
  }

  #prepare(request: Request): Dispatcher.DispatchOptions {
    const body = typeof request.body === "string" ? Buffer.from(request.body) : request.body;
    // The server may hang up on such a request, which would look like a lost answer.
    if (body && body.length > MAX_REQUEST_BYTES) {
      const detail = `the request has ${body.length} bytes, and the most is 32 MiB; send less at once`;
      throw new WeirgateError({ code: "TOO_LARGE", status: 413, detail, retryable: false });
    }
    const headers = [...this.#headers];
    if (body) headers.push("content-type", request.contentType ?? "application/json");
    if (request.idempotencyKey !== undefined) headers.push("idempotency-key", request.idempotencyKey);
    return {
      method: request.method,
      path: `/api/v1/${request.path}${this.#search(request.query)}`,
      headers,
      body,
      headersTimeout: ANSWER_TIMEOUT_MS + (request.waitMs ?? 0),
    };
  }

  #search(query: object | undefined): string {
    if (query === undefined && this.#namespace === undefined) return "";
    const search = new URLSearchParams();
    for (const [name, value] of Object.entries({ namespace: this.#namespace, ...query })) {
      if (value !== undefined && value !== null) search.set(name, value);
    }
    return search.size > 0 ? `?${search}` : "";
  }
}

/** One try. It uses undici's handler interface, which makes no stream for the answer. */
class Exchange implements Dispatcher.DispatchHandler {
  readonly #chunks: Buffer[] = [];
  #status = 0;
  #sent = false;
  #abort: (() => void) | undefined;

  constructor(
    private readonly ways: Ways,
    private readonly way: Way,
    private readonly request: Request,
    private readonly resolve: (text: string) => void,
    private readonly reject: (error: unknown) => void,
  ) {
    way.underWay++;
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.#sent = true;
    const { signal } = this.request;
    if (!signal) return;
    this.#abort = () => controller.abort(signal.reason);
    if (signal.aborted) this.#abort();
    else signal.addEventListener("abort", this.#abort);
  }

  onResponseStart(_: Dispatcher.DispatchController, status: number, headers: IncomingHttpHeaders): void {
    this.#status = status;
    this.way.wasHeard = true;
    const owner = headers["weirgate-owner"];
    if (typeof owner === "string") this.ways.learn(owner, this.way);
  }

  onResponseData(_: Dispatcher.DispatchController, chunk: Buffer): void {
    this.#chunks.push(chunk);
  }

  onResponseEnd(): void {
    this.#end();
    const text = Buffer.concat(this.#chunks).toString();
    if (this.#status < 300) this.resolve(text);
    else this.reject(this.#refusal(text));
  }

  onResponseError(_: Dispatcher.DispatchController, cause: Error & { code?: string }): void {
    this.#end();
    const { signal } = this.request;
    if (signal?.aborted) {
      this.reject(signal.reason);
    } else if (cause instanceof errors.InvalidArgumentError) {
      this.reject(cause);
    } else if (cause instanceof errors.ClientClosedError || cause instanceof errors.ClientDestroyedError) {
      this.reject(new Error("The client is closed", { cause }));
    } else {
      this.reject(this.#noAnswer(cause.message || `${cause.code}`, cause));
    }
  }

  #end(): void {
    this.way.underWay--;
    if (this.#abort) this.request.signal?.removeEventListener("abort", this.#abort);
  }

  #refusal(text: string): WeirgateError {
    try {
      const problem = JSON.parse(text);
      if (typeof problem.code === "string" && typeof problem.retryable === "boolean") return new WeirgateError(problem);
    } catch {
      // Not the server's own answer, but a proxy's.
    }
    const status = this.#status;
    if (status === 429 || (status >= 502 && status <= 504)) return this.#noAnswer(`HTTP ${status}`);
    const detail = `${this.way.origin} answered HTTP ${status}, but not as Weirgate does: ${JSON.stringify(text.slice(0, 200))}`;
    return new WeirgateError({ code: "UNEXPECTED_ANSWER", status, detail, retryable: false });
  }

  #noAnswer(reason: string, cause?: Error): WeirgateError {
    const retryable = !this.#sent || this.request.method === "GET";
    const code = retryable ? "UNREACHABLE" : "OUTCOME_UNKNOWN";
    const meaning = retryable ? "is the server running there?" : "the request may have taken effect";
    const detail = `no answer from ${this.way.origin} (${reason}); ${meaning}`;
    return new WeirgateError({ code, status: this.#status, detail, retryable }, { cause });
  }
}
