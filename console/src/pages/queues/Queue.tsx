import { Plus, SlidersHorizontal } from "lucide-react";
import type { ReactNode } from "react";
import { EnqueueDialog } from "../../actions/jobs";
import { PauseButton } from "../../actions/pauses";
import { WhyCard } from "../../actions/why";
import { useGet } from "../../api/queries";
import type { Schema } from "../../api/types";
import { QueueEditor } from "../../editors/queues";
import { Action } from "../../ui/dialogs";
import { inWords } from "../../ui/Filters";
import { duration, perSecond, words } from "../../ui/format";
import { Card, Facts, Page, Stat } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { Activity } from "../Activity";
import { JOB_STATES, JobList } from "./Jobs";
import { Availability } from "./Queues";

const spread = (times?: Schema["Percentiles"] | null): string | undefined =>
  times ? `${duration(times.p50)} median, ${duration(times.p99)} p99` : undefined;

export function Queue({ name }: { name: string }): ReactNode {
  const queue = useGet("/queues/{queue}", { queue: name });
  const actions = (
    <>
      <PauseButton scope="queue" name={name} />
      <Action opens={<QueueEditor name={name} />}>
        <SlidersHorizontal /> Limits and settings
      </Action>
      <Action opens={<EnqueueDialog queue={name} />}>
        <Plus /> Enqueue
      </Action>
    </>
  );
  return (
    <Page
      title={name}
      within={[["Queues", "/queues"]]}
      beside={queue.data && <Availability queue={queue.data} />}
      actions={actions}
    >
      <Loaded from={queue}>
        {({ counts, status, settings }) => (
          <>
            <div className="stats">
              {JOB_STATES.map((state) => (
                <Stat
                  key={state}
                  label={words(state)}
                  value={counts[state]}
                  to="/jobs"
                  choices={{ queue: name, state }}
                  tone={state === "faulted" ? "bad" : undefined}
                />
              ))}
            </div>
            <WhyCard causes={status.reasons} />
            <Activity of={{ queue: name }} />
            <div className="halves">
              <Card title="Lately">
                <Facts
                  of={{
                    In: perSecond(status.arrival_rate),
                    Out: perSecond(status.drain_rate),
                    "Oldest ready job": duration(status.oldest_ready),
                    "Wait for a worker": spread(status.wait_time),
                    "Run time": spread(status.run_time),
                    Delayed: counts.delayed || undefined,
                    "Behind their key": counts.blocked || undefined,
                    Workers: status.workers.join(", "),
                  }}
                />
              </Card>
              <Card title="Settings">
                <Facts
                  of={Object.fromEntries(
                    Object.entries(settings).map(([key, value]) => [
                      words(key),
                      value && typeof value === "object" ? inWords(value) : value,
                    ]),
                  )}
                />
              </Card>
            </div>
            <JobList queue={name} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
