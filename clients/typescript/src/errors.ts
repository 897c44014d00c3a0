import type { Duration, FileProblem, Problem, Variables } from "./types.js";

/** A refusal by the server, or a failure to reach it. */
export class WeirgateError extends Error {
  override readonly name = "WeirgateError";
  /** Stable, such as `NOT_FOUND`. After `OUTCOME_UNKNOWN` the command may have taken effect. */
  readonly code: string;
  /** The HTTP status; 0 when no answer came. */
  readonly status: number;
  /** Nothing was changed, and the same call may succeed later. */
  readonly retryable: boolean;
  /** For files: every problem with its place. */
  readonly problems: FileProblem[];

  constructor(problem: Omit<Problem, "title">, options?: ErrorOptions) {
    const problems = problem.problems ?? [];
    const places = problems.map(({ file, line, column, message }) => `${file}:${line}:${column}: ${message}`);
    super([`${problem.code}: ${problem.detail}`, ...places].join("\n"), options);
    this.code = problem.code;
    this.status = problem.status;
    this.retryable = problem.retryable;
    this.problems = problems;
  }
}

export interface JobFailureOptions extends ErrorOptions {
  /** What faults are grouped and filtered by, such as `SMTP_TIMEOUT`. */
  code?: string;
  /** False makes the job faulted at once. */
  retry?: boolean;
  /** The wait before the next attempt, in place of the queue's backoff. */
  backoff?: Duration;
  /** The host that the handler was calling, by which faults can be grouped. */
  target?: string;
}

/** Thrown by a handler to fail the attempt and say what comes next. Any other error fails it too. */
export class JobFailure extends Error {
  override readonly name = "JobFailure";
  readonly code?: string;
  readonly retry?: boolean;
  readonly backoff?: Duration;
  readonly target?: string;

  constructor(message: string, options: JobFailureOptions = {}) {
    super(message, options);
    this.code = options.code;
    this.retry = options.retry;
    this.backoff = options.backoff;
    this.target = options.target;
  }
}

/** Thrown by a handler for an error boundary event to catch. Uncaught, it makes the job faulted. */
export class BpmnError extends Error {
  override readonly name = "BpmnError";

  constructor(
    readonly code: string,
    message = "",
    readonly variables?: Variables,
  ) {
    super(message);
  }
}
