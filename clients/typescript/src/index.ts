export {
  type Enqueued,
  type EnqueueOptions,
  type Pausable,
  type Source,
  type StartOptions,
  Weirgate,
} from "./client.js";
export type { ActiveJob } from "./delivery.js";
export { BpmnError, JobFailure, type JobFailureOptions, WeirgateError } from "./errors.js";
export { RawJson } from "./json.js";
export { everyItem, type RawOption } from "./resources.js";
export type { ClientOptions, CommandOptions } from "./transport.js";
export type * from "./types.js";
export type { Handler, Worker, WorkerOptions } from "./worker.js";
