import { Download, Play } from "lucide-react";
import type { ReactNode } from "react";
import { StartDialog } from "../../actions/instances";
import { PauseButton } from "../../actions/pauses";
import { RecoverDialog } from "../../actions/recoveries";
import { useAll, useGet } from "../../api/queries";
import type { Schema } from "../../api/types";
import { useView } from "../../app/location";
import { ProcessEditor } from "../../editors/queues";
import { Diagram, type Occupancy } from "../../ui/Diagram";
import { Action } from "../../ui/dialogs";
import { dayAndTime, words } from "../../ui/format";
import { Card, Count, Page, Select, Stat } from "../../ui/layout";
import { useModel } from "../../ui/model";
import { Loaded } from "../../ui/states";
import { type Column, Table } from "../../ui/Table";
import { Activity } from "../Activity";
import { InstanceList } from "./Instances";
import { INSTANCE_STATES } from "./Processes";

const NOBODY: Occupancy[] = [];

/** `version` narrows the counts. Without it, those of all versions are drawn on the newest. */
function Model({
  process: { id, version: newest },
  version,
}: {
  process: Schema["Process"];
  version?: number;
}): ReactNode {
  const [{ element }, choose] = useView();
  const model = useModel(id, version ?? newest);
  const versions = useAll("/processes/{process}/versions", { process: id }, { every: 10_000 }).data ?? [];
  const occupancy = useGet("/processes/{process}/elements", { process: id, version }).data?.items ?? NOBODY;
  const options = versions.map((each): [string, string] => [
    `${each.version}`,
    `Version ${each.version}, ${dayAndTime(each.deployed)}`,
  ]);
  const at = (place: Occupancy): Schema["FaultFilter"] => ({ process: id, version, element: place.element });
  const columns: Column<Occupancy>[] = [
    ["Element", (place) => model.data?.nameOf(place.element), "wide"],
    ["Instances", (place) => <Count value={place.active} to="/instances" choices={at(place)} />, "number"],
    ["Faults", (place) => <Count value={place.faulted} to="/faults" choices={at(place)} tone="bad" />, "number"],
    [
      "Actions",
      (place) => place.faulted > 0 && <Action opens={<RecoverDialog filter={at(place)} />}>Recover</Action>,
      "actions",
    ],
  ];
  const actions = (
    <>
      <Select
        label="Version"
        options={[["", "All versions"], ...options]}
        value={`${version ?? ""}`}
        onChange={(chosen) => choose({ version: chosen || null })}
      />
      {model.data && (
        <a className="button" href={model.data.url} download={`${id}.bpmn`}>
          <Download /> Download
        </a>
      )}
    </>
  );
  return (
    <Card title="Diagram" actions={actions}>
      <Loaded from={model}>
        {(data) => (
          <Diagram
            model={data}
            occupancy={occupancy}
            selected={element}
            onSelect={(chosen) => choose({ element: chosen })}
          />
        )}
      </Loaded>
      <Table
        rows={occupancy.filter(({ active, faulted }) => active + faulted > 0)}
        columns={columns}
        keyOf={(place) => place.element}
        first={8}
        empty="No instance is under way."
      />
    </Card>
  );
}

export function Process({ id }: { id: string }): ReactNode {
  const version = Number(useView()[0].version) || undefined;
  const process = useGet("/processes/{process}", { process: id });
  const actions = (
    <>
      <PauseButton scope="process" name={id} />
      <Action opens={<ProcessEditor name={id} />}>Settings</Action>
      <Action look="primary" opens={<StartDialog process={id} version={version} />}>
        <Play /> Start
      </Action>
    </>
  );
  return (
    <Page
      title={process.data?.name ?? id}
      within={[["Processes", "/processes"]]}
      beside={<code className="muted">{id}</code>}
      actions={actions}
    >
      <Loaded from={process}>
        {(data) => (
          <>
            <div className="stats">
              {INSTANCE_STATES.map((state) => (
                <Stat
                  key={state}
                  label={words(state)}
                  value={data.counts[state]}
                  to="/instances"
                  choices={{ process: id, state }}
                  tone={state === "faulted" ? "bad" : undefined}
                />
              ))}
            </div>
            <Model process={data} version={version} />
            <Activity of={{ process: id }} />
            <InstanceList process={id} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
