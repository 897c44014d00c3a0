// What can be done with jobs and their queues, short of editing the queue.
import type { ReactNode } from "react";
import { typedJson } from "../api/json";
import type { Schema } from "../api/types";
import { Dialog } from "../ui/dialogs";
import { Field, ReasonField, typedNumber } from "../ui/fields";

export function EnqueueDialog({ queue }: { queue?: string }): ReactNode {
  return (
    <Dialog
      title="Enqueue a job"
      confirm="Enqueue"
      done="Enqueued 1 job."
      initial={{ queue }}
      run={(client, { queue = "", payload, key, delay, priority }) =>
        client.post(
          "/queues/{queue}/jobs",
          { queue },
          { jobs: [{ payload: typedJson("The payload", payload), key, delay, priority: typedNumber(priority) }] },
        )
      }
    >
      <Field name="queue" label="Queue" required />
      <Field name="key" label="Key" />
      <Field name="payload" label="Payload" kind="json" required placeholder='{"to": "ann@example.org"}' />
      <Field name="delay" label="Delay" placeholder="5m" />
      <Field name="priority" label="Priority" kind="number" placeholder="0" />
    </Dialog>
  );
}

export function RunNowDialog({ id }: { id: string }): ReactNode {
  return (
    <Dialog
      title={`Run job ${id} now`}
      confirm="Run now"
      done={`Job ${id} is ready.`}
      run={(client) => client.post("/jobs/{id}/run-now", { id })}
    >
      <p>Its delay or backoff ends, and the next free worker gets it.</p>
    </Dialog>
  );
}

export function ReleaseDialog({ id }: { id: string }): ReactNode {
  return (
    <Dialog
      title={`Release job ${id}`}
      confirm="Release"
      done={`Released job ${id}.`}
      isDestructive
      run={(client) => client.post("/jobs/{id}/release", { id })}
    >
      <p>Its worker loses the lease, and the job is delivered again. Work that is under way may then be done twice.</p>
    </Dialog>
  );
}

export function AbortJobDialog({ job: { id, task } }: { job: Schema["Job"] }): ReactNode {
  return (
    <Dialog
      title={`Abort job ${id}`}
      confirm="Abort 1 job"
      done={`Aborted job ${id}.`}
      isDestructive
      run={(client, values) => client.post("/jobs/{id}/abort", { id }, values)}
    >
      <p>The job is given up{task && `, and instance ${task.instance} is cancelled`}. It cannot be undone.</p>
      <ReasonField />
    </Dialog>
  );
}

export function CloseBreakerDialog({ queue }: { queue: string }): ReactNode {
  return (
    <Dialog
      title={`Close the breaker of ${queue}`}
      confirm="Close the breaker"
      done="The breaker is closed."
      run={(client, values) => client.post("/queues/{queue}/close-breaker", { queue }, values)}
    >
      <p>Jobs are delivered again at once. If they still fail, the breaker opens again.</p>
      <ReasonField />
    </Dialog>
  );
}
