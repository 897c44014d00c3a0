import { Weirgate } from "weirgate";
import type { Payload, QueueClient, RunWorkflow, Step } from "../peers.ts";
import { WEIRGATE } from "../servers.ts";

export async function openQueue(): Promise<QueueClient> {
  const client = new Weirgate(WEIRGATE);
  return {
    add: (job) => client.enqueue("q", job),
    addBatch: (jobs) =>
      client.enqueueMany(
        "q",
        jobs.map((payload) => ({ payload })),
      ),
    work: (handler) => client.work<Payload>("q", async (job) => handler(job.payload)),
    async pending() {
      const { waiting, leased, faulted, aborted } = (await client.queues.get("q")).counts;
      return waiting + leased + faulted + aborted;
    },
    close: () => client.close(),
  };
}

export async function openWorkflow(step: Step): Promise<RunWorkflow> {
  const client = new Weirgate(WEIRGATE);
  await client.apply([new URL("three-steps.bpmn", import.meta.url)]);
  client.work<Payload>("step", async (job) => step(job.payload));
  return async (input) => {
    const { id, state, variables } = await client.startAndWait("three-steps", { variables: { ...input } });
    if (state !== "completed") throw new Error(`Instance ${id} is ${state}`);
    return variables as unknown as Payload;
  };
}
