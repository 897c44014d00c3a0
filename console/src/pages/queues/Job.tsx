import type { ReactNode } from "react";
import { AbortJobDialog, ReleaseDialog, RunNowDialog } from "../../actions/jobs";
import { RepairButtons } from "../../actions/repairs";
import { WhyCard } from "../../actions/why";
import { useGet } from "../../api/queries";
import type { Schema } from "../../api/types";
import { path, Thing } from "../../app/location";
import { Action } from "../../ui/dialogs";
import { ExactTime } from "../../ui/format";
import { JsonBlock } from "../../ui/Json";
import { Badge, Card, Facts, Page } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { type Column, Table } from "../../ui/Table";
import { Time } from "../../ui/Time";
import { ItemAudit } from "../Audit";

type Attempt = Schema["AttemptError"];

const ATTEMPT_COLUMNS: Column<Attempt>[] = [
  ["Attempt", ({ attempt }) => attempt],
  ["Code", ({ code }) => <code>{code}</code>],
  ["Message", ({ message }) => <span className="message">{message}</span>, "wide"],
  ["Worker", ({ worker }) => worker],
  ["Failed", ({ at }) => <Time at={at} />],
];

export function Attempts({ attempts = [] }: { attempts?: Attempt[] }): ReactNode {
  return (
    <Card title="Failed attempts">
      <Table rows={attempts} columns={ATTEMPT_COLUMNS} keyOf={(_, index) => index} empty="No attempt has failed." />
    </Card>
  );
}

function JobActions({ job }: { job: Schema["Job"] }): ReactNode {
  const { id, state, due } = job;
  const fault = useGet("/faults/{id}", { id: job.fault ?? "" }, { enabled: state === "faulted" });
  if (state === "faulted") return fault.data && <RepairButtons fault={fault.data} />;
  if (job.ended) return null;
  return (
    <>
      {state === "waiting" && due && <Action opens={<RunNowDialog id={id} />}>Run now</Action>}
      {state === "leased" && <Action opens={<ReleaseDialog id={id} />}>Release</Action>}
      <Action look="danger" opens={<AbortJobDialog job={job} />}>
        Abort
      </Action>
    </>
  );
}

export function Job({ id }: { id: string }): ReactNode {
  const live = useGet("/jobs/{id}", { id });
  const { data } = live;
  const isUnfinished = !!data && !data.ended;
  const why = useGet("/why/{what}", { what: id }, { enabled: isUnfinished });
  const within: [string, string][] = [["Queues", "/queues"]];
  if (data) within.push([data.queue, path`/queues/${data.queue}`]);
  return (
    <Page
      title={`Job ${id}`}
      within={within}
      beside={data && <Badge state={data.state} />}
      actions={data && <JobActions job={data} />}
    >
      <Loaded from={live}>
        {(job) => (
          <>
            {isUnfinished && <WhyCard causes={why.data?.reasons} />}
            <Card title="Details">
              <Facts
                of={{
                  Created: <ExactTime at={job.created} />,
                  Due: job.due && <Time at={job.due} />,
                  Ended: job.ended && <ExactTime at={job.ended} />,
                  Attempts: job.ended ? job.attempt : `${job.attempt} made, ${job.attempts_left} left`,
                  Priority: job.priority,
                  Key: job.key,
                  "Dedupe key": job.dedupe,
                  Worker: job.worker,
                  Instance: job.task && <Thing kind="instance" name={job.task.instance} />,
                  Element: job.task?.element,
                  Fault: job.fault && <Thing kind="fault" name={job.fault} />,
                  "Aborted by": job.aborted && [job.aborted.by, job.aborted.reason].filter(Boolean).join(": "),
                }}
              />
            </Card>
            {!job.task && (
              <Card title="Payload">
                <JsonBlock value={job.payload} name="payload" />
              </Card>
            )}
            {job.output !== undefined && job.output !== null && (
              <Card title="Output">
                <JsonBlock value={job.output} name="output" />
              </Card>
            )}
            <Attempts attempts={job.errors} />
            <ItemAudit item={id} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
