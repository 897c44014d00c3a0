import { Batcher, type Item } from "./batcher.js";
import { encode } from "./json.js";
import type { Transport } from "./transport.js";

interface Call<T> extends Item {
  resolve(answer: T): void;
  reject(error: unknown): void;
}

/** Sends the JSON array `list`, and returns one answer for each of its items. */
type Send<T> = (target: string, list: string, deadline: number) => Promise<T[]>;

/** Turns concurrent calls for the same target, such as a queue, into batches that keep their order. */
export class Coalescer<T> {
  readonly #batchers = new Map<string, Batcher<Call<T>>>();
  readonly #transport: Transport;
  readonly #send: Send<T>;
  readonly #onIdle: (() => void)[] = [];

  constructor(transport: Transport, send: Send<T>) {
    this.#transport = transport;
    this.#send = send;
  }

  call(target: string, item: unknown): Promise<T> {
    return new Promise((resolve, reject) => {
      const json = encode(item);
      (this.#batchers.get(target) ?? this.#open(target)).add({ json, resolve, reject });
    });
  }

  /** Resolves once every call has its answer. */
  async settled(): Promise<void> {
    if (this.#batchers.size > 0) await new Promise<void>((resolve) => this.#onIdle.push(resolve));
  }

  #open(target: string): Batcher<Call<T>> {
    const batcher = new Batcher<Call<T>>({
      width: 1,
      deadline: () => this.#transport.deadline(),
      send: async (calls, list, deadline) => {
        const answers = await this.#send(target, list, deadline);
        for (const [index, call] of calls.entries()) call.resolve(answers[index] as T);
      },
      fail: (calls, error) => {
        for (const call of calls) call.reject(error);
      },
      idle: () => {
        this.#batchers.delete(target);
        if (this.#batchers.size === 0) for (const resolve of this.#onIdle.splice(0)) resolve();
      },
    });
    this.#batchers.set(target, batcher);
    return batcher;
  }
}
