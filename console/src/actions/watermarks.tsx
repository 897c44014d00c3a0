// Moving the watermark of a subscription, after counting what that means.
import { type ReactNode, useState } from "react";
import type { Client } from "../api/client";
import { useLive } from "../api/queries";
import type { Schema } from "../api/types";
import { Dialog } from "../ui/dialogs";
import { Field, ReasonField, useSettled, type Values } from "../ui/fields";
import { count, counted, words } from "../ui/format";
import { Loaded } from "../ui/states";

type Trial = Schema["Trial"];

/** The server tries a stretch of the log at a time. */
async function wholeTrial(client: Client, subscription: string, from: string, to: string): Promise<Trial> {
  let whole = await client.post("/trials", {}, { subscription, from, to });
  while (whole.reached < whole.to) {
    const rest = await client.post("/trials", {}, { subscription, from: `${whole.reached}`, to: `${whole.to}` });
    whole = {
      ...whole,
      reached: rest.reached,
      matches: whole.matches + rest.matches,
      failures: whole.failures + rest.failures,
    };
  }
  return whole;
}

function useStretch(
  name: string,
  direction: "skip" | "rewind",
  end: string | undefined,
): ReturnType<typeof useLive<Trial>> {
  const read = async (client: Client): Promise<Trial> => {
    const watermark = `${(await client.get("/subscriptions/{name}", { name })).lag.watermark}`;
    return direction === "skip"
      ? wholeTrial(client, name, watermark, end ?? "now")
      : wholeTrial(client, name, end ?? "beginning", watermark);
  };
  return useLive(["stretch", name, direction, end], read, { every: false });
}

function Tally({ trial: { from, to, matches, failures }, fate }: { trial: Trial; fate: string }): ReactNode {
  if (to <= from) return <p>No event lies between there and the watermark.</p>;
  return (
    <p>
      Of the {counted(to - from, "event")} from position {count(from + 1)} to {count(to)},{" "}
      <strong>{counted(matches, "match", "matches")}</strong> {fate}.
      {failures > 0 && ` It fails on ${count(failures)} more.`}
    </p>
  );
}

export function MoveDialog({ name, direction }: { name: string; direction: "skip" | "rewind" }): ReactNode {
  const form = useState<Values>({});
  const end = useSettled(form[0].to);
  const stretch = useStretch(name, direction, end);
  const { from = 0, to = 0, matches = 0 } = stretch.data ?? {};
  const isSkip = direction === "skip";
  return (
    <Dialog
      title={isSkip ? `Skip ${name} forward` : `Rewind ${name}`}
      confirm={`${isSkip ? "Skip" : "Replay"} ${counted(matches, "match", "matches")}`}
      done="The watermark has moved."
      form={form}
      isDestructive
      isReady={end === form[0].to && stretch.isSuccess && !stretch.isFetching && to > from}
      run={(client, { reason }) =>
        client.post(
          `/subscriptions/{name}/${direction}`,
          { name },
          isSkip ? { from, to, reason } : { from: to, to: from, reason },
        )
      }
    >
      <Field name="to" label="To" placeholder={isSkip ? "now" : "beginning"} hint="A position, or an RFC 3339 time." />
      <div className="preview" aria-live="polite">
        <Loaded from={stretch}>
          {(trial) => (
            <Tally
              trial={trial}
              fate={
                isSkip
                  ? "will never be acted on"
                  : "will be acted on again, as will any that it handles before you confirm"
              }
            />
          )}
        </Loaded>
      </div>
      <ReasonField />
    </Dialog>
  );
}

export function EnableDialog({ name }: { name: string }): ReactNode {
  const form = useState<Values>({ backlog: "replay" });
  const backlog = form[0].backlog as Schema["Backlog"];
  const stretch = useStretch(name, "skip", undefined);
  const isSkip = backlog === "skip";
  return (
    <Dialog
      title={`Enable ${name}`}
      confirm={`Enable and ${backlog}`}
      done={`Enabled ${name}.`}
      form={form}
      isDestructive={isSkip}
      isReady={stretch.isSuccess && !stretch.isFetching}
      run={(client, { reason }) =>
        client.post(
          "/subscriptions/{name}/enable",
          { name },
          { backlog, to: isSkip ? stretch.data?.to : undefined, reason },
        )
      }
    >
      <Field
        name="backlog"
        label="What it has missed"
        options={["replay", "skip"].map((choice) => [choice, words(choice)])}
      />
      <div className="preview" aria-live="polite">
        <Loaded from={stretch}>
          {(trial) => <Tally trial={trial} fate={isSkip ? "will never be acted on" : "will be acted on now"} />}
        </Loaded>
      </div>
      <ReasonField />
    </Dialog>
  );
}

export function DisableDialog({ name }: { name: string }): ReactNode {
  return (
    <Dialog
      title={`Disable ${name}`}
      confirm="Disable"
      done={`Disabled ${name}.`}
      run={(client, values) => client.post("/subscriptions/{name}/disable", { name }, values)}
    >
      <p>It keeps its watermark. When you enable it, you choose whether it replays or skips what it has missed.</p>
      <ReasonField />
    </Dialog>
  );
}
