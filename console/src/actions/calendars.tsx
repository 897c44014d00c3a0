import type { ReactNode } from "react";
import { Dialog } from "../ui/dialogs";

export function RunScheduleDialog({ name }: { name: string }): ReactNode {
  return (
    <Dialog
      title={`Run ${name} now`}
      confirm="Run now"
      done={`Ran ${name}.`}
      run={(client) => client.post("/schedules/{name}/run", { name })}
    >
      <p>It runs once, out of turn. Its next slots stay as they are.</p>
    </Dialog>
  );
}

export function EndBlackoutDialog({ name }: { name: string }): ReactNode {
  return (
    <Dialog
      title={`End the blackout ${name}`}
      confirm="End it now"
      done={`Ended ${name}.`}
      run={(client) => client.post("/blackouts/{name}/end", { name })}
    >
      <p>The period that is on ends now, and the work that has waited goes on. Later periods stay.</p>
    </Dialog>
  );
}
