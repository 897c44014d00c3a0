import { type ReactNode, useContext } from "react";
import { RecoverDialog } from "../../actions/recoveries";
import { useGet } from "../../api/queries";
import type { Schema } from "../../api/types";
import { Link, Thing } from "../../app/location";
import { Session, useMay } from "../../app/session";
import { Bars } from "../../ui/charts";
import { Action } from "../../ui/dialogs";
import { dayAndTime, sum, words } from "../../ui/format";
import { Badge, Card, Count, Facts, Stat } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { LiveTable, Table } from "../../ui/Table";
import { Time } from "../../ui/Time";
import { Progress } from "../hospital/Recoveries";
import { Availability } from "../queues/Queues";
import { SettingValue } from "../server/Settings";
import { Spread, usePlacedColumns, useSpread } from "./spread";

const ROWS = 6;
const CATEGORIES = ["needs_recovery", "retried_automatically", "recovered", "not_recoverable"];
const KEY_SETTINGS = ["store", "listen", "public_url", "no_auth", "cache", "postgres.connections", "purge.window"];

export function FaultCategories(): ReactNode {
  const groups = useSpread(
    "categories",
    async (client) => (await client.get("/faults/groups", { by: "category", category: "any" })).items,
  );
  const isSpread = useContext(Spread).length > 1;
  const columns = usePlacedColumns<Schema["FaultGroup"]>([
    ["Category", ({ value }) => words(value ?? ""), "wide"],
    ["Faults", ({ value, count }) => <Count value={count} to="/faults" choices={{ category: value }} />, "number"],
  ]);
  return (
    <Card title="Faults by category">
      <Loaded from={groups}>
        {(all) =>
          isSpread ? (
            <Table
              rows={all}
              columns={columns}
              keyOf={({ namespace, value }) => `${namespace} ${value}`}
              first={2 * ROWS}
              empty="Nothing has failed."
            />
          ) : (
            <div className="stats inner">
              {CATEGORIES.map((category) => (
                <Stat
                  key={category}
                  label={words(category)}
                  value={sum(all.filter(({ value }) => value === category).map(({ count }) => count))}
                  to="/faults"
                  choices={{ category }}
                  tone={category === "needs_recovery" ? "bad" : undefined}
                />
              ))}
            </div>
          )
        }
      </Loaded>
    </Card>
  );
}

export function TopFaults(): ReactNode {
  const groups = useSpread(
    "top faults",
    async (client) => (await client.get("/faults/groups", { by: "code", limit: ROWS })).items,
  );
  const columns = usePlacedColumns<Schema["FaultGroup"]>([
    [
      "Code",
      ({ value, filter }) => (
        <Link to="/faults" choices={filter} className="code">
          {value}
        </Link>
      ),
      "wide",
    ],
    ["Trend", ({ trend }) => <Bars values={trend} />],
    ["Open", ({ count, filter }) => <Count value={count} to="/faults" choices={filter} tone="bad" />, "number"],
    ["Actions", ({ filter }) => <Action opens={<RecoverDialog filter={filter} />}>Recover</Action>, "actions"],
  ]);
  return (
    <Card title="What is failing">
      <LiveTable
        from={groups}
        columns={columns}
        keyOf={({ namespace, value }) => `${namespace} ${value}`}
        first={ROWS}
        empty="No fault is open."
      />
    </Card>
  );
}

export function Workers(): ReactNode {
  const queues = useSpread("queues", (client) => client.all("/queues", {}));
  const columns = usePlacedColumns<Schema["Queue"]>([
    ["Queue", ({ name }) => <Thing kind="queue" name={name} />, "wide"],
    ["Served by", (queue) => <Availability queue={queue} />],
    [
      "Waiting",
      ({ name, counts }) => <Count value={counts.waiting} to="/jobs" choices={{ queue: name, state: "waiting" }} />,
      "number",
    ],
  ]);
  return (
    <Card title="Workers and push targets">
      <Loaded from={queues}>
        {(all) => (
          <Table
            rows={all.toSorted((a, b) => b.counts.waiting - a.counts.waiting)}
            columns={columns}
            keyOf={({ namespace, name }) => `${namespace} ${name}`}
            first={ROWS}
            empty="There is no queue yet. One appears with its first job."
          />
        )}
      </Loaded>
    </Card>
  );
}

