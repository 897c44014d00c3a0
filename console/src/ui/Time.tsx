import { type ReactNode, useSyncExternalStore } from "react";
import { ExactTime, relative } from "./format";

const ticks = new EventTarget();
setInterval(() => ticks.dispatchEvent(new Event("tick")), 1000);

function onTick(listener: () => void): () => void {
  ticks.addEventListener("tick", listener);
  return () => ticks.removeEventListener("tick", listener);
}

/** How long ago, or how soon. It keeps itself up to date. */
export function Time({ at }: { at?: string | null }): ReactNode {
  const text = useSyncExternalStore(onTick, () => at && relative(at, Math.ceil(Date.now() / 1000) * 1000));
  return at ? <ExactTime at={at}>{text}</ExactTime> : null;
}
