import { createServer } from "node:http2";
import type { Context, WorkflowContext } from "@restatedev/restate-sdk";
import { request } from "undici";
import type { Payload, RunWorkflow, Step } from "../peers.ts";
import { retry } from "../wait.ts";

// The SDK reads this as it loads.
process.env.RESTATE_LOGGING = "ERROR";
const restate = await import("@restatedev/restate-sdk");

async function post<T>(url: string, value: unknown): Promise<T> {
  const headers = { "content-type": "application/json" };
  const { statusCode, body } = await request(url, { method: "POST", headers, body: JSON.stringify(value) });
  if (statusCode >= 300) throw new Error(await body.text());
  return (await body.json()) as T;
}

export async function openWorkflow(step: Step, peer: string): Promise<RunWorkflow> {
  const steps = restate.service({
    name: "steps",
    handlers: { step: async (_: Context, input: Payload) => step(input) },
  });
  const durable = (context: Context, input: Payload): Promise<Payload> =>
    peer === "restate-run" ? context.run("step", () => step(input)) : context.serviceClient(steps).step(input);
  const flow = restate.workflow({
    name: "flow",
    handlers: {
      run: async (context: WorkflowContext, input: Payload) =>
        durable(context, await durable(context, await durable(context, input))),
    },
  });
  const probe = restate.workflow({ name: "probe", handlers: { run: async () => true } });
  createServer(restate.createEndpointHandler({ services: [steps, flow, probe] })).listen(9080, "127.0.0.1");
  await retry(() => post("http://127.0.0.1:9070/deployments", { uri: "http://127.0.0.1:9080" }), 200);
  // Until every partition has a leader.
  for (let i = 0; i < 100; i++) await retry(() => post(`http://127.0.0.1:8080/probe/${i}/run`, null), 200);
  return (input) => post(`http://127.0.0.1:8080/flow/${input.id}/run`, input);
}
