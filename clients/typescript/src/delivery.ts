// One attempt at a job, from its lease to its result.
import { inspect } from "node:util";
import { BpmnError, JobFailure } from "./errors.js";
import { encode } from "./json.js";
import type { JobResult, LeasedJob } from "./types.js";

/** The server keeps no more of an error's message. */
const MAX_MESSAGE_LENGTH = 16 << 10;

/** What a handler gets. */
export interface ActiveJob<Payload = unknown> extends Omit<LeasedJob, "payload"> {
  /** For a task of a process: an object with the variables that the task sees. */
  payload: Payload;
  /** The span that the job, or its instance, came from, as W3C Trace Context writes it. */
  traceparent?: string | null;
  /** Aborted when the job is no longer this worker's: its lease was lost, or `stop` ran out of time. */
  readonly signal: AbortSignal;
}

export type Outcome = Omit<JobResult, "id" | "token">;

export class Delivery<Payload = unknown> implements ActiveJob<Payload> {
  readonly id: LeasedJob["id"];
  readonly token: string;
  readonly payload: Payload;
  readonly attempt: number;
  readonly key: LeasedJob["key"];
  readonly task: LeasedJob["task"];
  readonly traceparent: ActiveJob["traceparent"];
  #controller: AbortController | undefined;

  constructor(job: LeasedJob & Pick<ActiveJob, "traceparent">) {
    this.id = job.id;
    this.token = job.token;
    this.payload = job.payload as Payload;
    this.attempt = job.attempt;
    this.key = job.key;
    this.task = job.task;
    this.traceparent = job.traceparent;
  }

  get signal(): AbortSignal {
    // Made on demand, because a controller costs more than all else that a job needs.
    this.#controller ??= new AbortController();
    return this.#controller.signal;
  }

  abort(reason: Error): void {
    this.#controller ??= new AbortController();
    this.#controller.abort(reason);
  }
}

/** The outcome for whatever a handler threw. */
export function outcomeOf(thrown: unknown): Outcome {
  if (thrown instanceof BpmnError) {
    return { bpmn_error: { code: thrown.code, message: clean(thrown.message), variables: thrown.variables } };
  }
  if (thrown instanceof JobFailure) {
    const { code, retry, backoff, target } = thrown;
    return { error: { code, message: describe(thrown), retry, backoff, target } };
  }
  if (thrown instanceof Error) {
    const code = "code" in thrown && typeof thrown.code === "string" ? thrown.code : thrown.name;
    return { error: { code, message: describe(thrown) } };
  }
  return { error: { message: clean(typeof thrown === "string" ? thrown : inspect(thrown)) } };
}

/** Leaves out an error's other fields: those of HTTP libraries often hold credentials. */
function describe(error: Error): string {
  const own = error instanceof JobFailure ? error.message : (error.stack ?? error.message);
  return clean(error.cause instanceof Error ? `${own}\nCaused by ${error.cause}` : own);
}

/** Half a surrogate pair is not text, and would get the whole result refused. */
function clean(message: string): string {
  return message.slice(0, MAX_MESSAGE_LENGTH).replace(/\p{Surrogate}/gu, "\uFFFD");
}

/** A result as JSON. No outcome means completed. An output that JSON cannot hold fails the attempt. */
export function encodeResult({ id, token }: Delivery, outcome: Outcome | undefined): string {
  if (outcome === undefined) return `{"id":"${id}","token":${JSON.stringify(token)}}`;
  try {
    return encode({ id, token, ...outcome });
  } catch (error) {
    return encode({ id, token, ...outcomeOf(error) });
  }
}
