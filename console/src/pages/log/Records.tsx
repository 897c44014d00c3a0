import type { ReactNode } from "react";
import { isRefusal } from "../../api/client";
import { members } from "../../api/json";
import { useAll, useGet } from "../../api/queries";
import type { Schema } from "../../api/types";
import { Link, path, useView } from "../../app/location";
import { useSettled } from "../../ui/fields";
import { JsonBlock, JsonLine } from "../../ui/Json";
import { Badge, Card, Page, Tabs } from "../../ui/layout";
import { Empty, Loaded } from "../../ui/states";
import { type Column, LiveTable, PAGE_SIZE, PagedTable } from "../../ui/Table";
import { Time } from "../../ui/Time";
import { LOG_TABS } from "./Subscriptions";

type Change = Schema["RecordEvent"];

function RecordLink({ of, children }: { of: { class: string; id: string }; children?: ReactNode }): ReactNode {
  return <Link to={path`/records/${of.class}/${of.id}`}>{children ?? `${of.class} ${of.id}`}</Link>;
}

const COLUMNS: Column<Schema["Record"]>[] = [
  ["Id", (record) => <RecordLink of={record}>{record.id}</RecordLink>],
  ["Fields", ({ fields }) => <JsonLine value={fields} />, "wide"],
  ["Version", ({ version }) => version, "number"],
  ["Updated", ({ updated }) => <Time at={updated} />],
];

export function Records(): ReactNode {
  const [view, choose] = useView();
  const subscriptions = useAll("/subscriptions", {}, { every: false }).data ?? [];
  const followed = [...new Set(subscriptions.flatMap(({ settings }) => settings.records ?? []))];
  const typed = view.class ?? followed[0] ?? "";
  const chosen = useSettled(typed);
  const records = useGet(
    "/records/{class}",
    { class: chosen, cursor: view.cursor, limit: PAGE_SIZE },
    { enabled: !!chosen },
  );
  const picker = (
    <>
      <input
        aria-label="Class"
        placeholder="Class"
        list="classes"
        value={typed}
        onChange={(event) => choose({ class: event.target.value }, { replace: true })}
      />
      <datalist id="classes">
        {followed.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
  return (
    <Page title="Subscriptions">
      <Tabs label="The log" tabs={LOG_TABS} current="/records" />
      <Card title="Records" actions={picker}>
        {chosen ? (
          <PagedTable
            from={records}
            columns={COLUMNS}
            keyOf={({ id }) => id}
            empty="This class has no record. Check its spelling."
          />
        ) : (
          <Empty>Type the name of a class to list its records.</Empty>
        )}
      </Card>
    </Page>
  );
}

function Difference({ change: { before, after, link } }: { change: Change }): ReactNode {
  if (link)
    return (
      <>
        {link.type} {link.direction === "out" ? "→" : "←"} <RecordLink of={link} />
      </>
    );
  const [was, is] = [new Map(members(before ?? {})), new Map(members(after ?? {}))];
  const changed = [...new Set([...was.keys(), ...is.keys()])].filter(
    (name) => was.get(name)?.text !== is.get(name)?.text,
  );
  return changed.slice(0, 20).map((name) => (
    <div key={name} className="row difference">
      {name}{" "}
      {was.has(name) && (
        <del>
          <JsonLine value={was.get(name)} />
        </del>
      )}{" "}
      {is.has(name) && (
        <ins>
          <JsonLine value={is.get(name)} />
        </ins>
      )}
    </div>
  ));
}

const HISTORY_COLUMNS: Column<Change>[] = [
  ["Version", ({ version }) => version],
  ["Change", ({ change }) => <Badge state={change} />],
  ["What changed", (change) => <Difference change={change} />, "wide"],
  ["Source", ({ source }) => source],
  ["When", ({ at }) => <Time at={at} />],
];

const LINK_COLUMNS: Column<Schema["RecordLink"]>[] = [
  ["Type", ({ type }) => type],
  ["Direction", ({ direction }) => (direction === "out" ? "To" : "From")],
  ["Record", (link) => <RecordLink of={link} />, "wide"],
];

export function Record(name: { class: string; id: string }): ReactNode {
  const record = useGet("/records/{class}/{id}", name);
  const links = useAll("/records/{class}/{id}/links", name);
  const history = useGet("/records/{class}/{id}/history", { ...name, cursor: useView()[0].cursor, limit: PAGE_SIZE });
  const isDeleted = isRefusal(record.error, 404) && !!history.data?.items.length;
  return (
    <Page
      title={`${name.class} ${name.id}`}
      within={[["Records", "/records"]]}
      beside={record.data && <Badge>Version {record.data.version}</Badge>}
    >
      <div className="halves">
        <Card title="Fields">
          {isDeleted ? (
            <Empty>It was deleted. Its history is below.</Empty>
          ) : (
            <Loaded from={record}>{({ fields }) => <JsonBlock value={fields} name="fields" />}</Loaded>
          )}
        </Card>
        <Card title="Links">
          <LiveTable
            from={links}
            columns={LINK_COLUMNS}
            keyOf={(_, index) => index}
            first={10}
            empty="It has no link."
          />
        </Card>
      </div>
      <Card title="History">
        <PagedTable
          from={history}
          columns={HISTORY_COLUMNS}
          keyOf={({ position }) => position}
          empty="The log holds no change of it any more."
        />
      </Card>
    </Page>
  );
}
