import { type ReactNode, useState } from "react";
import type { Client } from "../api/client";
import { useLive } from "../api/queries";
import type { Schema } from "../api/types";
import { Action, Dialog, Modal } from "../ui/dialogs";
import { Field, useSettled, type Values } from "../ui/fields";
import { Loaded } from "../ui/states";
import { definitionOf, type Layout, shownFields, valuesOf } from "./layout";

export interface Editing<T> {
  /** Without it, a new one is made. */
  name?: string;
  /** What a new one begins with. */
  start?: Partial<T>;
  /** Typed in already, by a remedy. */
  proposed?: Values;
}

/** Asks the server about the definition as it is typed. `define` throws while that is not sound. */
export type Preview<T> = (props: { define: () => T; values: Values }) => ReactNode;

interface EditorProps<T> extends Editing<T> {
  kind: Schema["DefinitionKind"];
  layout: Layout;
  load: (client: Client, name: string) => Promise<{ settings: T }>;
  save: (client: Client, name: string, definition: T, before: Partial<T>) => Promise<unknown>;
  Preview?: Preview<T>;
  /** Says what is kept and has no field. */
  Aside?: (props: { stored: Partial<T> }) => ReactNode;
}

function EditorForm<T extends object>({
  kind,
  name,
  layout,
  load,
  save,
  proposed,
  Preview,
  Aside,
  stored,
}: EditorProps<T> & { stored: Partial<T> }): ReactNode {
  const [before] = useState(stored);
  const form = useState<Values>(() => ({ ...valuesOf(layout, before), ...proposed }));
  const settled = useSettled(form[0]);
  const run = async (client: Client, values: Values): Promise<unknown> => {
    const chosen = name ?? values.$name?.trim() ?? "";
    const isTaken = async (): Promise<boolean> =>
      (await client.all("/definitions", {})).some((stated) => stated.kind === kind && stated.name === chosen);
    if (name === undefined && (await isTaken()))
      throw new Error(`There is a ${kind} ${chosen} already. Edit it, or choose another name.`);
    // Someone else may have changed it since the editor opened.
    const latest = name === undefined ? before : (await load(client, name)).settings;
    return save(client, chosen, definitionOf(layout, values, before, latest), latest);
  };
  return (
    <Dialog
      title={name === undefined ? `New ${kind}` : `Edit ${kind} ${name}`}
      confirm="Save"
      done={`The ${kind} is saved.`}
      form={form}
      run={run}
      preview={Preview && <Preview define={() => definitionOf(layout, settled, before)} values={settled} />}
    >
      {name === undefined && <Field name="$name" label="Name" required />}
      {shownFields(layout, form[0]).map((field) => (
        <Field key={field.name} {...field} />
      ))}
      {Aside && <Aside stored={before} />}
    </Dialog>
  );
}

export function Editor<T extends object>(props: EditorProps<T>): ReactNode {
  const { kind, name, start = {}, load } = props;
  const [opened] = useState(performance.now());
  const stored = useLive(["edit", kind, name, opened], (client) => load(client, name ?? ""), {
    every: false,
    enabled: name !== undefined,
  });
  if (name === undefined || stored.data) return <EditorForm {...props} stored={stored.data?.settings ?? start} />;
  return (
    <Modal title={`Edit ${kind} ${name}`}>
      <Loaded from={stored}>{() => null}</Loaded>
    </Modal>
  );
}

/** For a PATCH: only the settings that were changed, with null for those that go back to their default. */
export function changed<T extends object>(after: T, before: Partial<T>): T {
  const keys = Object.keys({ ...before, ...after }) as (keyof T)[];
  return Object.fromEntries(
    keys.filter((key) => after[key] !== before[key]).map((key) => [key, after[key] ?? null]),
  ) as T;
}

interface DeleteProps {
  kind: string;
  plural: "policies" | "alerts" | "channels" | "searches" | "schedules" | "blackouts" | "subscriptions";
  name: string;
  /** What follows from it. */
  effect: string;
  onDeleted?: () => void;
}

export function DeleteButton({ kind, plural, name, effect, onDeleted }: DeleteProps): ReactNode {
  const dialog = (
    <Dialog
      title={`Delete ${kind} ${name}`}
      confirm={`Delete 1 ${kind}`}
      done={`Deleted ${kind} ${name}.`}
      isDestructive
      run={(client) => client.send("delete", `/${plural}/{name}`, { name }).then(onDeleted)}
    >
      <p>{effect} The audit trail keeps its definition.</p>
    </Dialog>
  );
  return (
    <Action look="danger" needs={plural === "channels" ? "admin" : "operator"} opens={dialog}>
      Delete
    </Action>
  );
}
