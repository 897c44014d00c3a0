import { RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { RecoverDialog } from "../../actions/recoveries";
import { useGet } from "../../api/queries";
import type { Schema } from "../../api/types";
import { type Choices, Link, pick, Thing, useView } from "../../app/location";
import { AlertEditor } from "../../editors/hospital";
import { Bars } from "../../ui/charts";
import { Action } from "../../ui/dialogs";
import { Filters } from "../../ui/Filters";
import { counted, duration, words } from "../../ui/format";
import { Badge, Card, Count, optionsOf, Select } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { type Column, PAGE_SIZE, PagedTable, Table } from "../../ui/Table";
import { Time } from "../../ui/Time";
import { Hospital } from "./Hospital";
import { SaveSearch } from "./Searches";

type Fault = Schema["Fault"];
type Group = Schema["FaultGroup"];
type Filter = Schema["FaultFilter"];

const GROUPABLE = [
  "code",
  "signature",
  "process",
  "version",
  "element",
  "queue",
  "worker",
  "target",
  "type",
  "policy",
  "subscription",
];
const FIELDS = [...GROUPABLE, "business_key", "instance", "variable", "before", "search"];
const CATEGORIES = ["needs_recovery", "retried_automatically", "recovered", "not_recoverable", "any"];
/** A step down groups by the first of these that the filter has not fixed. */
const DRILL_ORDER = ["code", "signature", "queue", "element", "target", "worker"];

export function Where({
  fault: { instance, job, process, element, queue, subscription, business_key },
}: {
  fault: Fault;
}): ReactNode {
  if (instance)
    return <Thing kind="instance" name={instance}>{`${process} ${business_key ?? instance} at ${element}`}</Thing>;
  if (job) return <Thing kind="job" name={job}>{`${queue} ${business_key ?? job}`}</Thing>;
  return <Thing kind="subscription" name={subscription} />;
}

export const FAULT_COLUMNS: Column<Fault>[] = [
  ["Fault", ({ id }) => <Thing kind="fault" name={id} />],
  ["State", ({ state }) => <Badge state={state} />],
  [
    "Error",
    ({ code, message }) => (
      <span className="line">
        <code>{code}</code> {message.slice(0, 300)}
      </span>
    ),
    "wide",
  ],
  ["Where", (fault) => <Where fault={fault} />],
  ["Raised", ({ raised }) => <Time at={raised} />],
];

function groupColumns({ by, trend_step }: Schema["FaultGroups"], isOpen: boolean): Column<Group>[] {
  const narrowed = ({ filter }: Group): Choices => filter;
  return [
    ...by.map(
      (field, index): Column<Group> => [
        words(field),
        (group) => {
          const value = group.values[index] ?? "none";
          return index > 0 ? (
            value
          ) : (
            <Link to="/faults" choices={narrowed(group)} className={field === "code" ? "code" : undefined}>
              {value}
            </Link>
          );
        },
        index === by.length - 1 ? "wide" : undefined,
      ],
    ),
    [`Trend, by ${duration(trend_step)}`, ({ trend }) => <Bars values={trend} />],
    [
      "Faults",
      (group) => <Count value={group.count} to="/faults" choices={narrowed(group)} tone={isOpen ? "bad" : undefined} />,
      "number",
    ],
    ["First", ({ first_seen }) => <Time at={first_seen} />],
    ["Last", ({ last_seen }) => <Time at={last_seen} />],
    [
      "Actions",
      ({ filter }) => isOpen && <Action opens={<RecoverDialog filter={filter} />}>Recover</Action>,
      "actions",
    ],
  ];
}

export function Faults(): ReactNode {
  const [view, choose] = useView();
  const filter: Filter = {
    ...pick(view, [...FIELDS, "category", "since"]),
    version: view.version ? Number(view.version) : undefined,
  };
  const {
    category = "needs_recovery",
    by = DRILL_ORDER.filter((field) => view[field] === undefined)
      .slice(0, 2)
      .join() || "code",
  } = view;
  const [first = "code", second = ""] = by.split(",");
  const groups = useGet("/faults/groups", { ...(filter as object), by });
  const faults = useGet("/faults", { ...(filter as object), cursor: view.cursor, limit: PAGE_SIZE });
  const isOpen = category === "needs_recovery";
  const total = groups.data?.total ?? 0;
  const groupBy = (...fields: string[]): void => choose({ by: [...new Set(fields)].filter(Boolean).join() });
  const actions = (
    <>
      <SaveSearch search={{ faults: filter }} />
      <Action opens={<AlertEditor start={{ faults: { ...filter, since: undefined, before: undefined } }} />}>
        Alert on this
      </Action>
      {isOpen && total > 0 && (
        <>
          <Action look="danger" opens={<RecoverDialog filter={filter} verb="abort" />}>
            Abort
          </Action>
          <Action look="primary" opens={<RecoverDialog filter={filter} />}>
            <RotateCcw /> Recover {counted(total, "fault")}
          </Action>
        </>
      )}
    </>
  );
  const grouping = (
    <>
      <span className="muted">by</span>
      <Select
        label="Group by"
        options={optionsOf([...GROUPABLE, "category"])}
        value={first}
        onChange={(field) => groupBy(field, second)}
      />
      <span className="muted">and</span>
      <Select
        label="Then by"
        options={[["", "Nothing else"], ...optionsOf([...GROUPABLE, "category"])]}
        value={second}
        onChange={(field) => groupBy(first, field)}
      />
    </>
  );
  const empty = isOpen
    ? "No open fault matches. Choose another category to see those that are resolved."
    : "No fault matches. Remove a filter.";
  return (
    <Hospital tab="/faults" actions={actions}>
      <Filters fields={FIELDS}>
        <Select
          label="Category"
          options={optionsOf(CATEGORIES)}
          value={category}
          onChange={(chosen) => choose({ category: chosen })}
        />
      </Filters>
      <Card title="Groups" actions={grouping}>
        <Loaded from={groups}>
          {(data) => (
            <Table
              rows={data.items}
              columns={groupColumns(data, isOpen)}
              keyOf={({ values }) => JSON.stringify(values)}
              first={12}
              empty={empty}
            />
          )}
        </Loaded>
      </Card>
      <Card title="Faults">
        <PagedTable from={faults} columns={FAULT_COLUMNS} keyOf={({ id }) => id} empty="There is none to list." />
      </Card>
    </Hospital>
  );
}
