// Joins items into requests. Nothing waits for a timer: a batch is what gathered while the last one was under way.
import { WeirgateError } from "./errors.js";

const MAX_ITEMS = 1000;
const MAX_CHARACTERS = 4 << 20;

/** Refusals that change nothing, and that a single item can cause. */
const ITEM_STATUSES = [400, 404, 409, 413];

export interface Item {
  json: string;
}

export interface Destination<T extends Item> {
  /** How many requests may be under way. With one, items arrive in order. */
  width: number;
  /** When a batch that begins now stops trying. */
  deadline(): number;
  /** `list` is the items as a JSON array. */
  send(items: T[], list: string, deadline: number): Promise<void>;
  fail(items: T[], error: unknown): void;
  /** Called when no item is left. */
  idle(): void;
}

export class Batcher<T extends Item> {
  readonly #destination: Destination<T>;
  readonly #batches: { items: T[]; characters: number; deadline: number }[] = [];
  #senders = 0;
  #starting = false;

  constructor(destination: Destination<T>) {
    this.#destination = destination;
  }

  get busy(): boolean {
    return this.#senders > 0;
  }

  add(item: T): void {
    let batch = this.#batches.at(-1);
    if (!batch || batch.items.length === MAX_ITEMS || batch.characters + item.json.length > MAX_CHARACTERS) {
      batch = { items: [], characters: 0, deadline: this.#destination.deadline() };
      this.#batches.push(batch);
    }
    batch.items.push(item);
    batch.characters += item.json.length;
    if (!this.#starting && this.#senders < this.#destination.width) {
      this.#starting = true;
      this.#senders++;
      setImmediate(() => {
        this.#starting = false;
        this.#sendNext();
      });
    }
  }

  #sendNext = (): void => {
    const batch = this.#batches.shift();
    if (batch) {
      // Callers who were just answered get this turn of the event loop to add more.
      this.#send(batch.items, batch.deadline).then(() => setImmediate(this.#sendNext));
    } else if (--this.#senders === 0) {
      this.#destination.idle();
    }
  };

  async #send(items: T[], deadline: number): Promise<void> {
    try {
      await this.#destination.send(items, `[${items.map((item) => item.json).join()}]`, deadline);
    } catch (error) {
      if (items.length > 1 && error instanceof WeirgateError && ITEM_STATUSES.includes(error.status)) {
        const half = items.length >> 1;
        await this.#send(items.slice(0, half), deadline);
        await this.#send(items.slice(half), deadline);
      } else {
        this.#destination.fail(items, error);
      }
    }
  }
}
