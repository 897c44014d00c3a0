import { setTimeout as sleep } from "node:timers/promises";

/** Calls `attempt` until it stops throwing, for at most two minutes. */
export async function retry<T>(attempt: () => T | Promise<T>, everyMs = 20): Promise<T> {
  for (const end = Date.now() + 120_000; ; await sleep(everyMs)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

export async function until(condition: () => boolean | Promise<boolean>): Promise<void> {
  while (!(await condition())) await sleep(5);
}

export async function parallel(width: number, task: () => Promise<void>): Promise<void> {
  await Promise.all(Array.from({ length: width }, task));
}
