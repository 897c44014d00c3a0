import type { ReactNode } from "react";
import { WhyButton } from "../../actions/why";
import { useGet } from "../../api/queries";
import type { Schema } from "../../api/types";
import { pick, Thing, useView } from "../../app/location";
import { Filters } from "../../ui/Filters";
import { JsonLine } from "../../ui/Json";
import { Badge, Card, optionsOf, Page, Switch, Tabs } from "../../ui/layout";
import { type Column, PAGE_SIZE, PagedTable } from "../../ui/Table";
import { Time } from "../../ui/Time";
import { SaveSearch } from "../hospital/Searches";
import { QUEUE_TABS } from "./Queues";

type Job = Schema["Job"];

export const JOB_STATES = ["waiting", "leased", "faulted", "completed", "aborted"] as const;
const FIELDS = ["business_key", "queue", "process", "instance", "variable", "before", "search"];

function content({ payload, task }: Job): ReactNode {
  if (task)
    return (
      <Thing
        kind="instance"
        name={task.instance}
      >{`${task.process} ${task.business_key ?? task.instance} at ${task.element}`}</Thing>
    );
  return payload === undefined || payload === null ? (
    <span className="muted">Open the job to see it</span>
  ) : (
    <JsonLine value={payload} />
  );
}

const COLUMNS: Column<Job>[] = [
  ["Job", ({ id }) => <Thing kind="job" name={id} />],
  ["Queue", ({ queue }) => <Thing kind="queue" name={queue} />],
  ["State", ({ state }) => <Badge state={state} />],
  ["Payload or task", content, "wide"],
  ["Attempts", ({ attempt }) => attempt, "number"],
  ["Last error", ({ errors }) => <code>{errors?.at(-1)?.code}</code>],
  ["Created", ({ created }) => <Time at={created} />],
  ["Actions", ({ id, state }) => state === "waiting" && <WhyButton what={id} />, "actions"],
];

export function JobList({ queue }: { queue?: string }): ReactNode {
  const [view, choose] = useView();
  const filter: Schema["JobFilter"] = { ...pick(view, [...FIELDS, "state", "since"]), ...(queue && { queue }) };
  const jobs = useGet("/jobs", { ...(filter as object), cursor: view.cursor, limit: PAGE_SIZE });
  const isOwn = (name: string): boolean => !queue || name.toLowerCase() !== "queue";
  return (
    <Card title="Jobs" actions={<SaveSearch search={{ jobs: filter }} />}>
      <Filters fields={FIELDS.filter(isOwn)}>
        <Switch
          label="State"
          options={[["", "All"], ...optionsOf(JOB_STATES)]}
          value={view.state ?? ""}
          onChange={(state) => choose({ state: state || null })}
        />
      </Filters>
      <PagedTable
        from={jobs}
        columns={COLUMNS.filter(([heading]) => isOwn(heading))}
        keyOf={({ id }) => id}
        empty="No job matches. Choose another state, or remove a filter."
      />
    </Card>
  );
}

export function Jobs(): ReactNode {
  return (
    <Page title="Queues">
      <Tabs label="Queues and jobs" tabs={QUEUE_TABS} current="/jobs" />
      <JobList />
    </Page>
  );
}
