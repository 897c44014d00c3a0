import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useAll } from "../../api/queries";
import type { Schema } from "../../api/types";
import { Link } from "../../app/location";
import { DeleteButton } from "../../editors/Editor";
import { PolicyEditor } from "../../editors/hospital";
import { Action } from "../../ui/dialogs";
import { inWords } from "../../ui/Filters";
import { words } from "../../ui/format";
import { Card } from "../../ui/layout";
import { type Column, LiveTable } from "../../ui/Table";
import { Hospital } from "./Hospital";

const COLUMNS: Column<Schema["Policy"]>[] = [
  [
    "Policy",
    ({ name }) => (
      <Link to="/faults" choices={{ policy: name, category: "any" }}>
        {name}
      </Link>
    ),
  ],
  ["Covers", ({ settings: { queues, process, element } }) => inWords({ queues, process, element }) || "All work"],
  ["When", ({ settings: { when } }) => (when ? <code>{when}</code> : "Any failure"), "wide"],
  ["Attempts", ({ settings }) => settings.attempts, "number"],
  ["Backoff", ({ settings }) => settings.backoff, "number"],
  [
    "Then",
    ({ settings: { then: last } }) =>
      last && typeof last === "object" ? `Move to ${last.move}` : words(last ?? "hold"),
  ],
  [
    "Actions",
    ({ name }) => (
      <>
        <Action opens={<PolicyEditor name={name} />}>Edit</Action>
        <DeleteButton
          kind="policy"
          plural="policies"
          name={name}
          effect="Later failures follow the next policy that covers them, or their queue's settings."
        />
      </>
    ),
    "actions",
  ],
];

export function Policies(): ReactNode {
  return (
    <Hospital
      tab="/policies"
      actions={
        <Action look="primary" opens={<PolicyEditor />}>
          <Plus /> New policy
        </Action>
      }
    >
      <Card title="Policies">
        <LiveTable
          from={useAll("/policies", {})}
          columns={COLUMNS}
          keyOf={({ name }) => name}
          empty="With no policy, work is held as a fault after its last attempt. Make one to retry longer, skip or move it."
        />
      </Card>
    </Hospital>
  );
}
