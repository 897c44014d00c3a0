import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { EnqueueDialog } from "../../actions/jobs";
import { CauseBadge, WhyButton } from "../../actions/why";
import { useAll } from "../../api/queries";
import type { Schema } from "../../api/types";
import { Thing, useView } from "../../app/location";
import { Action } from "../../ui/dialogs";
import { isNamed, NameFilter } from "../../ui/Filters";
import { counted, duration, perSecond } from "../../ui/format";
import { Badge, Card, Count, Page, Select, Tabs } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { type Column, Table } from "../../ui/Table";

type Queue = Schema["Queue"];

export const QUEUE_TABS = { "/queues": "Queues", "/jobs": "Jobs" };

export function Availability({ queue: { name, settings, status, counts } }: { queue: Queue }): ReactNode {
  if (settings.push || name.startsWith("channel:")) {
    const isFailing = status.reasons.some(({ code }) => code === "target_failing" || code === "breaker");
    return <Badge tone={isFailing ? "bad" : "good"}>{isFailing ? "Target failing" : "Push target"}</Badge>;
  }
  if (status.workers.length === 0 && status.polls === 0)
    return <Badge tone={counts.waiting > 0 ? "bad" : "plain"}>No worker</Badge>;
  return <Badge tone="good">{counted(Math.max(1, status.workers.length), "worker")}</Badge>;
}

export function QueueState({ queue: { status, counts } }: { queue: Queue }): ReactNode {
  const codes = [...new Set(status.reasons.map(({ code }) => code))].filter(
    (code) => code !== "not_due" && code !== "no_worker" && code !== "faulted",
  );
  if (status.growth) codes.push("growing");
  if (codes.length === 0)
    return (
      <span className="muted">
        {status.drain_rate > 0 || counts.leased > 0 ? "Flowing" : counts.waiting > 0 ? "Waiting" : "Idle"}
      </span>
    );
  return (
    <span className="row">
      {codes.map((code) => (
        <CauseBadge key={code} code={code} />
      ))}
    </span>
  );
}

const jobs =
  (state: "waiting" | "leased" | "faulted" | "completed") =>
  ({ name, counts }: Queue): ReactNode => (
    <Count
      value={counts[state]}
      to="/jobs"
      choices={{ queue: name, state }}
      tone={state === "faulted" ? "bad" : undefined}
    />
  );

const COLUMNS: Column<Queue>[] = [
  ["Queue", ({ name }) => <Thing kind="queue" name={name} />, "wide"],
  ["State", (queue) => <QueueState queue={queue} />],
  ["Served by", (queue) => <Availability queue={queue} />],
  ["Waiting", jobs("waiting"), "number"],
  ["Leased", jobs("leased"), "number"],
  ["Faulted", jobs("faulted"), "number"],
  ["Completed", jobs("completed"), "number"],
  ["In", ({ status }) => perSecond(status.arrival_rate), "number"],
  ["Out", ({ status }) => perSecond(status.drain_rate), "number"],
  ["Oldest", ({ status }) => duration(status.oldest_ready), "number"],
  ["Actions", ({ name, counts }) => counts.waiting > 0 && <WhyButton what={name} />, "actions"],
];

const ORDERS: [string, string][] = [
  ["name", "By name"],
  ["waiting", "Most waiting first"],
  ["faulted", "Most faulted first"],
];

export function Queues(): ReactNode {
  const [{ name, sort = "name" }, choose] = useView();
  const queues = useAll("/queues", {});
  const weight = ({ counts }: Queue): number => (sort === "waiting" || sort === "faulted" ? counts[sort] : 0);
  return (
    <Page
      title="Queues"
      actions={
        <Action opens={<EnqueueDialog />}>
          <Plus /> Enqueue
        </Action>
      }
    >
      <Tabs label="Queues and jobs" tabs={QUEUE_TABS} current="/queues" />
      <Card
        title="Live monitor"
        actions={
          <>
            <NameFilter label="Find a queue" />
            <Select label="Order" options={ORDERS} value={sort} onChange={(order) => choose({ sort: order })} />
          </>
        }
      >
        <Loaded from={queues}>
          {(all) => (
            <Table
              rows={all.filter((queue) => isNamed(queue.name, name)).sort((a, b) => weight(b) - weight(a))}
              columns={COLUMNS}
              keyOf={(queue) => queue.name}
              empty={
                name ? "No queue has that in its name." : "There is no queue yet. Enqueue a job, and its queue appears."
              }
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
