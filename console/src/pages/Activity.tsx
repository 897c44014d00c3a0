// Throughput, backlog and faults over time.
import type { ReactNode } from "react";
import { Client } from "../api/client";
import { useClient, useLive } from "../api/queries";
import type { Params, Schema } from "../api/types";
import { useView } from "../app/location";
import { type Series, TimeChart } from "../ui/charts";
import { millis, sum } from "../ui/format";
import { Card, Switch } from "../ui/layout";
import { Loaded } from "../ui/states";

type Point = Schema["ActivityPoint"];
type Measure = Exclude<keyof Point, "at">;
type Subject = Omit<Params<"get", "/activity">, "within">;
type Place = Pick<Series, "to" | "choices">;

const SPANS = ["15m", "1h", "24h", "7d", "30d"];
const MEASURES: Measure[] = ["arrived", "completed", "faulted", "backlog", "open_faults"];

/** So that a namespace that is seconds old has a line too. */
const FEWEST_POINTS = 20;

function addedUp(all: Schema["Activity"][]): Schema["Activity"] {
  const step = all[0]?.step ?? "";
  const byTime = new Map<string, Point>();
  for (const point of all.flatMap(({ points }) => points)) {
    const before = byTime.get(point.at);
    byTime.set(point.at, {
      ...point,
      ...Object.fromEntries(MEASURES.map((name) => [name, point[name] + (before?.[name] ?? 0)])),
    });
  }
  const points = [...byTime.values()].sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  while (points[0] && points.length < FEWEST_POINTS) {
    const at = new Date(Date.parse(points[0].at) - millis(step)).toISOString();
    points.unshift({ at, arrived: 0, completed: 0, faulted: 0, backlog: 0, open_faults: 0 });
  }
  return { step, points };
}

/** The label of each measure, and the list behind it. */
function legends(of: Subject, since: string): Record<Measure, [string, Place]> {
  const faults = {
    faulted: ["Raised", { to: "/faults", choices: { ...of, since, category: "any" } }],
    open_faults: ["Open", { to: "/faults", choices: of }],
  } satisfies Record<string, [string, Place]>;
  if (of.subscription) {
    const log = { to: "/events" };
    return { arrived: ["Events", log], completed: ["Matches", log], backlog: ["Events behind", log], ...faults };
  }
  const list = (choices: object): Place => ({
    to: of.process ? "/instances" : "/jobs",
    choices: { ...of, ...choices },
  });
  return {
    arrived: [of.process ? "Started" : "Arrived", list({ since })],
    completed: ["Completed", list({ state: "completed", since })],
    backlog: of.process ? ["Unfinished", list({})] : ["Waiting", list({ state: "waiting" })],
    ...faults,
  };
}

export function Activity({ of = {}, namespaces }: { of?: Subject; namespaces?: string[] }): ReactNode {
  const [{ within = "1h" }, choose] = useView();
  const own = useClient().namespace;
  const read = async (): Promise<Schema["Activity"]> =>
    addedUp(
      await Promise.all((namespaces ?? [own]).map((name) => new Client(name).get("/activity", { ...of, within }))),
    );
  const activity = useLive(["activity", of, within, namespaces], read, { every: 5000, keep: true });
  return (
    <Card
      title="Activity"
      actions={
        <Switch
          label="Span"
          options={SPANS.map((span) => [span, span])}
          value={within}
          onChange={(span) => choose({ within: span })}
        />
      }
    >
      <Loaded from={activity}>
        {({ step, points }) => {
          const times = points.map(({ at }) => Date.parse(at));
          const series = (measure: Measure, tone: Series["tone"]): Series => {
            const [label, place] = legends(of, within)[measure];
            const values = points.map((point) => point[measure]);
            const isLevel = measure === "backlog" || measure === "open_faults";
            return { label, tone, values, summary: isLevel ? (values.at(-1) ?? 0) : sum(values), ...place };
          };
          return (
            <div className="charts">
              <TimeChart
                title={`Throughput, by ${step}`}
                times={times}
                series={[series("arrived", "info"), series("completed", "good")]}
              />
              <TimeChart
                title={of.subscription ? "Lag" : "Backlog"}
                times={times}
                series={[series("backlog", "warn")]}
              />
              <TimeChart
                title="Faults"
                times={times}
                series={[series("faulted", "plain"), series("open_faults", "bad")]}
              />
            </div>
          );
        }}
      </Loaded>
    </Card>
  );
}