export function FiringAlerts(): ReactNode {
  const episodes = useSpread("episodes", async (client) =>
    (await client.all("/alerts", {})).flatMap(({ firing }) => firing),
  );
  const columns = usePlacedColumns<Schema["Episode"]>([
    ["Alert", ({ alert }) => <Thing kind="alert" name={alert} />],
    ["About", ({ summary }) => summary, "wide"],
    ["Began", ({ began }) => <Time at={began} />],
  ]);
  return (
    <Card title="Alerts">
      <LiveTable
        from={episodes}
        columns={columns}
        keyOf={({ id }) => id}
        first={ROWS}
        empty={
          <>
            No alert is firing. <Link to="/alerts">Set up alerts</Link>
          </>
        }
      />
    </Card>
  );
}

export function RunningRecoveries(): ReactNode {
  const recoveries = useSpread("recoveries", async (client) => {
    const states = ["running", "paused", "scheduled"] as const;
    return (await Promise.all(states.map((state) => client.get("/recoveries", { state })))).flatMap(
      ({ items }) => items,
    );
  });
  const columns = usePlacedColumns<Schema["Recovery"]>([
    [
      "Recovery",
      ({ id, name }) => (
        <Thing kind="recovery" name={id}>
          {name}
        </Thing>
      ),
    ],
    ["State", ({ state }) => <Badge state={state} />],
    ["Progress", (recovery) => <Progress recovery={recovery} />, "wide"],
  ]);
  return (
    <Card title="Recoveries">
      <LiveTable
        from={recoveries}
        columns={columns}
        keyOf={({ id }) => id}
        first={ROWS}
        empty={
          <>
            None is running. <Link to="/recoveries">See past recoveries</Link>
          </>
        }
      />
    </Card>
  );
}

export function ComingBlackouts(): ReactNode {
  const blackouts = useSpread("blackouts", async (client) => {
    const coming = (await client.get("/blackouts", {})).items.filter(({ from }) => from);
    return coming.sort((a, b) => Date.parse(a.from ?? "") - Date.parse(b.from ?? ""));
  });
  const columns = usePlacedColumns<Schema["Blackout"]>([
    ["Blackout", ({ name }) => <Thing kind="blackout" name={name} />, "wide"],
    ["Begins", ({ active, from }) => (active ? <Badge tone="warn">On now</Badge> : <Time at={from} />)],
    ["Ends", ({ to }) => to && dayAndTime(to)],
  ]);
  return (
    <Card title="Coming blackouts">
      <LiveTable
        from={blackouts}
        columns={columns}
        keyOf={({ namespace, name }) => `${namespace} ${name}`}
        first={ROWS}
        empty={
          <>
            None is planned. <Link to="/calendar">Open the calendar</Link>
          </>
        }
      />
    </Card>
  );
}

export function KeySettings(): ReactNode {
  const session = useContext(Session);
  const enabled = useMay("operator") && !session?.namespaces && !session?.queues;
  const settings = useGet("/settings", {}, { every: false, enabled });
  if (!enabled) return null;
  return (
    <Card title="Key settings" actions={<Link to="/settings">All settings</Link>}>
      <Loaded from={settings}>
        {({ items }) => (
          <Facts
            of={Object.fromEntries(
              items
                .filter(({ key }) => KEY_SETTINGS.includes(key))
                .map((setting) => [setting.key, SettingValue(setting)]),
            )}
          />
        )}
      </Loaded>
    </Card>
  );
}
