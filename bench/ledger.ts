// Makes the payloads, and checks that each was really worked on.
import assert from "node:assert/strict";
import type { Payload } from "./peers.ts";

const PAD = "x".repeat(165);
const ID_DIGITS = 7;

export class Ledger {
  made = 0;
  /** Distinct jobs that have reached the handler. */
  handled = 0;
  /** Jobs that reached it again. */
  repeats = 0;
  readonly #visits = new Uint8Array(10 ** ID_DIGITS);

  make(): Payload {
    return { id: String(this.made++).padStart(ID_DIGITS, "0"), steps: 0, pad: PAD };
  }

  handle = (job: Payload): void => {
    if (this.#visit(job) === 1) this.handled++;
    else this.repeats++;
  };

  step = (input: Payload): Payload => {
    this.#visit(input);
    return { ...input, steps: input.steps + 1 };
  };

  checkWorkflow(input: Payload, output: Payload): void {
    const done = output.id === input.id && output.steps === 3 && this.#visits[Number(input.id)] >= 3;
    if (!done) assert.fail(`workflow ${input.id} did not pass its three steps: ${JSON.stringify(output)}`);
  }

  #visit(job: Payload): number {
    const index = Number(job.id);
    if (job.pad !== PAD || !(index < this.made)) {
      // The peer would catch an exception in a handler, and try again.
      process.nextTick(() => assert.fail(`a payload was not sent like this: ${JSON.stringify(job)}`));
    }
    return ++this.#visits[index];
  }
}
