// Policies, alerts, channels and saved searches.
import type { ReactNode } from "react";
import { useAll } from "../api/queries";
import type { Schema } from "../api/types";
import { inWords } from "../ui/Filters";
import type { FieldProps } from "../ui/fields";
import { words } from "../ui/format";
import { optionsOf } from "../ui/layout";
import { ZONE } from "./calendars";
import { type Editing, Editor } from "./Editor";
import type { Layout } from "./layout";

type Policy = Schema["PolicyDefinition"];
type Alert = Schema["AlertDefinition"];
type Channel = Schema["ChannelDefinition"];
type Search = Schema["SearchDefinition"];

/** `then` is a word or a table, so the editor has it as two fields. */
type FlatPolicy = Omit<Policy, "then"> & { outcome?: Exclude<Policy["then"], object>; move?: string };

const POLICY: Layout = [
  { name: "queues", label: "Queues", kind: "list", placeholder: "All" },
  { name: "process", label: "Process", placeholder: "All" },
  { name: "element", label: "Element", placeholder: "All" },
  {
    name: "when",
    label: "When",
    kind: "code",
    placeholder: 'error.code = "TIMEOUT"',
    hint: "FEEL. Without it, every failure.",
  },
  { name: "attempts", label: "Attempts", kind: "number", placeholder: "As the queue has it" },
  { name: "backoff", label: "Backoff", placeholder: "As the queue has it" },
  {
    label: "With no attempt left",
    among: {
      "Settle it here": [
        {
          name: "outcome",
          label: "How",
          options: [["", "Hold as a fault"], ...optionsOf(["abort", "skip", "rethrow"])],
        },
      ],
      "Move the job": [{ name: "move", label: "To queue", required: true }],
    },
  },
];

function flat({ then: last, ...rest }: Policy): FlatPolicy {
  return typeof last === "object"
    ? { ...rest, move: last?.move }
    : { ...rest, outcome: last === "hold" ? undefined : last };
}

export function PolicyEditor(editing: Editing<FlatPolicy>): ReactNode {
  return (
    <Editor<FlatPolicy>
      {...editing}
      kind="policy"
      layout={POLICY}
      load={async (client, name) => ({ settings: flat((await client.get("/policies/{name}", { name })).settings) })}
      save={(client, name, { outcome, move, ...rest }) =>
        // biome-ignore lint/suspicious/noThenProperty: it is the API's name
        client.send("put", "/policies/{name}", { name }, { ...rest, then: move ? { move } : outcome })
      }
    />
  );
}

const FAULT_FIELDS = ["code", "queue", "process", "element", "search"];
const ofFaults = (name: string): FieldProps => ({ name: `faults.${name}`, label: words(name), placeholder: "Any" });
const QUEUES: FieldProps = { name: "queues", label: "Queues", kind: "list", placeholder: "All" };
const SUBSCRIPTIONS: FieldProps = { name: "subscriptions", label: "Subscriptions", kind: "list", placeholder: "All" };

/** `faults` and `doctor` say what is watched even when they are empty, which fields cannot. */
type FlatAlert = Alert & { least?: Schema["Severity"] };

const alertLayout = (channels: string[]): Layout => [
  {
    label: "Watch",
    among: {
      Faults: [
        { name: "count", label: "At so many", kind: "number", required: true },
        { name: "within", label: "Raised within", placeholder: "Any time" },
        ...FAULT_FIELDS.map(ofFaults),
      ],
      "Age of waiting jobs": [{ name: "age", label: "Ready for", required: true, placeholder: "5m" }, QUEUES],
      "Depth of queues": [{ name: "depth", label: "Waiting jobs", kind: "number", required: true }, QUEUES],
      "Lag in time": [{ name: "lag", label: "Behind by", required: true, placeholder: "1m" }, SUBSCRIPTIONS],
      "Lag in events": [{ name: "behind", label: "Events behind", kind: "number", required: true }, SUBSCRIPTIONS],
      "The doctor's findings": [
        {
          name: "least",
          label: "At least",
          required: true,
          options: [["", "Choose…"], ...optionsOf(["notice", "warning", "critical"])],
        },
        { name: "doctor.code", label: "Code", placeholder: "Any" },
      ],
    },
  },
  { name: "notify", label: "Notify channels", kind: "list", suggestions: channels },
  { name: "clear_after", label: "Ends when clear for", placeholder: "10s" },
  {
    label: "Check",
    among: {
      "All the time": [],
      "At intervals": [{ name: "every", label: "Every", required: true, placeholder: "5m" }],
      "By a cron line": [{ name: "cron", label: "Cron", required: true, placeholder: "0 8 * * *" }, ZONE],
    },
  },
];

function flatAlert(alert: Alert): FlatAlert {
  const least = alert.doctor ? (alert.doctor.severity ?? (alert.doctor.code ? "notice" : "warning")) : undefined;
  return { ...alert, least, count: alert.faults ? (alert.count ?? 1) : undefined };
}

function wholeAlert({ least, doctor, faults, ...rest }: FlatAlert): Alert {
  return { ...rest, faults: rest.count ? (faults ?? {}) : undefined, doctor: least && { ...doctor, severity: least } };
}

function OtherFilters({ stored: { faults } }: { stored: FlatAlert }): ReactNode {
  const others = inWords(
    Object.fromEntries(
      Object.entries(faults ?? {}).filter(([name, value]) => value === "" || !FAULT_FIELDS.includes(name)),
    ),
  );
  return others && <p className="quote">Only faults with {others} count.</p>;
}

export function AlertEditor({ start, ...editing }: Editing<FlatAlert>): ReactNode {
  const channels = useAll("/channels", {}, { every: false }).data ?? [];
  return (
    <Editor<FlatAlert>
      {...editing}
      start={{ count: 1, ...start }}
      kind="alert"
      Aside={OtherFilters}
      layout={alertLayout(channels.map(({ name }) => name))}
      load={async (client, name) => ({ settings: flatAlert((await client.get("/alerts/{name}", { name })).settings) })}
      save={(client, name, alert) => client.send("put", "/alerts/{name}", { name }, wholeAlert(alert))}
    />
  );
}

const CHANNEL: Layout = [
  {
    label: "Deliver by",
    among: {
      Webhook: [{ name: "webhook", label: "URL", required: true, placeholder: "https://example.org/page" }],
      Mail: [{ name: "email", label: "Addresses", kind: "list", required: true, placeholder: "on-call@example.org" }],
    },
  },
];

export function ChannelEditor(editing: Editing<Channel>): ReactNode {
  return (
    <Editor<Channel>
      {...editing}
      kind="channel"
      layout={CHANNEL}
      load={(client, name) => client.get("/channels/{name}", { name })}
      save={(client, name, channel) => client.send("put", "/channels/{name}", { name }, channel)}
    />
  );
}

/** The filter is the one in view, so there is only a name to give. */
export function SearchEditor(editing: Editing<Search>): ReactNode {
  return (
    <Editor<Search>
      {...editing}
      kind="search"
      layout={[]}
      load={(client, name) => client.get("/searches/{name}", { name })}
      save={(client, name, search) => client.send("put", "/searches/{name}", { name }, search)}
    />
  );
}
