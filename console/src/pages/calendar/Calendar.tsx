import { ChevronLeft, ChevronRight, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { EndBlackoutDialog, RunScheduleDialog } from "../../actions/calendars";
import { PauseButton } from "../../actions/pauses";
import { CauseBadge } from "../../actions/why";
import { useAll, useGet } from "../../api/queries";
import type { Schema } from "../../api/types";
import { useView } from "../../app/location";
import { BlackoutEditor, OWN_ZONE, ScheduleEditor } from "../../editors/calendars";
import { DeleteButton } from "../../editors/Editor";
import { Action } from "../../ui/dialogs";
import { inWords } from "../../ui/Filters";
import { dayAndTime, dayName } from "../../ui/format";
import { Badge, Card, Page } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { type Column, LiveTable } from "../../ui/Table";
import { Time } from "../../ui/Time";
import { Deed } from "../log/Subscriptions";
import { addDays, Week } from "./Week";

type Schedule = Schema["Schedule"];

function nextOf({ next, reasons }: Schedule): ReactNode {
  const hindrance = reasons.find(({ code }) => code !== "not_due");
  return hindrance ? (
    <span title={hindrance.detail}>
      <CauseBadge code={hindrance.code} />
    </span>
  ) : (
    <Time at={next[0]} />
  );
}

const SCHEDULE_COLUMNS: Column<Schedule>[] = [
  ["Schedule", ({ name }) => name],
  [
    "When",
    ({ settings: { cron, every, at, after_start, zone } }) => (
      <>
        {cron ? <code>{cron}</code> : inWords({ every, at, after_start })} <span className="muted">{zone}</span>
      </>
    ),
    "wide",
  ],
  ["Does", ({ settings }) => <Deed action={settings.action} />],
  ["Next", nextOf],
  [
    "Last",
    ({ last: [run] }) =>
      run && (
        <span title={run.error ?? undefined}>
          <Badge state={run.outcome} /> <Time at={run.at} />
        </span>
      ),
  ],
  [
    "Actions",
    ({ name }) => (
      <>
        <Action opens={<RunScheduleDialog name={name} />}>Run now</Action>
        <PauseButton scope="schedule" name={name} />
        <Action opens={<ScheduleEditor name={name} />}>Edit</Action>
        <DeleteButton
          kind="schedule"
          plural="schedules"
          name={name}
          effect="It fires no more. What it has started goes on."
        />
      </>
    ),
    "actions",
  ],
];

const BLACKOUT_COLUMNS: Column<Schema["Blackout"]>[] = [
  ["Blackout", ({ name }) => name],
  [
    "Covers",
    ({ settings: { queues, processes, schedules, subscriptions } }) =>
      inWords({ queues, processes, schedules, subscriptions }) || "Everything",
    "wide",
  ],
  ["State", ({ active, from }) => (active ? <Badge tone="warn">On now</Badge> : from ? <Time at={from} /> : "Over")],
  ["Period", ({ from, to }) => from && to && `${dayAndTime(from)} to ${dayAndTime(to)}`],
  [
    "Actions",
    ({ name, active }) => (
      <>
        {active && <Action opens={<EndBlackoutDialog name={name} />}>End now</Action>}
        <Action opens={<BlackoutEditor name={name} />}>Edit</Action>
        <DeleteButton
          kind="blackout"
          plural="blackouts"
          name={name}
          effect="Work that it holds back goes on at once."
        />
      </>
    ),
    "actions",
  ],
];

export function Calendar(): ReactNode {
  const [view, choose] = useView();
  const asked = new Date(`${view.from}T00:00`);
  const first = addDays(Number.isNaN(asked.getTime()) ? new Date() : asked, 0);
  const calendar = useGet(
    "/calendar",
    { from: first.toISOString(), to: addDays(first, 7).toISOString() },
    { every: 10_000 },
  );
  // This locale writes dates as ISO 8601 does.
  const turn = (days: number): void => choose({ from: addDays(first, days).toLocaleDateString("sv") });
  const turning = (
    <>
      <span className="muted">{OWN_ZONE} time</span>
      <button type="button" className="icon" aria-label="The week before" onClick={() => turn(-7)}>
        <ChevronLeft />
      </button>
      <button type="button" onClick={() => choose({ from: null })}>
        Today
      </button>
      <button type="button" className="icon" aria-label="The week after" onClick={() => turn(7)}>
        <ChevronRight />
      </button>
    </>
  );
  const actions = (
    <>
      <Action opens={<ScheduleEditor />}>
        <Plus /> New schedule
      </Action>
      <Action opens={<BlackoutEditor />}>
        <Plus /> New blackout
      </Action>
    </>
  );
  return (
    <Page title="Calendar" actions={actions}>
      <Card title={`${dayName(first)} to ${dayName(addDays(first, 6))}`} actions={turning}>
        <Loaded from={calendar}>{(data) => <Week first={first} calendar={data} />}</Loaded>
      </Card>
      <Card title="Schedules">
        <LiveTable
          from={useAll("/schedules", {})}
          columns={SCHEDULE_COLUMNS}
          keyOf={({ name }) => name}
          empty="There is none yet. Make one to enqueue, start or notify at set times."
        />
      </Card>
      <Card title="Blackouts">
        <LiveTable
          from={useGet("/blackouts", {})}
          columns={BLACKOUT_COLUMNS}
          keyOf={({ name }) => name}
          empty="There is none yet. Make one so that work waits while a system is being maintained."
        />
      </Card>
    </Page>
  );
}
