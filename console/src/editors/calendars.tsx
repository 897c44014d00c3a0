// Schedules and blackouts, with the times that they would have.
import type { ReactNode } from "react";
import { useLive } from "../api/queries";
import type { Schema } from "../api/types";
import type { FieldProps } from "../ui/fields";
import { localTime } from "../ui/format";
import { optionsOf } from "../ui/layout";
import { Loaded } from "../ui/states";
import { type Editing, Editor, type Preview } from "./Editor";
import type { Layout } from "./layout";

type Schedule = Schema["ScheduleDefinition"];
type Blackout = Schema["BlackoutDefinition"];

export const OWN_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;
export const ZONE: FieldProps = {
  name: "zone",
  label: "Zone",
  placeholder: "UTC",
  suggestions: Intl.supportedValuesOf("timeZone"),
};
const PAYLOAD: FieldProps = { name: "action.payload", label: "Payload", kind: "json" };
const VARIABLES: FieldProps = { name: "action.variables", label: "Variables", kind: "json" };
const key = (label: string): FieldProps => ({ name: "action.key", label });
const target = (verb: string, label: string): FieldProps => ({ name: `action.${verb}`, label, required: true });

/** What schedules and subscriptions can both do. */
export const ACTIONS = {
  "Enqueue a job": [target("enqueue", "Queue"), key("Key"), PAYLOAD],
  "Start a process": [target("start", "Process"), key("Business key"), VARIABLES],
  "Send a message": [target("message", "Message"), key("Correlation key"), VARIABLES],
  "Publish an event": [target("publish", "Type"), key("Subject"), PAYLOAD],
  "Notify a channel": [target("notify", "Channel"), PAYLOAD],
};

const SCHEDULE: Layout = [
  ZONE,
  {
    label: "When",
    among: {
      "By a cron line": [{ name: "cron", label: "Cron", required: true, placeholder: "30 2 * * *" }],
      "At intervals": [{ name: "every", label: "Every", required: true, placeholder: "5m" }],
      "At given times": [{ name: "at", label: "At", kind: "list", required: true, placeholder: "2030-12-24 18:00" }],
      "After the server starts": [{ name: "after_start", label: "After", required: true, placeholder: "30s" }],
    },
  },
  {
    name: "missed",
    label: "Missed slots",
    options: [["", "Default: the latest runs"], ...optionsOf(["skip", "once", "all"])],
  },
  {
    name: "overlap",
    label: "While the last run goes on",
    options: [["", "Default"], ...optionsOf(["allow", "skip", "wait"])],
  },
  {
    label: "Action",
    among: {
      ...ACTIONS,
      "Recover faults": [
        target("recover", "Saved search"),
        { name: "action.rate", label: "Pace", placeholder: "100/1m" },
        { name: "action.batch", label: "Batch", kind: "number" },
        { name: "action.max", label: "At most", kind: "number", placeholder: "1000" },
      ],
    },
  },
];

function Times({ title, times }: { title: string; times: string[] }): ReactNode {
  return (
    <>
      <strong>{times.length > 0 ? `${title}, in ${OWN_ZONE} time` : "It has no time in the future."}</strong>
      <ul className="columns">
        {[...new Set(times)].slice(0, 4).map((time) => (
          <li key={time}>{time}</li>
        ))}
      </ul>
    </>
  );
}

const NextFirings: Preview<Schedule> = ({ define, values }) => {
  const enabled = !!(values.cron ?? values.every ?? values.at ?? values.after_start);
  // The times do not depend on the action, which may not be filled in yet.
  const timing = (): Schedule => ({ ...define(), action: { enqueue: "preview" } });
  const preview = useLive(["schedule-preview", values], (client) => client.post("/schedule-previews", {}, timing()), {
    every: false,
    keep: true,
    enabled,
  });
  if (!enabled) return <p className="muted">The next firings show here as you type.</p>;
  return <Loaded from={preview}>{({ times }) => <Times title="Next firings" times={times.map(localTime)} />}</Loaded>;
};

export function ScheduleEditor(editing: Editing<Schedule>): ReactNode {
  return (
    <Editor<Schedule>
      start={{ zone: OWN_ZONE }}
      {...editing}
      kind="schedule"
      layout={SCHEDULE}
      Preview={NextFirings}
      load={(client, name) => client.get("/schedules/{name}", { name })}
      save={(client, name, schedule) => client.send("put", "/schedules/{name}", { name }, schedule)}
    />
  );
}

const BLACKOUT: Layout = [
  ZONE,
  { name: "weekly.from", label: "Every week from", placeholder: "Sat 22:00" },
  { name: "weekly.to", label: "Every week to", placeholder: "Sun 02:00" },
  { name: "from", label: "Once from", placeholder: "2030-12-24 18:00" },
  { name: "to", label: "Once to", placeholder: "2030-12-27 06:00" },
  { name: "queues", label: "Queues", kind: "list", hint: "With none of these four, it covers everything." },
  ...["Processes", "Schedules", "Subscriptions"].map(
    (label): FieldProps => ({ name: label.toLowerCase(), label, kind: "list" }),
  ),
];

const PERIOD = new Intl.DateTimeFormat(undefined, {
  weekday: "short",
  day: "numeric",
  month: "short",
  year: "numeric",
  hour: "2-digit",
  minute: "2-digit",
});

const NextPeriods: Preview<Blackout> = ({ define, values }) => {
  const { weekly, from, to, periods } = define();
  const enabled = !!((weekly?.from && weekly.to) || (from && to) || periods?.length);
  const preview = useLive(["blackout-preview", values], (client) => client.post("/blackout-previews", {}, define()), {
    every: false,
    keep: true,
    enabled,
  });
  if (!enabled) return <p className="muted">The next periods show here as you type.</p>;
  return (
    <Loaded from={preview}>
      {(next) => (
        <Times
          title="Next periods"
          times={next.periods.map(({ from, to }) => PERIOD.formatRange(new Date(from), new Date(to)))}
        />
      )}
    </Loaded>
  );
};

export function BlackoutEditor(editing: Editing<Blackout>): ReactNode {
  return (
    <Editor<Blackout>
      start={{ zone: OWN_ZONE }}
      {...editing}
      kind="blackout"
      layout={BLACKOUT}
      Preview={NextPeriods}
      load={(client, name) => client.get("/blackouts/{name}", { name })}
      save={(client, name, blackout) => client.send("put", "/blackouts/{name}", { name }, blackout)}
    />
  );
}
