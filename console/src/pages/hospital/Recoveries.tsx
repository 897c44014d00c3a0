import type { ReactNode } from "react";
import { SteerButtons } from "../../actions/recoveries";
import { WhyCard } from "../../actions/why";
import { useGet } from "../../api/queries";
import type { Schema } from "../../api/types";
import { Link, Thing, useView } from "../../app/location";
import { inWords } from "../../ui/Filters";
import { count, ExactTime, words } from "../../ui/format";
import { Badge, Card, Facts, Page } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { type Column, PAGE_SIZE, PagedTable } from "../../ui/Table";
import { Time } from "../../ui/Time";
import { Hospital } from "./Hospital";

type Recovery = Schema["Recovery"];

export function Progress({ recovery: { total, remaining } }: { recovery: Recovery }): ReactNode {
  return (
    <span className="progress">
      <progress aria-label="Progress" max={total || 1} value={total ? total - remaining : 1} />
      {`${count(total - remaining)} of ${count(total)}`}
    </span>
  );
}

const COLUMNS: Column<Recovery>[] = [
  [
    "Recovery",
    ({ id, name }) => (
      <Thing kind="recovery" name={id}>
        {name}
      </Thing>
    ),
  ],
  ["State", ({ state }) => <Badge state={state} />],
  ["What", ({ action, filter }) => `${words(action)} ${inWords(filter) || "every fault"}`, "wide"],
  ["Progress", (recovery) => <Progress recovery={recovery} />],
  ["Failed again", ({ failed_again }) => count(failed_again), "number"],
  ["By", ({ by }) => by],
  ["Created", ({ created }) => <Time at={created} />],
];

export function Recoveries(): ReactNode {
  const recoveries = useGet("/recoveries", { cursor: useView()[0].cursor, limit: PAGE_SIZE });
  return (
    <Hospital tab="/recoveries">
      <Card title="Recoveries">
        <PagedTable
          from={recoveries}
          columns={COLUMNS}
          keyOf={({ id }) => id}
          empty={
            <>
              There has been none. <Link to="/faults">Choose faults to recover</Link>
            </>
          }
        />
      </Card>
    </Hospital>
  );
}

const ITEM_COLUMNS: Column<Schema["RecoveryItem"]>[] = [
  ["Turn", ({ position }) => count(position + 1)],
  ["Fault", ({ fault }) => <Thing kind="fault" name={fault} />],
  ["Outcome", ({ outcome }) => <Badge state={outcome} />, "wide"],
];

export function Recovery({ id }: { id: string }): ReactNode {
  const live = useGet("/recoveries/{id}", { id }, { every: 1000 });
  const { data } = live;
  const isUnderWay = !!data && !data.ended;
  const why = useGet("/why/{what}", { what: id }, { enabled: isUnderWay });
  const items = useGet("/recoveries/{id}/items", { id, cursor: useView()[0].cursor, limit: PAGE_SIZE });
  return (
    <Page
      title={data?.name ?? `Recovery ${id}`}
      within={[
        ["Hospital", "/faults"],
        ["Recoveries", "/recoveries"],
      ]}
      beside={data && <Badge state={data.state} />}
      actions={data && <SteerButtons recovery={data} />}
    >
      <Loaded from={live}>
        {(recovery) => (
          <>
            <Card
              title={`${words(recovery.action)} ${inWords(recovery.filter) || "every fault"}`}
              actions={
                <Link to="/faults" choices={recovery.filter}>
                  Those still open
                </Link>
              }
            >
              <div className="padded">
                <Progress recovery={recovery} />
              </div>
              {recovery.note && <p className="padded warning">{recovery.note}</p>}
              <Facts
                of={{
                  Done: count(recovery.done),
                  "Resolved meanwhile": count(recovery.skipped),
                  Remaining: count(recovery.remaining),
                  "Failed again": count(recovery.failed_again),
                  Pace: `${recovery.rate ?? "As fast as it goes"}${recovery.batch ? `, ${recovery.batch} at once` : ""}`,
                  Begins: recovery.state === "scheduled" && <Time at={recovery.at} />,
                  Finishes: isUnderWay && recovery.finishes && <Time at={recovery.finishes} />,
                  "Ends by": recovery.until && <ExactTime at={recovery.until} />,
                  Ended: recovery.ended && <ExactTime at={recovery.ended} />,
                  By: recovery.by,
                  Reason: recovery.reason,
                }}
              />
            </Card>
            {isUnderWay && <WhyCard causes={why.data?.reasons} />}
            <Card title="Its faults">
              <PagedTable
                from={items}
                columns={ITEM_COLUMNS}
                keyOf={({ position }) => position}
                empty="No fault matched."
              />
            </Card>
          </>
        )}
      </Loaded>
    </Page>
  );
}
