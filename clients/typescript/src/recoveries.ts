// The routes of bulk recovery. Each `id` may also be the recovery's name.
import { Resource } from "./resources.js";
import { type CommandOptions, path } from "./transport.js";
import type * as wire from "./types.js";

export class Recoveries extends Resource {
  /** What it would act on, and what is in its way. */
  preview(recovery: wire.NewRecovery): Promise<wire.RecoveryPreview> {
    return this.transport.post("recovery-previews", recovery);
  }

  create(recovery: wire.NewRecovery, options?: CommandOptions): Promise<wire.Recovery> {
    return this.transport.post("recoveries", recovery, options);
  }

  /** Newest first. */
  list(filter?: wire.RecoveryFilter): Promise<wire.Page<wire.Recovery>> {
    return this.transport.get("recoveries", filter);
  }

  get(id: string): Promise<wire.Recovery> {
    return this.transport.get(path`recoveries/${id}`);
  }

  batches(id: string, paging?: wire.Paging): Promise<wire.Page<wire.RecoveryBatch>> {
    return this.transport.get(path`recoveries/${id}/batches`, paging);
  }

  items(id: string, paging?: wire.Paging): Promise<wire.Page<wire.RecoveryItem>> {
    return this.transport.get(path`recoveries/${id}/items`, paging);
  }

  pause(id: string, reason: wire.Reason = {}): Promise<wire.Recovery> {
    return this.transport.post(path`recoveries/${id}/pause`, reason);
  }

  resume(id: string): Promise<wire.Recovery> {
    return this.transport.post(path`recoveries/${id}/resume`, {});
  }

  /** Without a rate, it goes as fast as it can. */
  pace(id: string, pace: wire.RecoveryPace): Promise<wire.Recovery> {
    return this.transport.post(path`recoveries/${id}/pace`, pace);
  }

  /** The faults that remain stay open. */
  cancel(id: string, reason: wire.Reason = {}): Promise<wire.Recovery> {
    return this.transport.post(path`recoveries/${id}/cancel`, reason);
  }
}
