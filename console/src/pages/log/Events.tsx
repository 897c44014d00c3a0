import type { ReactNode } from "react";
import { useGet } from "../../api/queries";
import type { Schema } from "../../api/types";
import { pick, useView } from "../../app/location";
import { Filters } from "../../ui/Filters";
import { JsonValue } from "../../ui/Json";
import { Card, Page, Tabs } from "../../ui/layout";
import { type Column, PAGE_SIZE, PagedTable } from "../../ui/Table";
import { Time } from "../../ui/Time";
import { LOG_TABS } from "./Subscriptions";

const FIELDS = ["type", "class", "from"];

const COLUMNS: Column<Schema["CloudEvent"]>[] = [
  ["Position", ({ position }) => String(position)],
  ["Type", ({ type }) => <code>{String(type)}</code>],
  ["Subject", ({ subject }) => subject as string | undefined],
  ["Data", ({ data, data_base64 }) => <JsonValue value={data ?? data_base64} name="data" />, "wide"],
  ["When", ({ time }) => <Time at={time as string | undefined} />],
];

export function Events(): ReactNode {
  const [view] = useView();
  const events = useGet("/events", { ...pick(view, [...FIELDS, "since", "cursor"]), limit: PAGE_SIZE });
  return (
    <Page title="Subscriptions">
      <Tabs label="The log" tabs={LOG_TABS} current="/events" />
      <Card title="Events, oldest first">
        <Filters fields={FIELDS} />
        <PagedTable
          from={events}
          columns={COLUMNS}
          keyOf={({ position }) => String(position)}
          empty="No event matches. Writing a record or publishing an event adds one to the log."
        />
      </Card>
    </Page>
  );
}
