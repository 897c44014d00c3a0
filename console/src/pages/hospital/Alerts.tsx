import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { CauseBadge } from "../../actions/why";
import { useAll } from "../../api/queries";
import type { Schema } from "../../api/types";
import { Link } from "../../app/location";
import { DeleteButton } from "../../editors/Editor";
import { AlertEditor, ChannelEditor } from "../../editors/hospital";
import { Action, Dialog } from "../../ui/dialogs";
import { inWords } from "../../ui/Filters";
import { counted, words } from "../../ui/format";
import { Badge, Card, Count } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { type Column, LiveTable, Table } from "../../ui/Table";
import { Time } from "../../ui/Time";
import { Hospital } from "./Hospital";

type Alert = Schema["Alert"];
type Episode = Schema["Episode"];

function watched({
  faults,
  doctor,
  count,
  within,
  queues,
  subscriptions,
  age,
  depth,
  lag,
  behind,
}: Alert["settings"]): string {
  if (faults) return [counted(count ?? 1, "fault"), inWords({ ...faults, within })].filter(Boolean).join(": ");
  if (doctor) return ["Findings", inWords(doctor)].filter(Boolean).join(": ");
  return words(inWords({ age, depth, lag, behind, queues, subscriptions }));
}

function standing({ firing, reasons }: Alert): ReactNode {
  if (firing.length > 0) return <Badge state="firing" />;
  return reasons[0] ? (
    <span title={reasons[0].detail}>
      <CauseBadge code={reasons[0].code} />
    </span>
  ) : (
    <Badge tone="good">Quiet</Badge>
  );
}

const ALERT_COLUMNS: Column<Alert>[] = [
  ["Alert", ({ name }) => name],
  ["State", standing],
  ["Watches", ({ settings }) => watched(settings), "wide"],
  ["Notifies", ({ settings }) => settings.notify?.join(", ")],
  [
    "Actions",
    ({ name, firing }) => (
      <>
        <Action opens={<AlertEditor name={name} />}>Edit</Action>
        <DeleteButton
          kind="alert"
          plural="alerts"
          name={name}
          effect={`It notifies nobody any more. It has ${counted(firing.length, "firing episode")}.`}
        />
      </>
    ),
    "actions",
  ],
];

function About({ episode: { link, about } }: { episode: Episode }): ReactNode {
  const { pathname, searchParams } = new URL(link, location.href);
  return (
    <Link to={pathname} choices={Object.fromEntries(searchParams)}>
      {about}
    </Link>
  );
}

const EPISODE_COLUMNS: Column<Episode>[] = [
  ["Alert", ({ alert }) => alert],
  ["About", (episode) => <About episode={episode} />],
  ["What it saw", ({ summary }) => summary, "wide"],
  ["Began", ({ began }) => <Time at={began} />],
  ["Ended", ({ ended }) => (ended ? <Time at={ended} /> : <Badge state="firing" />)],
];

function TestDialog({ name }: { name: string }): ReactNode {
  return (
    <Dialog
      title={`Test the channel ${name}`}
      confirm="Send a test"
      done="The test was delivered."
      run={async (client) => {
        const { delivered, detail } = await client.post("/channels/{name}/test", { name });
        if (!delivered) throw new Error(detail);
      }}
    >
      <p>One real notification goes out.</p>
    </Dialog>
  );
}

const CHANNEL_COLUMNS: Column<Schema["Channel"]>[] = [
  ["Channel", ({ name }) => name],
  [
    "Goes to",
    ({ settings, problem }) => (
      <>
        {settings.webhook ?? settings.email?.join(", ")}
        {problem && <p className="warning">{problem}</p>}
      </>
    ),
    "wide",
  ],
  ...(["waiting", "faulted", "completed"] as const).map(
    (state): Column<Schema["Channel"]> => [
      words(state),
      ({ queue, counts }) => (
        <Count
          value={counts[state]}
          to="/jobs"
          choices={{ queue, state }}
          tone={state === "faulted" ? "bad" : undefined}
        />
      ),
      "number",
    ],
  ),
  [
    "Actions",
    ({ name, counts }) => (
      <>
        <Action opens={<TestDialog name={name} />}>Test</Action>
        <Action needs="admin" opens={<ChannelEditor name={name} />}>
          Edit
        </Action>
        <DeleteButton
          kind="channel"
          plural="channels"
          name={name}
          effect={`Nothing more is delivered to it. It has ${counted(counts.waiting, "waiting notification")}.`}
        />
      </>
    ),
    "actions",
  ],
];

export function Alerts(): ReactNode {
  const alerts = useAll("/alerts", {});
  const newestFirst = (all: Alert[]): Episode[] =>
    all.flatMap(({ firing, past }) => [...firing, ...past]).sort((a, b) => Date.parse(b.began) - Date.parse(a.began));
  return (
    <Hospital
      tab="/alerts"
      actions={
        <Action look="primary" opens={<AlertEditor />}>
          <Plus /> New alert
        </Action>
      }
    >
      <Card title="Alerts">
        <LiveTable
          from={alerts}
          columns={ALERT_COLUMNS}
          keyOf={({ name }) => name}
          empty="There is none yet. Make one to be told of faults, backlogs, lag or the doctor's findings."
        />
      </Card>
      <Card title="Episodes">
        <Loaded from={alerts}>
          {(all) => (
            <Table
              rows={newestFirst(all)}
              columns={EPISODE_COLUMNS}
              keyOf={({ id }) => id}
              first={20}
              empty="No alert has fired."
            />
          )}
        </Loaded>
      </Card>
      <Card
        title="Channels"
        actions={
          <Action needs="admin" opens={<ChannelEditor />}>
            <Plus /> New channel
          </Action>
        }
      >
        <LiveTable
          from={useAll("/channels", {})}
          columns={CHANNEL_COLUMNS}
          keyOf={({ name }) => name}
          empty="There is none yet. An alert needs one to reach people, by webhook or mail."
        />
      </Card>
    </Hospital>
  );
}
