import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { PauseButton } from "../../actions/pauses";
import { DisableDialog, EnableDialog, MoveDialog } from "../../actions/watermarks";
import { WhyButton, WhyCard } from "../../actions/why";
import { useAll, useGet } from "../../api/queries";
import type { Schema } from "../../api/types";
import { Link, Thing, useGo, useView } from "../../app/location";
import { DeleteButton } from "../../editors/Editor";
import { SubscriptionEditor } from "../../editors/subscriptions";
import { Action } from "../../ui/dialogs";
import { isNamed, NameFilter } from "../../ui/Filters";
import { count, counted, duration, perSecond, words } from "../../ui/format";
import { Badge, Card, Count, Facts, Page, Tabs } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { type Column, Table } from "../../ui/Table";
import { Time } from "../../ui/Time";
import { Activity } from "../Activity";

type Subscription = Schema["Subscription"];

export const LOG_TABS = { "/subscriptions": "Subscriptions", "/records": "Records", "/events": "Events" };

/** What a schedule or a subscription does. */
export function Deed({ action }: { action: Schema["Reaction"] | Schema["Action"] }): ReactNode {
  const kinds = { enqueue: "queue", start: "process", notify: "channel", recover: "search", message: "", publish: "" };
  const [verb, target] = Object.entries(action).find(([name, value]) => name in kinds && value) ?? [];
  return verb ? (
    <p>
      {words(verb)} <Thing kind={kinds[verb as keyof typeof kinds]} name={`${target}`} />
    </p>
  ) : (
    "Patch the record"
  );
}

function Source({ settings: { records, events } }: Subscription): ReactNode {
  return records ? (
    <Link to="/records" choices={{ class: records }}>
      {records} records
    </Link>
  ) : (
    <Link to="/events" choices={{ type: events }}>
      {events} events
    </Link>
  );
}

const standing = ({ enabled, lag }: Subscription): ReactNode => <Badge state={enabled ? lag.trend : "disabled"} />;
const behind = ({ lag }: Subscription): ReactNode => (
  <Count value={lag.events} to="/events" choices={{ from: lag.watermark + 1 }} tone="warn" />
);
const faults = ({ name, faults: all }: Subscription): ReactNode => (
  <Count value={all} to="/faults" choices={{ subscription: name, category: "any" }} tone="bad" />
);

const COLUMNS: Column<Subscription>[] = [
  ["Subscription", ({ name }) => <Thing kind="subscription" name={name} />],
  ["Trend", standing],
  ["Follows", (subscription) => <Source {...subscription} />],
  ["Does", ({ settings }) => <Deed action={settings.action} />, "wide"],
  ["Behind", behind, "number"],
  ["Lag", ({ lag }) => lag.events > 0 && duration(lag.time), "number"],
  ["Matches", ({ matches }) => count(matches), "number"],
  ["Faults", faults, "number"],
  ["Actions", ({ name, lag }) => lag.events > 0 && <WhyButton what={name} />, "actions"],
];

export function Subscriptions(): ReactNode {
  const [{ name }] = useView();
  return (
    <Page
      title="Subscriptions"
      actions={
        <Action look="primary" opens={<SubscriptionEditor />}>
          <Plus /> New subscription
        </Action>
      }
    >
      <Tabs label="The log" tabs={LOG_TABS} current="/subscriptions" />
      <Card title="Most behind first" actions={<NameFilter label="Find a subscription" />}>
        <Loaded from={useAll("/subscriptions", {})}>
          {(all) => (
            <Table
              rows={all.filter((each) => isNamed(each.name, name)).sort((a, b) => b.lag.events - a.lag.events)}
              columns={COLUMNS}
              keyOf={(each) => each.name}
              empty={
                name
                  ? "No subscription has that in its name."
                  : "There is none yet. Make one to act on changes of records, or on events."
              }
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}

function Controls({ name, enabled, lag }: Subscription): ReactNode {
  const go = useGo();
  return (
    <>
      <PauseButton scope="subscription" name={name} />
      <Action opens={enabled ? <DisableDialog name={name} /> : <EnableDialog name={name} />}>
        {enabled ? "Disable" : "Enable"}
      </Action>
      <Action opens={<SubscriptionEditor name={name} />}>Edit</Action>
      <DeleteButton
        kind="subscription"
        plural="subscriptions"
        name={name}
        effect={`It loses its watermark, and never acts on the ${counted(lag.events, "event")} behind it.`}
        onDeleted={() => go("/subscriptions")}
      />
    </>
  );
}

export function Subscription({ name }: { name: string }): ReactNode {
  const live = useGet("/subscriptions/{name}", { name });
  const moves = (
    <>
      <Action opens={<MoveDialog name={name} direction="rewind" />}>Rewind</Action>
      <Action opens={<MoveDialog name={name} direction="skip" />}>Skip forward</Action>
    </>
  );
  return (
    <Page
      title={name}
      within={[["Subscriptions", "/subscriptions"]]}
      beside={live.data && standing(live.data)}
      actions={live.data && <Controls {...live.data} />}
    >
      <Loaded from={live}>
        {(subscription) => {
          const { lag, settings, last_run } = subscription;
          return (
            <>
              <WhyCard causes={subscription.reasons} />
              <div className="halves">
                <Card title="Watermark" actions={moves}>
                  <Facts
                    of={{
                      Position: count(lag.watermark),
                      "Events behind": behind(subscription),
                      Lag: lag.events > 0 && duration(lag.time),
                      "Catches up in": lag.events > 0 && duration(lag.catch_up),
                      "New matches": lag.arrival_rate && perSecond(lag.arrival_rate),
                      Matches: count(subscription.matches),
                      Faults: faults(subscription),
                      "Last match": last_run && <Time at={last_run.at} />,
                    }}
                  />
                </Card>
                <Card title="Rule">
                  <Facts
                    of={{
                      Follows: <Source {...subscription} />,
                      On: settings.on?.join(", "),
                      Does: <Deed action={settings.action} />,
                      Rate: settings.rate,
                      Batch: settings.batch,
                      Interval: settings.interval,
                      Every: settings.every,
                    }}
                  />
                  {settings.when && (
                    <p className="padded">
                      <code>{settings.when}</code>
                    </p>
                  )}
                </Card>
              </div>
              <Activity of={{ subscription: name }} />
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
