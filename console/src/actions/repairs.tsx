// What can be done with one open fault.
import { RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { pretty, typedJson } from "../api/json";
import { useAll, useGet } from "../api/queries";
import type { Schema } from "../api/types";
import { Action, Dialog, Modal } from "../ui/dialogs";
import { Field, ReasonField } from "../ui/fields";
import { counted } from "../ui/format";
import { useModel } from "../ui/model";
import { Loaded } from "../ui/states";

interface OfFault {
  fault: Schema["Fault"];
}

export function VariablesField({ label = "Variables to set first" }: { label?: string }): ReactNode {
  return <Field name="variables" label={label} kind="json" placeholder='{"card": "valid"}' />;
}

function Failure({ fault }: OfFault): ReactNode {
  return (
    <p className="quote">
      <code>{fault.code}</code> {fault.message}
    </p>
  );
}

function RetryForm({ fault, payload }: OfFault & { payload?: string }): ReactNode {
  return (
    <Dialog
      title={`Retry fault ${fault.id}`}
      confirm="Retry"
      done={`Retried fault ${fault.id}.`}
      initial={{ payload }}
      run={(client, values) =>
        client.post(
          "/faults/{id}/retry",
          { id: fault.id },
          {
            variables: typedJson("Variables", values.variables),
            payload: values.payload === payload ? undefined : typedJson("The payload", values.payload),
          },
        )
      }
    >
      <Failure fault={fault} />
      {fault.instance && <VariablesField />}
      {payload !== undefined && (
        <Field name="payload" label="Payload" kind="json" hint="Edit it if it caused the failure." />
      )}
    </Dialog>
  );
}

export function RetryDialog({ id }: { id: string }): ReactNode {
  const fault = useGet("/faults/{id}", { id }, { every: false });
  const plainJob = fault.data?.instance ? undefined : fault.data?.job;
  const job = useGet("/jobs/{id}", { id: plainJob ?? "" }, { every: false, enabled: !!plainJob });
  if (fault.data && (!plainJob || job.data))
    return <RetryForm fault={fault.data} payload={job.data && pretty(job.data.payload)} />;
  return (
    <Modal title={`Retry fault ${id}`}>
      <Loaded<unknown> from={plainJob ? job : fault}>{() => null}</Loaded>
    </Modal>
  );
}

function SkipDialog({ fault }: OfFault): ReactNode {
  const branches = useModel(fault.process, fault.version).data?.branches(fault.element ?? "") ?? [];
  return (
    <Dialog
      title={`Skip the work of fault ${fault.id}`}
      confirm="Skip"
      done={`Skipped fault ${fault.id}.`}
      isDestructive
      run={(client, { output, flow, reason }) =>
        client.post("/faults/{id}/skip", { id: fault.id }, { output: typedJson("The output", output), flow, reason })
      }
    >
      <Failure fault={fault} />
      <p>This one piece of work is not done, and counts as completed.</p>
      {branches.length > 0 ? (
        <Field name="flow" label="Flow to take" required options={[["", "Choose…"], ...branches]} />
      ) : (
        <Field name="output" label="Output" kind="json" hint="What the work is taken to have given." />
      )}
      <ReasonField />
    </Dialog>
  );
}

function BackDialog({ fault, instance }: OfFault & { instance: string }): ReactNode {
  const model = useModel(fault.process, fault.version).data;
  const trace = useAll("/instances/{id}/trace", { id: instance }).data ?? [];
  const passed = new Set(
    trace
      .filter(({ event }) => event === "completed")
      .map(({ element }) => element)
      .reverse(),
  );
  return (
    <Dialog
      title="Go back to an earlier step"
      confirm="Go back"
      done={`Instance ${instance} went back.`}
      run={(client, { to = "", variables, reason }) =>
        client.post("/faults/{id}/back", { id: fault.id }, { to, variables: typedJson("Variables", variables), reason })
      }
    >
      <p>That step, and those after it, run again. What they did before is not undone.</p>
      <Field
        name="to"
        label="Step"
        required
        options={[["", "Choose…"], ...[...passed].map((id): [string, string] => [id, model?.nameOf(id) ?? id])]}
      />
      <VariablesField />
      <ReasonField />
    </Dialog>
  );
}

function AbortDialog({ fault }: OfFault): ReactNode {
  const instance = useGet("/instances/{id}", { id: fault.instance ?? "" }, { enabled: !!fault.instance }).data;
  return (
    <Dialog
      title={`Abort fault ${fault.id}`}
      confirm="Abort"
      done={`Aborted fault ${fault.id}.`}
      isDestructive
      run={(client, values) => client.post("/faults/{id}/abort", { id: fault.id }, values)}
    >
      <Failure fault={fault} />
      <p>
        {fault.instance ? `This cancels instance ${fault.instance}` : "This gives up 1 piece of work"}
        {instance && `, with its ${counted(instance.steps.length, "active step")}`}. It cannot be undone.
      </p>
      <ReasonField />
    </Dialog>
  );
}

export function RepairButtons({ fault }: OfFault): ReactNode {
  if (fault.state !== "open") return null;
  return (
    <>
      <Action look="primary" opens={<RetryDialog id={fault.id} />}>
        <RotateCcw /> Retry
      </Action>
      <Action opens={<SkipDialog fault={fault} />}>Skip</Action>
      {fault.instance && <Action opens={<BackDialog fault={fault} instance={fault.instance} />}>Go back</Action>}
      <Action look="danger" opens={<AbortDialog fault={fault} />}>
        Abort
      </Action>
    </>
  );
}
