import { Upload } from "lucide-react";
import type { ReactNode } from "react";
import { DeployDialog } from "../../actions/deploying";
import { StartDialog } from "../../actions/instances";
import { useAll } from "../../api/queries";
import type { Schema } from "../../api/types";
import { Thing, useView } from "../../app/location";
import { Action } from "../../ui/dialogs";
import { isNamed, NameFilter } from "../../ui/Filters";
import { words } from "../../ui/format";
import { Card, Count, Page, Tabs } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { type Column, Table } from "../../ui/Table";

type Process = Schema["Process"];

export const PROCESS_TABS = { "/processes": "Definitions", "/instances": "Instances" };
export const INSTANCE_STATES = ["active", "faulted", "suspended", "completed", "cancelled"] as const;

const COLUMNS: Column<Process>[] = [
  ["Process", ({ id }) => <Thing kind="process" name={id} />],
  ["Name", ({ name }) => name, "wide"],
  ["Version", ({ version }) => version, "number"],
  ...INSTANCE_STATES.map(
    (state): Column<Process> => [
      words(state),
      ({ id, counts }) => (
        <Count
          value={counts[state]}
          to="/instances"
          choices={{ process: id, state }}
          tone={state === "faulted" ? "bad" : undefined}
        />
      ),
      "number",
    ],
  ),
  ["Actions", ({ id }) => <Action opens={<StartDialog process={id} />}>Start</Action>, "actions"],
];

export function DeployButton(): ReactNode {
  return (
    <Action look="primary" opens={<DeployDialog />}>
      <Upload /> Deploy
    </Action>
  );
}

export function Processes(): ReactNode {
  const [{ name }] = useView();
  return (
    <Page title="Processes" actions={<DeployButton />}>
      <Tabs label="Processes and instances" tabs={PROCESS_TABS} current="/processes" />
      <Card title="Definitions" actions={<NameFilter label="Find a process" />}>
        <Loaded from={useAll("/processes", {})}>
          {(all) => (
            <Table
              rows={all.filter((process) => isNamed(`${process.id} ${process.name ?? ""}`, name))}
              columns={COLUMNS}
              keyOf={({ id }) => id}
              empty={
                name
                  ? "No process has that in its name."
                  : "Nothing is deployed yet. Drop a BPMN file anywhere on this page."
              }
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
