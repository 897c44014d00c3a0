import { Client, Connection } from "@temporalio/client";
import { DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import type { Payload, RunWorkflow, Step } from "../peers.ts";
import { retry } from "../wait.ts";

const address = "127.0.0.1:7233";

export async function openWorkflow(step: Step): Promise<RunWorkflow> {
  Runtime.install({ logger: new DefaultLogger("ERROR"), shutdownSignals: [] });
  const connection = await retry(() => Connection.connect({ address }));
  await retry(() => connection.workflowService.describeNamespace({ namespace: "default" }));
  const worker = await Worker.create({
    connection: await NativeConnection.connect({ address }),
    taskQueue: "q",
    workflowsPath: `${import.meta.dirname}/temporal-workflow.ts`,
    activities: { step: async (input: Payload) => step(input) },
    maxCachedWorkflows: 1000,
    maxConcurrentWorkflowTaskExecutions: 200,
    maxConcurrentActivityTaskExecutions: 200,
    maxConcurrentWorkflowTaskPolls: 16,
    maxConcurrentActivityTaskPolls: 16,
  });
  worker.run();
  const client = new Client({ connection });
  return (input) => client.workflow.execute("flow", { taskQueue: "q", workflowId: input.id, args: [input] });
}
