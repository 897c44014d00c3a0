import type { ReactNode } from "react";
import { NodeDialog, PreferDialog } from "../../actions/nodes";
import { useGet } from "../../api/queries";
import type { Schema } from "../../api/types";
import { Link, useView } from "../../app/location";
import { Action } from "../../ui/dialogs";
import { count, duration, words } from "../../ui/format";
import { Badge, Card, type Tone } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { type Column, PAGE_SIZE, PagedTable, Table } from "../../ui/Table";
import { Time } from "../../ui/Time";
import { Server } from "./Settings";

type Node = Schema["Node"];
type Namespace = Schema["Namespace"];

const TONES: Record<Schema["NodeRole"] | Schema["NodeState"], Tone> = {
  up: "good",
  active: "good",
  standby: "info",
  drained: "warn",
  stopping: "warn",
  disabled: "warn",
  stepped_back: "bad",
  down: "bad",
};

function StartError({ last_start_error: error }: Node): ReactNode {
  return (
    error && (
      <>
        <Time at={error.at} />, {error.namespace}: {error.cause}
      </>
    )
  );
}

const NODE_COLUMNS: Column<Node>[] = [
  ["Node", ({ name, url }) => <span title={url}>{name}</span>],
  ["State", ({ state }) => <Badge state={state} tone={TONES[state]} />],
  ["Heartbeat", ({ heartbeat_age }) => `${duration(heartbeat_age)} ago`],
  ["Version", ({ version }) => version],
  ["Last start error", (node) => <StartError {...node} />, "wide"],
  ["Forwarded", ({ forwarded }) => `${count(forwarded.sent)} out, ${count(forwarded.received)} in`, "number"],
  [
    "Actions",
    ({ name, state }) =>
      (["enable", "drain", "disable"] as const)
        .filter(
          (verb) =>
            verb !== { up: "enable", drained: "drain", disabled: "disable", stopping: "drain", down: "drain" }[state],
        )
        .map((verb) => (
          <Action key={verb} opens={<NodeDialog node={name} verb={verb} />}>
            {words(verb)}
          </Action>
        )),
    "actions",
  ],
];

function Role({ node, namespace }: { node: Node; namespace: string }): ReactNode {
  const role = node.namespaces.find(({ name }) => name === namespace)?.role;
  if (!role) return null;
  const verb = ["disabled", "drained", "stepped_back"].includes(role) ? "enable" : "disable";
  return (
    <span className="row">
      <Badge state={role} tone={TONES[role]} />
      {role !== "down" && (
        <Action opens={<NodeDialog node={node.name} verb={verb} namespace={namespace} />}>{words(verb)}</Action>
      )}
    </span>
  );
}

function namespaceColumns(nodes: Node[]): Column<Namespace>[] {
  return [
    [
      "Namespace",
      ({ name }) => (
        <Link to="/" choices={{ namespace: name }}>
          {name}
        </Link>
      ),
    ],
    ...nodes.map((node): Column<Namespace> => [`On ${node.name}`, ({ name }) => <Role node={node} namespace={name} />]),
    ["Preferred", ({ preferred_node }) => preferred_node, "wide"],
    [
      "Actions",
      ({ name, preferred_node }) => (
        <Action
          opens={<PreferDialog name={name} node={preferred_node ?? undefined} nodes={nodes.map((node) => node.name)} />}
        >
          Prefer a node
        </Action>
      ),
      "actions",
    ],
  ];
}

const FAILOVER_COLUMNS: Column<Schema["Failover"]>[] = [
  ["When", ({ at }) => <Time at={at} />],
  ["Namespace", ({ namespace }) => namespace],
  ["From", ({ from }) => from],
  ["To", ({ to }) => to],
  [
    "Cause",
    ({ cause }) => <Badge state={cause} tone={cause === "lost" || cause === "start_failed" ? "bad" : "plain"} />,
    "wide",
  ],
  ["Gap", ({ gap }) => duration(gap), "number"],
];

export function Nodes(): ReactNode {
  const namespaces = useGet("/namespaces", {}).data?.items ?? [];
  const failovers = useGet("/failovers", { cursor: useView()[0].cursor, limit: PAGE_SIZE });
  return (
    <Server tab="/nodes">
      <Loaded from={useGet("/nodes", {})}>
        {({ items: nodes }) => (
          <>
            <Card title="Nodes">
              <Table
                rows={nodes}
                columns={NODE_COLUMNS}
                keyOf={({ name }) => name}
                empty="No node has sent a heartbeat."
              />
            </Card>
            <Card title="Namespaces">
              <Table
                rows={namespaces}
                columns={namespaceColumns(nodes)}
                keyOf={({ name }) => name}
                first={25}
                empty="Loading…"
              />
            </Card>
          </>
        )}
      </Loaded>
      <Card title="Failovers">
        <PagedTable
          from={failovers}
          columns={FAILOVER_COLUMNS}
          keyOf={({ at, namespace }) => `${at} ${namespace}`}
          empty="No namespace has moved. Start a second node on the same PostgreSQL, and it stands by."
        />
      </Card>
    </Server>
  );
}
