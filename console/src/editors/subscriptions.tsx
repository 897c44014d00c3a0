import type { ReactNode } from "react";
import type { Client } from "../api/client";
import { useLive } from "../api/queries";
import type { Schema } from "../api/types";
import { count, counted } from "../ui/format";
import { Loaded } from "../ui/states";
import { Time } from "../ui/Time";
import { ACTIONS } from "./calendars";
import { type Editing, Editor, type Preview } from "./Editor";
import type { Layout } from "./layout";

type Subscription = Schema["SubscriptionDefinition"];

/** Criteria are tried on so many of the newest events. */
const TRIED_EVENTS = 10_000;

const SUBSCRIPTION: Layout = [
  {
    label: "Follow",
    among: {
      "Changes of records": [
        { name: "records", label: "Class", required: true },
        { name: "on", label: "On", kind: "list", placeholder: "create, update, delete" },
      ],
      Events: [{ name: "events", label: "Type", required: true, placeholder: "order.*" }],
    },
  },
  {
    name: "when",
    label: "Criteria",
    kind: "code",
    placeholder: 'after.priority = "high"',
    hint: "FEEL. Without it, every event.",
  },
  {
    label: "Action",
    among: {
      ...ACTIONS,
      "Send a message": [
        ...ACTIONS["Send a message"],
        { name: "action.ttl", label: "Wait for an instance", placeholder: "Not at all" },
      ],
      "Notify a channel": [
        ...ACTIONS["Notify a channel"],
        { name: "action.subject", label: "Subject", placeholder: "{{ after.title }}" },
        { name: "action.body", label: "Text", kind: "code" },
        { name: "action.to", label: "Other recipients", kind: "json" },
      ],
      "Patch the record": [
        { name: "action.patch", label: "Patch", kind: "json", required: true },
        { name: "action.linked", label: "Of records linked by" },
      ],
    },
  },
  { name: "rate", label: "Rate", placeholder: "No limit" },
  { name: "batch", label: "Batch", kind: "number" },
  { name: "interval", label: "Interval of batches" },
  { name: "every", label: "As a reminder, every" },
];

const PastMatches: Preview<Subscription> = ({ define, values }) => {
  const enabled = !!(values.records ?? values.events);
  const tryOut = async (client: Client): Promise<Schema["Trial"]> => {
    const { records, events, on, when } = define();
    const { to } = await client.post("/trials", {}, { records, events, from: "now" });
    return client.post(
      "/trials",
      {},
      { records, events, on, when, from: `${Math.max(0, to - TRIED_EVENTS)}`, examples: 3 },
    );
  };
  const trial = useLive(["trial", values], tryOut, { every: false, keep: true, enabled });
  if (!enabled) return <p className="muted">The criteria are tried on past events as you type.</p>;
  return (
    <Loaded from={trial}>
      {({ from, reached, matches, failures, examples }) => (
        <>
          <strong>{`${counted(matches, "match", "matches")} among ${counted(reached - from, "recent event")}`}</strong>
          {failures > 0 && <p className="warning">It fails on {count(failures)}.</p>}
          <ul>
            {examples.map(({ position, at, type, subject, error }) => (
              <li key={position} className="line">
                <code>{type}</code> {subject} <span className="muted">{error ?? <Time at={at} />}</span>
              </li>
            ))}
          </ul>
        </>
      )}
    </Loaded>
  );
};

export function SubscriptionEditor(editing: Editing<Subscription>): ReactNode {
  return (
    <Editor<Subscription>
      {...editing}
      kind="subscription"
      layout={SUBSCRIPTION}
      Preview={PastMatches}
      load={(client, name) => client.get("/subscriptions/{name}", { name })}
      save={(client, name, subscription) => client.send("put", "/subscriptions/{name}", { name }, subscription)}
    />
  );
}
