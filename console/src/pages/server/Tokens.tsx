import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useGet } from "../../api/queries";
import type { Schema } from "../../api/types";
import { Link } from "../../app/location";
import { definitionOf } from "../../editors/layout";
import { Action, Dialog, Modal, useShow } from "../../ui/dialogs";
import { Field, type FieldProps, typedTime } from "../../ui/fields";
import { words } from "../../ui/format";
import { CopyButton } from "../../ui/Json";
import { Card, optionsOf } from "../../ui/layout";
import { type Column, LiveTable } from "../../ui/Table";
import { Time } from "../../ui/Time";
import { Server } from "./Settings";

const FIELDS: FieldProps[] = [
  { name: "name", label: "Name", required: true },
  { name: "role", label: "Role", options: optionsOf(["viewer", "worker", "producer", "operator", "admin"]) },
  { name: "namespaces", label: "Namespaces", kind: "list", placeholder: "All" },
  { name: "queues", label: "Queues", kind: "list", placeholder: "All" },
  { name: "expires", label: "Expires", kind: "time" },
];

function Secret({ token: { name, secret } }: { token: Schema["Token"] }): ReactNode {
  return (
    <Modal title={`The token ${name}`}>
      <div className="dialog-body">
        <p>Copy it now. The server keeps only its hash.</p>
        <p className="quote">
          <code>{secret}</code> <CopyButton text={secret ?? ""} label="Copy the token" />
        </p>
      </div>
    </Modal>
  );
}

function NewTokenDialog(): ReactNode {
  const show = useShow();
  return (
    <Dialog
      title="New token"
      confirm="Make the token"
      done="The token is made."
      initial={{ role: "viewer" }}
      run={async (client, values) => {
        const wanted = definitionOf<Schema["NewToken"]>(FIELDS, { ...values, expires: typedTime(values.expires) }, {});
        show(<Secret token={await client.post("/tokens", {}, wanted)} />);
      }}
    >
      {FIELDS.map((field) => (
        <Field key={field.name} {...field} />
      ))}
    </Dialog>
  );
}

function RevokeDialog({ name }: { name: string }): ReactNode {
  return (
    <Dialog
      title={`Revoke the token ${name}`}
      confirm="Revoke 1 token"
      done={`Revoked ${name}.`}
      isDestructive
      run={(client) => client.send("delete", "/tokens/{name}", { name })}
    >
      <p>Every node refuses it from now on, and its sessions end. It cannot be undone.</p>
    </Dialog>
  );
}

const COLUMNS: Column<Schema["Token"]>[] = [
  [
    "Token",
    ({ name }) => (
      <Link to="/audit" choices={{ by: name }}>
        {name}
      </Link>
    ),
  ],
  ["Role", ({ role }) => words(role)],
  ["Namespaces", ({ namespaces }) => namespaces?.join(", ") ?? "All"],
  ["Queues", ({ queues }) => queues?.join(", ") ?? "All", "wide"],
  ["Created", ({ created }) => <Time at={created} />],
  ["Expires", ({ expires }) => (expires ? <Time at={expires} /> : "Never")],
  [
    "Actions",
    ({ name }) => (
      <Action look="danger" needs="admin" opens={<RevokeDialog name={name} />}>
        Revoke
      </Action>
    ),
    "actions",
  ],
];

export function Tokens(): ReactNode {
  return (
    <Server
      tab="/tokens"
      actions={
        <Action look="primary" needs="admin" opens={<NewTokenDialog />}>
          <Plus /> New token
        </Action>
      }
    >
      <Card title="Tokens">
        <LiveTable
          from={useGet("/tokens", {})}
          columns={COLUMNS}
          keyOf={({ name }) => name}
          empty="The store has none. Make one for each worker, producer and person."
        />
      </Card>
    </Server>
  );
}
