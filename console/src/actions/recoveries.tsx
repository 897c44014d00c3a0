// Starting and steering recoveries.
import { type ReactNode, useState } from "react";
import { typedJson } from "../api/json";
import { useLive } from "../api/queries";
import type { Schema } from "../api/types";
import { useGo } from "../app/location";
import { Action, Dialog } from "../ui/dialogs";
import { inWords } from "../ui/Filters";
import { Field, ReasonField, typedNumber, typedTime, useSettled, type Values } from "../ui/fields";
import { count, counted, dayAndTime, words } from "../ui/format";
import { Loaded } from "../ui/states";
import { Time } from "../ui/Time";

type Filter = Schema["FaultFilter"];
type Verb = Schema["RecoveryAction"];

const EFFECTS: Record<Verb, string> = {
  retry: "Each is tried again. The recovery pauses itself if most of them fail again.",
  skip: "Their work is not done, and counts as completed. It cannot be undone.",
  abort: "Their work is given up, and their instances are cancelled. It cannot be undone.",
};

function planOf(filter: Filter, values: Values): Schema["NewRecovery"] {
  const action = values.action as Verb;
  return {
    filter,
    all: inWords({ ...filter, category: undefined }) === "",
    action,
    output: action === "skip" ? typedJson("The output", values.output) : undefined,
    rate: values.rate,
    batch: typedNumber(values.batch),
    max: typedNumber(values.max),
    at: typedTime(values.at),
    until: typedTime(values.until),
  };
}

function PaceFields(): ReactNode {
  return (
    <>
      <Field
        name="rate"
        label="Pace"
        placeholder="As fast as it goes"
        suggestions={["5/1m", "100/1m", "10/s", "500/s"]}
        hint="Such as 100/1m."
      />
      <Field name="batch" label="Batch" kind="number" hint="So many at once; otherwise spread evenly." />
    </>
  );
}

function Preview({ preview, rate }: { preview: Schema["RecoveryPreview"]; rate?: string }): ReactNode {
  return (
    <>
      <p>
        <strong>{counted(preview.total, "fault")}</strong>, {rate ? `at ${rate}` : "as fast as it goes"}.{" "}
        {preview.finishes && (
          <>
            It finishes <Time at={preview.finishes} />, at {dayAndTime(preview.finishes)}.
          </>
        )}
      </p>
      <ul>
        {preview.groups.slice(0, 4).map(({ values, count: size }) => (
          <li key={values.join()} className="line">
            {count(size)} × <code>{values[0]}</code> <span className="muted">{values[1]}</span>
          </li>
        ))}
      </ul>
      {preview.warnings.map(({ detail }) => (
        <p key={detail} className="warning">
          {words(detail)}
        </p>
      ))}
    </>
  );
}

export function RecoverDialog({ filter, verb = "retry" }: { filter: Filter; verb?: Verb }): ReactNode {
  const go = useGo();
  const form = useState<Values>({ action: verb });
  const [values] = form;
  const settled = useSettled(values);
  const preview = useLive(
    ["recovery-preview", filter, settled],
    (client) => client.post("/recovery-previews", {}, planOf(filter, settled)),
    { keep: true, every: false },
  );
  const action = values.action as Verb;
  const total = preview.data?.total ?? 0;
  return (
    <Dialog
      title="Recover faults"
      confirm={`${words(action)} ${counted(total, "fault")}`}
      done="The recovery is set up."
      form={form}
      isDestructive={action !== "retry"}
      isReady={settled === values && preview.isSuccess && !preview.isPlaceholderData && total > 0}
      run={async (client) => {
        // No more than were confirmed, however many have come since.
        const { id } = await client.post(
          "/recoveries",
          {},
          { ...planOf(filter, values), max: total, reason: values.reason },
        );
        go(`/recoveries/${id}`);
      }}
    >
      <p>
        Open faults {inWords(filter) ? `with ${inWords(filter)}` : "of every kind"}. {EFFECTS[action]}
      </p>
      <div className="preview" aria-live="polite">
        <Loaded from={preview}>{(data) => <Preview preview={data} rate={settled.rate} />}</Loaded>
      </div>
      <Field name="action" label="Action" options={Object.keys(EFFECTS).map((name) => [name, words(name)])} />
      <Field name="max" label="At most" kind="number" placeholder="All of them" />
      <PaceFields />
      <Field name="at" label="Begin" kind="time" />
      <Field name="until" label="End by" kind="time" />
      {action === "skip" && <Field name="output" label="Output of each" kind="json" />}
      <ReasonField />
    </Dialog>
  );
}

export function PaceDialog({ id, initial }: { id: string; initial?: Values }): ReactNode {
  return (
    <Dialog
      title={`Change the pace of recovery ${id}`}
      confirm="Change the pace"
      done="The pace is changed."
      initial={initial}
      run={(client, { rate, batch }) =>
        client.post("/recoveries/{id}/pace", { id }, { rate, batch: typedNumber(batch) })
      }
    >
      <PaceFields />
    </Dialog>
  );
}

export function SteerDialog({ id, verb }: { id: string; verb: "pause" | "resume" | "cancel" }): ReactNode {
  const recovery = useLive(["recovery", id], (client) => client.get("/recoveries/{id}", { id }));
  const effect = { pause: "wait until it is resumed", resume: "then have their turn", cancel: "stay open" }[verb];
  return (
    <Dialog
      title={`${words(verb)} recovery ${id}`}
      confirm={`${words(verb)} the recovery`}
      done={`Recovery ${id} is ${{ pause: "paused", resume: "resumed", cancel: "cancelled" }[verb]}.`}
      isDestructive={verb === "cancel"}
      run={(client, values) =>
        verb === "resume"
          ? client.post("/recoveries/{id}/resume", { id })
          : client.post(`/recoveries/{id}/${verb}`, { id }, values)
      }
    >
      <Loaded from={recovery}>
        {({ remaining }) => <p>{`The ${counted(remaining, "remaining fault")} will ${effect}.`}</p>}
      </Loaded>
      {verb !== "resume" && <ReasonField />}
    </Dialog>
  );
}

export function SteerButtons({ recovery: { id, state, rate, batch } }: { recovery: Schema["Recovery"] }): ReactNode {
  if (state === "finished" || state === "cancelled") return null;
  const verb = state === "paused" ? "resume" : "pause";
  return (
    <>
      <Action opens={<SteerDialog id={id} verb={verb} />}>{words(verb)}</Action>
      <Action opens={<PaceDialog id={id} initial={{ rate: rate ?? undefined, batch: batch?.toString() }} />}>
        Change the pace
      </Action>
      <Action look="danger" opens={<SteerDialog id={id} verb="cancel" />}>
        Cancel
      </Action>
    </>
  );
}
