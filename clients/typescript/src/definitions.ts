// The routes that definitions of most kinds share, and those of subscriptions.
import { encode } from "./json.js";
import { Resource } from "./resources.js";
import { path, type Transport } from "./transport.js";
import type * as wire from "./types.js";

export class Definitions<Definition, View, Filter extends object = wire.Paging> extends Resource {
  constructor(
    transport: Transport,
    private readonly plural: string,
  ) {
    super(transport);
  }

  list(filter?: Filter): Promise<wire.Page<View>> {
    return this.transport.get(this.plural, filter);
  }

  get(name: string): Promise<View> {
    return this.transport.get(this.pathOf(name));
  }

  /** Replaces the whole definition. */
  define(name: string, definition: Definition): Promise<View> {
    return this.transport.command({ method: "PUT", path: this.pathOf(name), body: encode(definition) });
  }

  delete(name: string): Promise<void> {
    return this.transport.command({ method: "DELETE", path: this.pathOf(name) });
  }

  protected pathOf(name: string): string {
    return path`${this.plural}/${name}`;
  }
}

export class Subscriptions extends Definitions<
  wire.SubscriptionDefinition,
  wire.Subscription,
  wire.SubscriptionFilter
> {
  disable(name: string, reason: wire.Reason = {}): Promise<wire.Subscription> {
    return this.transport.post(`${this.pathOf(name)}/disable`, reason);
  }

  /** With a backlog, it must say whether to replay or skip that. */
  enable(name: string, enable: wire.Enable = {}): Promise<wire.Subscription> {
    return this.transport.post(`${this.pathOf(name)}/enable`, enable);
  }

  /** The matches that it passes over never happen. */
  skip(name: string, move: wire.WatermarkMove): Promise<wire.Subscription> {
    return this.transport.post(`${this.pathOf(name)}/skip`, move);
  }

  /** The matches that it goes back over happen again. */
  rewind(name: string, move: wire.WatermarkMove): Promise<wire.Subscription> {
    return this.transport.post(`${this.pathOf(name)}/rewind`, move);
  }
}
