import type { ReactNode } from "react";
import { useGet } from "../api/queries";
import type { Schema } from "../api/types";
import { Link, pick, Thing, useView } from "../app/location";
import { Filters } from "../ui/Filters";
import { JsonValue } from "../ui/Json";
import { Badge, Card, Page } from "../ui/layout";
import { type Column, PAGE_SIZE, PagedTable, Table } from "../ui/Table";
import { Time } from "../ui/Time";

type Entry = Schema["AuditEntry"];

const FIELDS = ["by", "kind", "name", "action", "item", "before"];

function details({ details: lines = [], file, definition, name }: Entry): ReactNode {
  const text = [...lines, ...(file ? [`from ${file}`] : [])].join("; ");
  return text || (definition ? <JsonValue value={definition} name={name} /> : null);
}

const COLUMNS: Column<Entry>[] = [
  ["When", ({ at }) => <Time at={at} />],
  [
    "Who",
    ({ by }) => (
      <Link to="/audit" choices={{ by }}>
        {by}
      </Link>
    ),
  ],
  ["Did", ({ action }) => <Badge state={action} />],
  [
    "What",
    ({ kind, name }) => (
      <p>
        {kind} <Thing kind={kind} name={name} />
      </p>
    ),
  ],
  ["Details", details, "wide"],
];

export function Audit(): ReactNode {
  const [view] = useView();
  const entries = useGet("/audit", { ...pick(view, [...FIELDS, "since", "cursor"]), limit: PAGE_SIZE });
  return (
    <Page title="Audit trail">
      <Card title="Newest first">
        <Filters fields={FIELDS} />
        <PagedTable
          from={entries}
          columns={COLUMNS}
          keyOf={({ id }) => id}
          empty="No entry matches. Each change that a person makes adds one."
        />
      </Card>
    </Page>
  );
}

/** What people and rules have done to one job, instance or fault, if anything. */
export function ItemAudit({ item }: { item: string }): ReactNode {
  const entries = useGet("/audit", { item }, { every: 10_000 }).data?.items ?? [];
  if (entries.length === 0) return null;
  return (
    <Card title="Audit trail">
      <Table rows={entries} columns={COLUMNS} keyOf={({ id }) => id} first={10} empty={null} />
    </Card>
  );
}
