import type { ReactNode } from "react";
import { useGet } from "../api/queries";
import { Dialog } from "../ui/dialogs";
import { Field, ReasonField } from "../ui/fields";
import { counted, words } from "../ui/format";

const EFFECTS = {
  drain: "It hands over what it runs, and takes over again only if no other node can.",
  disable: "It hands over what it runs, and never takes over. A namespace with no other node stops.",
  enable: "It stands by again, and may be given namespaces.",
};

export function NodeDialog({
  node,
  verb,
  namespace,
}: {
  node: string;
  verb: keyof typeof EFFECTS;
  namespace?: string;
}): ReactNode {
  const active = useGet("/nodes/{node}", { node }).data?.namespaces.filter(
    ({ name, role }) => role === "active" && name === (namespace ?? name),
  );
  return (
    <Dialog
      title={`${words(verb)} ${node} for ${namespace ?? "every namespace"}`}
      confirm={words(verb)}
      done={`${node} is ${verb.replace(/e$/, "")}ed.`}
      isDestructive={verb === "disable"}
      run={(client, { reason }) => client.post(`/nodes/{node}/${verb}`, { node }, { namespace, reason })}
    >
      <p>
        {EFFECTS[verb]}{" "}
        {active && verb !== "enable" && `This concerns ${counted(active.length, "namespace")} that it runs now.`}
      </p>
      <ReasonField />
    </Dialog>
  );
}

export function PreferDialog({ name, node, nodes }: { name: string; node?: string; nodes: string[] }): ReactNode {
  const route = "/namespaces/{name}/preferred-node";
  return (
    <Dialog
      title={`The preferred node of ${name}`}
      confirm="Save"
      done="The preference is saved."
      initial={{ node }}
      run={(client, values) =>
        values.node
          ? client.send("put", route, { name }, { node: values.node })
          : client.send("delete", route, { name })
      }
    >
      <Field
        name="node"
        label="Node"
        hint="It runs the namespace whenever it can."
        options={[["", "None"], ...nodes.map((each): [string, string] => [each, each])]}
      />
    </Dialog>
  );
}
