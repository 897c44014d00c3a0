import type { ReactNode } from "react";
import { RepairButtons } from "../../actions/repairs";
import { useGet } from "../../api/queries";
import { Link, Thing } from "../../app/location";
import { ExactTime, words } from "../../ui/format";
import { Badge, Card, Facts, Page } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { ItemAudit } from "../Audit";
import { Attempts } from "../queues/Job";
import { Where } from "./Faults";

export function Fault({ id }: { id: string }): ReactNode {
  const live = useGet("/faults/{id}", { id });
  const { data } = live;
  return (
    <Page
      title={`Fault ${id}`}
      within={[["Hospital", "/faults"]]}
      beside={data && <Badge state={data.state} />}
      actions={data && <RepairButtons fault={data} />}
    >
      <Loaded from={live}>
        {(fault) => (
          <>
            <Card
              title={fault.code}
              actions={
                <Link to="/faults" choices={{ code: fault.code, signature: fault.signature }}>
                  Open faults like this
                </Link>
              }
            >
              <p className="message padded">{fault.message}</p>
              {fault.inbox_row && <p className="message padded code">{fault.inbox_row}</p>}
              <Facts
                of={{
                  Where: <Where fault={fault} />,
                  Raised: <ExactTime at={fault.raised} />,
                  Category: words(fault.category),
                  Type: words(fault.type),
                  Job: fault.job && <Thing kind="job" name={fault.job} />,
                  Queue: fault.queue && <Thing kind="queue" name={fault.queue} />,
                  Event: fault.event && (
                    <Link to="/events" choices={{ from: fault.event }}>
                      {fault.event}
                    </Link>
                  ),
                  Worker: fault.worker,
                  Target: fault.target,
                  Policy: fault.policy && <Thing kind="policy" name={fault.policy} />,
                  "The policy failed": fault.policy_problem,
                  "Failed again after": fault.after_recovery && <Thing kind="recovery" name={fault.after_recovery} />,
                  Closed: fault.closed && <ExactTime at={fault.closed} />,
                  "Closed by": fault.closed_by,
                }}
              />
            </Card>
            {fault.job && <Attempts attempts={fault.attempts} />}
            <ItemAudit item={id} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
