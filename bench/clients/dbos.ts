import { DBOS } from "@dbos-inc/dbos-sdk";
import type { Payload, RunWorkflow, Step } from "../peers.ts";
import { POSTGRES_URL } from "../servers.ts";

export async function openWorkflow(step: Step): Promise<RunWorkflow> {
  const durable: RunWorkflow = (input) => DBOS.runStep(async () => step(input), { name: "step" });
  const flow = DBOS.registerWorkflow(async (input: Payload) => durable(await durable(await durable(input))), {
    name: "flow",
  });
  DBOS.setConfig({
    name: "bench",
    systemDatabaseUrl: POSTGRES_URL,
    systemDatabasePoolSize: 20,
    enableOTLP: false,
    logLevel: "error",
  });
  await DBOS.launch();
  return flow;
}
