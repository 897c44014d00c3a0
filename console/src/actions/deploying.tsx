// Deploying models and definition files, after a dry run.
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import type { Client } from "../api/client";
import { useLive } from "../api/queries";
import type { Schema } from "../api/types";
import { useMay } from "../app/session";
import { Dialog, useShow } from "../ui/dialogs";
import { counted } from "../ui/format";
import { Badge } from "../ui/layout";
import { Loaded } from "../ui/states";

function apply(
  client: Client,
  files: File[],
  options: { dry_run?: boolean; overwrite: boolean },
): Promise<Schema["Applied"]> {
  const form = new FormData();
  for (const file of files) form.append("files", file);
  return client.post("/apply", options, form);
}

export function DeployDialog({ dropped = [] }: { dropped?: File[] }): ReactNode {
  const [files, setFiles] = useState(dropped);
  const key = files.map(({ name, size, lastModified }) => [name, size, lastModified]);
  const plan = useLive(["dry-run", key], (client) => apply(client, files, { dry_run: true, overwrite: true }), {
    every: false,
    enabled: files.length > 0,
  });
  const changes = plan.data?.items.filter(({ change }) => change !== "unchanged") ?? [];
  const overwrite = changes.some(({ overwrites }) => overwrites?.length);
  return (
    <Dialog
      title="Deploy"
      confirm={`Apply ${counted(changes.length, "change")}`}
      done="Deployed."
      isReady={plan.isSuccess && !plan.isFetching && changes.length > 0}
      isDestructive={overwrite}
      run={(client) => apply(client, files, { overwrite })}
    >
      <label className="drop">
        {files.map(({ name }) => name).join(", ") || "Drop BPMN and TOML files here, or choose them"}
        <input
          type="file"
          multiple
          className="unseen"
          onChange={(event) => setFiles([...(event.target.files ?? [])])}
        />
      </label>
      {files.length > 0 && (
        <div className="preview">
          <Loaded from={plan}>
            {({ items }) =>
              items.map(({ kind, name, change, version, differences, overwrites }) => (
                <div key={`${kind} ${name}`}>
                  <Badge state={change} /> {kind} <strong>{name}</strong> {version && `version ${version}`}
                  <p className="muted">{differences?.join("; ")}</p>
                  {overwrites?.map((edit) => (
                    <p key={edit} className="warning">
                      This undoes a live edit: {edit}
                    </p>
                  ))}
                </div>
              ))
            }
          </Loaded>
        </div>
      )}
    </Dialog>
  );
}

/** Files that are dropped anywhere on the page open the dialog. */
export function useDropToDeploy(): void {
  const show = useShow();
  const may = useMay("operator");
  const handle = useEffectEvent((event: DragEvent) => {
    if (!may || !event.dataTransfer?.types.includes("Files") || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    if (event.type === "drop") show(<DeployDialog dropped={[...event.dataTransfer.files]} />);
  });
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["dragover", "drop"] as const) addEventListener(type, (event) => handle(event), listening);
    return () => listening.abort();
  }, []);
}
