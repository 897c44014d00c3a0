import type { ReactNode } from "react";
import { WhyButton } from "../../actions/why";
import { useGet } from "../../api/queries";
import type { Schema } from "../../api/types";
import { pick, Thing, useView } from "../../app/location";
import { Filters } from "../../ui/Filters";
import { length } from "../../ui/format";
import { Badge, Card, optionsOf, Page, Switch, Tabs } from "../../ui/layout";
import { type Column, PAGE_SIZE, PagedTable } from "../../ui/Table";
import { Time } from "../../ui/Time";
import { SaveSearch } from "../hospital/Searches";
import { DeployButton, INSTANCE_STATES, PROCESS_TABS } from "./Processes";

const FIELDS = ["business_key", "process", "version", "element", "variable", "before", "search"];

const COLUMNS: Column<Schema["Instance"]>[] = [
  ["Instance", ({ id }) => <Thing kind="instance" name={id} />],
  ["Process", ({ process }) => <Thing kind="process" name={process} />],
  ["State", ({ state }) => <Badge state={state} />],
  ["Business key", ({ business_key }) => business_key, "wide"],
  ["Version", ({ version }) => version, "number"],
  ["Started", ({ started }) => <Time at={started} />],
  ["Took", ({ started, ended }) => ended && length(Date.parse(ended) - Date.parse(started)), "number"],
  ["Actions", ({ id, ended }) => !ended && <WhyButton what={id} />, "actions"],
];

export function InstanceList({ process }: { process?: string }): ReactNode {
  const [view, choose] = useView();
  const version = Number(view.version) || undefined;
  const filter: Schema["InstanceFilter"] = {
    ...pick(view, [...FIELDS, "state", "since"]),
    version,
    ...(process && { process }),
  };
  const instances = useGet("/instances", { ...(filter as object), cursor: view.cursor, limit: PAGE_SIZE });
  const isOwn = (name: string): boolean => !process || name.toLowerCase() !== "process";
  return (
    <Card title="Instances" actions={<SaveSearch search={{ instances: filter }} />}>
      <Filters fields={FIELDS.filter(isOwn)}>
        <Switch
          label="State"
          options={[["", "All"], ...optionsOf(INSTANCE_STATES)]}
          value={view.state ?? ""}
          onChange={(state) => choose({ state: state || null })}
        />
      </Filters>
      <PagedTable
        from={instances}
        columns={COLUMNS.filter(([heading]) => isOwn(heading))}
        keyOf={({ id }) => id}
        empty="No instance matches. Choose another state, or remove a filter."
      />
    </Card>
  );
}

export function Instances(): ReactNode {
  return (
    <Page title="Processes" actions={<DeployButton />}>
      <Tabs label="Processes and instances" tabs={PROCESS_TABS} current="/instances" />
      <InstanceList />
    </Page>
  );
}
