import { type ReactNode, useMemo } from "react";
import { CancelDialog, SetVariablesDialog, SuspensionDialog } from "../../actions/instances";
import { RepairButtons } from "../../actions/repairs";
import { WhyCard } from "../../actions/why";
import { members } from "../../api/json";
import { useAll, useGet } from "../../api/queries";
import type { Schema } from "../../api/types";
import { path, Thing, useView } from "../../app/location";
import { Diagram, type Occupancy } from "../../ui/Diagram";
import { Action } from "../../ui/dialogs";
import { ExactTime, length } from "../../ui/format";
import { JsonValue } from "../../ui/Json";
import { Badge, Card, Facts, Page } from "../../ui/layout";
import { useModel } from "../../ui/model";
import { Loaded } from "../../ui/states";
import { type Column, Table } from "../../ui/Table";
import { ItemAudit } from "../Audit";
import { Timeline } from "./Timeline";

type Detail = Schema["InstanceDetail"];
type NameOf = (element: string) => string;

function occupancyOf(steps: Schema["Step"][]): Occupancy[] {
  return [...Map.groupBy(steps, ({ element }) => element)].map(([element, there]) => {
    const faulted = there.filter(({ fault }) => fault).length;
    return { element, active: there.length, faulted };
  });
}

function OpenFaults({ instance, nameOf }: { instance: string; nameOf: NameOf }): ReactNode {
  const faults = useGet("/faults", { instance, limit: 20 }).data?.items ?? [];
  if (faults.length === 0) return null;
  return (
    <Card title="Open faults">
      <ul>
        {faults.map((fault) => (
          <li key={fault.id} className="cause">
            <div>
              <Badge state="faulted" />
            </div>
            <div>
              <strong>
                <Thing kind="fault" name={fault.id}>
                  {nameOf(fault.element ?? "")}
                </Thing>
              </strong>
              <p className="message">
                <code>{fault.code}</code> {fault.message}
              </p>
            </div>
            <div className="row">
              <RepairButtons fault={fault} />
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}

interface Variable {
  name: string;
  value: unknown;
  step?: Schema["Step"];
}

function Variables({ instance, nameOf }: { instance: Detail; nameOf: NameOf }): ReactNode {
  const rows = useMemo(
    () =>
      [undefined, ...instance.steps].flatMap((step) =>
        members((step ?? instance).variables ?? {}).map(([name, value]): Variable => ({ name, value, step })),
      ),
    [instance],
  );
  const columns: Column<Variable>[] = [
    [
      "Name",
      ({ name, step }) => (
        <>
          {name} {step && <span className="muted">in {nameOf(step.element)}</span>}
        </>
      ),
    ],
    ["Value", ({ name, value }) => <JsonValue value={value} name={name} />, "wide"],
  ];
  return (
    <Card
      title="Variables"
      actions={!instance.ended && <Action opens={<SetVariablesDialog instance={instance} />}>Edit</Action>}
    >
      <Table
        rows={rows}
        columns={columns}
        keyOf={({ name, step }) => `${step?.id} ${name}`}
        empty="It has no variables."
      />
    </Card>
  );
}

function Story({ instance }: { instance: Detail }): ReactNode {
  const { id, steps, started, ended, cancelled, suspended } = instance;
  const [{ element }, choose] = useView();
  const model = useModel(instance.process, instance.version);
  const trace = useAll("/instances/{id}/trace", { id });
  const why = useGet("/why/{what}", { what: id }, { enabled: !ended });
  const occupancy = useMemo(() => occupancyOf(steps), [steps]);
  const nameOf = model.data?.nameOf ?? String;
  const byWhom = (act?: Schema["EndedBy"] | null): string | undefined =>
    act ? [act.by, act.reason].filter(Boolean).join(": ") : undefined;
  return (
    <>
      {!ended && <OpenFaults instance={id} nameOf={nameOf} />}
      {!ended && <WhyCard causes={why.data?.reasons.filter(({ code }) => code !== "faulted")} />}
      <Card title="Path">
        <Loaded from={model}>
          {(data) => (
            <Diagram
              model={data}
              occupancy={occupancy}
              trace={trace.data}
              selected={element}
              onSelect={(chosen) => choose({ element: chosen })}
            />
          )}
        </Loaded>
        <Facts
          of={{
            Id: id,
            Version: instance.version,
            Started: <ExactTime at={started} />,
            Took: ended && length(Date.parse(ended) - Date.parse(started)),
            "Cancelled by": byWhom(cancelled),
            "Suspended by": byWhom(suspended),
          }}
        />
      </Card>
      <div className="halves">
        <Card
          title="Timeline"
          actions={
            element && (
              <button type="button" onClick={() => choose({ element: null })}>
                Show every step
              </button>
            )
          }
        >
          <Loaded from={trace}>
            {(entries) => <Timeline instance={instance} trace={entries} only={element} nameOf={nameOf} />}
          </Loaded>
        </Card>
        <Variables instance={instance} nameOf={nameOf} />
      </div>
      <ItemAudit item={id} />
    </>
  );
}

export function Instance({ id }: { id: string }): ReactNode {
  const live = useGet("/instances/{id}", { id });
  const instance = live.data;
  const within: [string, string][] = [["Processes", "/processes"]];
  if (instance) within.push([instance.process, path`/processes/${instance.process}`]);
  const isSuspended = instance?.state === "suspended";
  const actions = instance && !instance.ended && (
    <>
      <Action opens={<SuspensionDialog id={id} verb={isSuspended ? "resume" : "suspend"} />}>
        {isSuspended ? "Resume" : "Suspend"}
      </Action>
      <Action look="danger" opens={<CancelDialog instance={instance} />}>
        Cancel
      </Action>
    </>
  );
  return (
    <Page
      title={`Instance ${instance?.business_key ?? id}`}
      within={within}
      beside={instance && <Badge state={instance.state} />}
      actions={actions}
    >
      <Loaded from={live}>{(data) => <Story instance={data} />}</Loaded>
    </Page>
  );
}
