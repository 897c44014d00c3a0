import type { ReactNode } from "react";
import { useGet } from "../api/queries";
import type { Schema } from "../api/types";
import { Modal, useShow } from "../ui/dialogs";
import { Badge, Card } from "../ui/layout";
import { Empty, Loaded } from "../ui/states";
import { Time } from "../ui/Time";
import { Remedied } from "./remedies";

type Cause = Schema["Cause"];

export function Causes({ causes }: { causes: Cause[] }): ReactNode {
  if (causes.length === 0) return <Empty>Nothing holds it up.</Empty>;
  return (
    <ul>
      {causes.map((cause) => (
        <Remedied
          key={`${cause.code} ${cause.about} ${cause.remedy}`}
          cause={cause}
          label={<CauseBadge code={cause.code} />}
        >
          {cause.until && (
            <p className="muted">
              It ends <Time at={cause.until} />.
            </p>
          )}
        </Remedied>
      ))}
    </ul>
  );
}

export function CauseBadge({ code }: { code: string }): ReactNode {
  const isHarmless = ["not_due", "running", "join", "message", "rate", "catching_up"].includes(code);
  const isGrave = ["faulted", "no_worker", "breaker", "max_depth", "no_target"].includes(code);
  return <Badge state={code} tone={isHarmless ? "info" : isGrave ? "bad" : "warn"} />;
}

export function WhyCard({ causes }: { causes?: Cause[] }): ReactNode {
  return causes?.length ? (
    <Card title="Why is this waiting?">
      <Causes causes={causes} />
    </Card>
  ) : null;
}

function WhyDialog({ what }: { what: string }): ReactNode {
  return (
    <Modal title="Why is this waiting?">
      <Loaded from={useGet("/why/{what}", { what })}>{({ reasons }) => <Causes causes={reasons} />}</Loaded>
    </Modal>
  );
}

export function WhyButton({ what }: { what: string }): ReactNode {
  const show = useShow();
  return (
    <button type="button" onClick={() => show(<WhyDialog what={what} />)}>
      Why?
    </button>
  );
}
