import { Pause, Play } from "lucide-react";
import type { ReactNode } from "react";
import type { Client } from "../api/client";
import { useGet } from "../api/queries";
import type { Schema } from "../api/types";
import { Action, Dialog } from "../ui/dialogs";
import { Field, ReasonField } from "../ui/fields";
import { counted } from "../ui/format";

export interface Reach {
  scope: Schema["Scope"];
  name: string;
}

function call(
  client: Client,
  { scope, name }: Reach,
  verb: "pause" | "resume",
  body: Schema["NewPause"],
): Promise<unknown> {
  if (scope === "everything") return client.post(`/${verb}`, {}, body);
  if (scope === "queue") return client.post(`/queues/{queue}/${verb}`, { queue: name }, body);
  if (scope === "process") return client.post(`/processes/{process}/${verb}`, { process: name }, body);
  return client.post(`/${scope}s/{name}/${verb}`, { name }, body);
}

const titleOf = ({ scope, name }: Reach): string => (scope === "everything" ? scope : `${scope} ${name}`);

export function PauseDialog(reach: Reach): ReactNode {
  return (
    <Dialog
      title={`Pause ${titleOf(reach)}`}
      confirm="Pause"
      done={`Paused ${titleOf(reach)}.`}
      run={(client, values) => call(client, reach, "pause", values)}
    >
      <p>New work is still taken in, and waits. Jobs that workers hold run to their end.</p>
      <Field name="for" label="For" placeholder="30m" hint="Without it, until someone resumes." />
      <ReasonField />
    </Dialog>
  );
}

export function ResumeDialog(reach: Reach): ReactNode {
  const queue = useGet("/queues/{queue}", { queue: reach.name }, { enabled: reach.scope === "queue" }).data;
  return (
    <Dialog
      title={`Resume ${titleOf(reach)}`}
      confirm="Resume"
      done={`Resumed ${titleOf(reach)}.`}
      run={(client, values) => call(client, reach, "resume", values)}
    >
      <p>
        {queue ? counted(queue.counts.waiting, "waiting job") : "What has waited"} may then go, within any limits and
        blackouts.
      </p>
      <ReasonField />
    </Dialog>
  );
}

export function PauseButton(reach: Reach): ReactNode {
  // A token that is limited to some queues sees their pauses only in their status.
  const isQueue = reach.scope === "queue";
  const reasons = useGet("/queues/{queue}", { queue: reach.name }, { enabled: isQueue }).data?.status.reasons;
  const pauses = useGet("/pauses", {}, { enabled: !isQueue }).data?.items;
  const isPaused = isQueue
    ? reasons?.some(({ remedy }) => remedy.includes(" resume queue "))
    : pauses?.some(({ scope, name }) => scope === reach.scope && (name ?? reach.name) === reach.name);
  return isPaused ? (
    <Action look="primary" opens={<ResumeDialog {...reach} />}>
      <Play /> Resume
    </Action>
  ) : (
    <Action opens={<PauseDialog {...reach} />}>
      <Pause /> Pause
    </Action>
  );
}
