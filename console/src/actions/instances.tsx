// Starting instances, and acting on one as a whole.
import type { ReactNode } from "react";
import { members, pretty, typedJson } from "../api/json";
import type { Schema } from "../api/types";
import { useGo } from "../app/location";
import { Dialog } from "../ui/dialogs";
import { Field, ReasonField, type Values } from "../ui/fields";
import { counted, words } from "../ui/format";
import { VariablesField } from "./repairs";

type Instance = Schema["InstanceDetail"];

export function StartDialog({ process, version }: { process: string; version?: number }): ReactNode {
  const go = useGo();
  return (
    <Dialog
      title={`Start ${process}${version ? `, version ${version}` : ""}`}
      confirm="Start"
      done="Started 1 instance."
      run={async (client, { variables, business_key }) => {
        const start = { version, business_key, variables: typedJson("Variables", variables) };
        go(`/instances/${(await client.post("/processes/{process}/instances", { process }, start)).id}`);
      }}
    >
      <Field name="business_key" label="Business key" hint="Your name for it, such as an order number." />
      <VariablesField label="Variables" />
    </Dialog>
  );
}

export function SetVariablesDialog({ instance: { id, variables } }: { instance: Instance }): ReactNode {
  const shown = pretty(variables);
  // Only what was edited is sent, so that what a worker has set meanwhile stays.
  const edited = (text?: string): Record<string, unknown> => {
    const typed = typedJson("Variables", text);
    if (!typed?.text.startsWith("{")) throw new Error('Variables are a JSON object, such as {"total": 20}.');
    const before = new Map(members(typedJson("Variables", shown)));
    return Object.fromEntries(members(typed).filter(([name, value]) => before.get(name)?.text !== value.text));
  };
  return (
    <Dialog
      title="Edit variables"
      confirm="Set variables"
      done="The variables are set."
      initial={{ variables: shown }}
      run={(client, values) =>
        client.send("patch", "/instances/{id}/variables", { id }, { variables: edited(values.variables) })
      }
    >
      <Field
        name="variables"
        label="Variables"
        kind="json"
        required
        hint="Those that you change or add are set. One that you remove stays as it is."
      />
    </Dialog>
  );
}

export function SuspensionDialog({ id, verb }: { id: string; verb: "suspend" | "resume" }): ReactNode {
  return (
    <Dialog
      title={`${words(verb)} instance ${id}`}
      confirm={words(verb)}
      done={`Instance ${id} is ${verb === "suspend" ? "suspended" : "resumed"}.`}
      run={(client, values) => client.post(`/instances/{id}/${verb}`, { id }, values)}
    >
      <p>Its jobs, timers and messages {verb === "suspend" ? "wait until it is resumed" : "go on"}.</p>
      <ReasonField />
    </Dialog>
  );
}

export function CancelDialog({ instance: { id, steps } }: { instance: Instance }): ReactNode {
  return (
    <Dialog
      title={`Cancel instance ${id}`}
      confirm="Cancel 1 instance"
      done={`Cancelled instance ${id}.`}
      isDestructive
      run={(client, values) => client.post("/instances/{id}/cancel", { id }, values)}
    >
      <p>This ends its {counted(steps.length, "active step")}, with their jobs and faults. It cannot be undone.</p>
      <ReasonField />
    </Dialog>
  );
}

export function FireDialog({ id, element }: { id: string; element: string }): ReactNode {
  return (
    <Dialog
      title={`Fire the timer ${element}`}
      confirm="Fire now"
      done="The timer has fired."
      run={(client) => client.post("/instances/{id}/fire", { id }, { element })}
    >
      <p>Instance {id} goes on as if the time had come.</p>
    </Dialog>
  );
}

export function MessageDialog({ initial }: { initial: Values }): ReactNode {
  return (
    <Dialog
      title="Send a message"
      confirm="Send"
      done="The message is sent."
      initial={initial}
      run={(client, { name = "", key, variables }) =>
        client.post("/messages", {}, { messages: [{ name, key, variables: typedJson("Variables", variables) }] })
      }
    >
      <Field name="name" label="Name" required />
      <Field name="key" label="Correlation key" />
      <VariablesField label="Variables" />
    </Dialog>
  );
}
