import { proxyActivities } from "@temporalio/workflow";
import type { RunWorkflow } from "../peers.ts";

const { step } = proxyActivities<{ step: RunWorkflow }>({ startToCloseTimeout: "1 minute" });

export const flow: RunWorkflow = async (input) => step(await step(await step(input)));
