// The trace, as one row for each step, with a bar for the time that it took.
import type { ReactNode } from "react";
import type { Schema } from "../../api/types";
import { Thing } from "../../app/location";
import { ExactTime, length, words } from "../../ui/format";
import { Badge } from "../../ui/layout";
import { type Column, Table } from "../../ui/Table";

type Entry = Schema["TraceEntry"];

interface Span {
  element: string;
  entries: Entry[];
  from: number;
  to: number;
  state: string;
}

interface TimelineProps {
  instance: Schema["InstanceDetail"];
  trace: Entry[];
  /** The one element to show. */
  only?: string;
  nameOf: (element: string) => string;
}

const ORDINARY = ["started", "completed", "interrupted"];

function spansOf(instance: Schema["InstanceDetail"], trace: Entry[], now: number): Span[] {
  const active = new Map(instance.steps.map((step) => [step.id, step.fault ? "faulted" : "active"]));
  const byStep = Map.groupBy(trace, (entry) =>
    entry.element === instance.process ? entry : `${entry.step} ${entry.element}`,
  );
  return [...byStep.values()].map((entries) => {
    const [first, last] = [entries[0], entries.at(-1)] as [Entry, Entry];
    const state =
      ["completed", "interrupted"].includes(last.event) || first.element === instance.process
        ? undefined
        : active.get(first.step);
    return {
      element: first.element,
      entries,
      from: Date.parse(first.at),
      to: state ? now : Date.parse(last.at),
      state: state ?? last.event,
    };
  });
}

function Notes({ entries }: { entries: Entry[] }): ReactNode {
  return entries.map(({ at, event, related, changes = [] }, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: a trace only grows at its end
    <small key={index} className="note">
      {event === "started" && related && (
        <Thing kind="job" name={related}>
          job {related}
        </Thing>
      )}
      {!ORDINARY.includes(event) && (related || entries.length > 1) && (
        <ExactTime at={at}>
          {related ? (
            <Thing kind="fault" name={related}>
              {words(event)}
            </Thing>
          ) : (
            words(event)
          )}
        </ExactTime>
      )}
      {changes.map(({ name, value }) => (
        <code key={name} className="line">{`${name} = ${value}`}</code>
      ))}
    </small>
  ));
}

export function Timeline({ instance, trace, only, nameOf }: TimelineProps): ReactNode {
  const [start, end] = [Date.parse(instance.started), instance.ended ? Date.parse(instance.ended) : Date.now()];
  const percent = (ms: number): string => `${(100 * ms) / Math.max(1, end - start)}%`;
  const columns: Column<Span>[] = [
    [
      "Step",
      ({ element, entries }) => (
        <>
          {nameOf(element)}
          <div>
            <Notes entries={entries} />
          </div>
        </>
      ),
      "wide",
    ],
    ["State", ({ state }) => <Badge state={state} />],
    [
      "When",
      ({ from, to, state }) => (
        <ExactTime at={from}>
          <span className="track">
            <span className={state} style={{ marginLeft: percent(from - start), width: percent(to - from) }} />
          </span>
          <span className="unseen">{`${length(from - start)} after the start`}</span>
        </ExactTime>
      ),
    ],
    ["Took", ({ from, to }) => (to > from ? length(to - from) : ""), "number"],
  ];
  const spans = spansOf(instance, trace, end).filter(({ element }) => !only || element === only);
  return <Table rows={spans} columns={columns} keyOf={(_, index) => index} empty="It has not come to this element." />;
}
