import type { ReactNode } from "react";
import type { Schema } from "../api/types";
import { optionsOf } from "../ui/layout";
import { changed, type Editing, Editor } from "./Editor";
import type { Layout } from "./layout";

type Queue = Schema["QueueDefinition"];
type Process = Schema["ProcessDefinition"];

const QUEUE: Layout = [
  {
    name: "capacity",
    label: "Capacity",
    kind: "number",
    placeholder: "No limit",
    hint: "Leased at once, over all workers.",
  },
  { name: "rate", label: "Rate", placeholder: "No limit", hint: "Such as 100/1m." },
  {
    name: "max_depth",
    label: "Most waiting",
    kind: "number",
    placeholder: "No limit",
    hint: "Above it, producers are refused.",
  },
  { name: "attempts", label: "Attempts", kind: "number", hint: "Then the job is faulted." },
  { name: "backoff", label: "Backoff", hint: "The first wait; it doubles." },
  { name: "lease", label: "Lease" },
  { name: "deadline", label: "Longest attempt" },
  { name: "retention", label: "Retention" },
  { name: "order", label: "Order", options: optionsOf(["none", "key", "strict"]) },
  {
    name: "on_fault",
    label: "Jobs behind a fault",
    options: [
      ["block", "Wait"],
      ["set_aside", "Go on"],
    ],
  },
  {
    label: "Breaker",
    among: {
      None: [],
      "Stop while jobs fail": [
        { name: "breaker.failures", label: "After failures", kind: "number", required: true, placeholder: "3" },
        { name: "breaker.within", label: "Within", required: true, placeholder: "2m" },
        { name: "breaker.probe", label: "Probe every", required: true, placeholder: "30s" },
      ],
    },
  },
];

export function QueueEditor(editing: Editing<Queue>): ReactNode {
  return (
    <Editor<Queue>
      {...editing}
      kind="queue"
      layout={QUEUE}
      load={(client, queue) => client.get("/queues/{queue}", { queue })}
      save={(client, queue, after, before) =>
        client.send("patch", "/queues/{queue}", { queue }, changed(after, before))
      }
    />
  );
}

const PROCESS: Layout = [
  { name: "retention", label: "Retention", hint: "How long an instance is kept after its end." },
  {
    name: "trace",
    label: "Trace",
    options: [
      ["steps", "Steps"],
      ["variables", "Steps and variables"],
    ],
  },
  { name: "index", label: "Searchable variables", kind: "list", placeholder: "customerId, order.region" },
];

export function ProcessEditor(editing: Editing<Process>): ReactNode {
  return (
    <Editor<Process>
      {...editing}
      kind="process"
      layout={PROCESS}
      load={(client, process) => client.get("/processes/{process}", { process })}
      save={(client, process, after, before) =>
        client.send("patch", "/processes/{process}", { process }, changed(after, before))
      }
    />
  );
}
