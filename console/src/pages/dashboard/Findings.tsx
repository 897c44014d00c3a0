import { CircleCheck } from "lucide-react";
import { type ReactNode, useContext, useState } from "react";
import { Remedied } from "../../actions/remedies";
import { Namespace, useClient, useGet } from "../../api/queries";
import { counted, withLocalTimes } from "../../ui/format";
import { Badge, Card } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { Spread } from "./spread";

const SHOWN_AT_FIRST = 6;

function Evidence({ lines: [first, ...rest] }: { lines: string[] }): ReactNode {
  if (rest.length === 0) return <p className="muted">{first}</p>;
  return (
    <details className="muted">
      <summary>{first}</summary>
      <p className="message evidence">{rest.join("\n")}</p>
    </details>
  );
}

export function Findings(): ReactNode {
  const namespaces = useContext(Spread);
  const own = useClient().namespace;
  const [isWhole, setWhole] = useState(false);
  const checkup = useGet("/doctor", {}, { every: 3000 });
  return (
    <Card title="Findings">
      <Loaded from={checkup}>
        {(data) => {
          const findings = data.findings.filter(({ namespace }) => !namespace || namespaces.includes(namespace));
          const elsewhere = data.findings.length - findings.length;
          return (
            <>
              {findings.length === 0 && (
                <p className="healthy">
                  <CircleCheck /> The doctor finds nothing wrong.
                </p>
              )}
              <ul>
                {findings.slice(0, isWhole ? undefined : SHOWN_AT_FIRST).map((finding) => (
                  <Namespace
                    key={`${finding.namespace} ${finding.code} ${finding.about} ${finding.remedy}`}
                    value={finding.namespace ?? own}
                  >
                    <Remedied cause={finding} label={<Badge state={finding.severity} />}>
                      {namespaces.length > 1 && finding.namespace && (
                        <p className="muted">In namespace {finding.namespace}</p>
                      )}
                      <Evidence lines={finding.evidence.map(withLocalTimes)} />
                    </Remedied>
                  </Namespace>
                ))}
              </ul>
              {!isWhole && findings.length > SHOWN_AT_FIRST && (
                <footer>
                  <button type="button" onClick={() => setWhole(true)}>
                    Show all {findings.length}
                  </button>
                </footer>
              )}
              {elsewhere > 0 && (
                <footer className="muted">
                  Other namespaces have {counted(elsewhere, "finding")}. Choose All namespaces above to see them.
                </footer>
              )}
            </>
          );
        }}
      </Loaded>
    </Card>
  );
}
