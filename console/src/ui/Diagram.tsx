import type { Element } from "bpmn-js/lib/model/Types";
import Viewer from "bpmn-js/lib/NavigatedViewer";
import type Canvas from "diagram-js/lib/core/Canvas";
import type ElementRegistry from "diagram-js/lib/core/ElementRegistry";
import type Overlays from "diagram-js/lib/features/overlays/Overlays";
import { Maximize, ZoomIn, ZoomOut } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import type { Schema } from "../api/types";
import { compact } from "./format";
import type { Model } from "./model";
import { Problem } from "./states";
import "bpmn-js/dist/assets/diagram-js.css";
import "bpmn-js/dist/assets/bpmn-js.css";

export type Occupancy = Schema["ElementCounts"];

interface DiagramProps {
  model: Model;
  occupancy: Occupancy[];
  trace?: Schema["TraceEntry"][];
  selected?: string;
  onSelect: (element?: string) => void;
}

const PADDING = 36;

function fit(viewer: Viewer): void {
  const canvas = viewer.get<Canvas>("canvas");
  canvas.resized();
  const { inner, outer } = canvas.viewbox();
  if (outer.width <= 2 * PADDING) return;
  const room = (side: "width" | "height"): number => (outer[side] - 2 * PADDING) / inner[side];
  const scale = Math.min(1.1, room("width"), room("height"));
  const [width, height] = [outer.width / scale, outer.height / scale];
  canvas.viewbox({ x: inner.x + (inner.width - width) / 2, y: inner.y + (inner.height - height) / 2, width, height });
}

/** The trace names no flows. An exclusive gateway took the one to whichever of its targets comes next. */
function pathTaken(registry: ElementRegistry, trace: Schema["TraceEntry"][]): Set<string> {
  const taken = new Set<string>();
  let open: Element["outgoing"] = [];
  for (const { element, event } of trace) {
    taken.add(element);
    const arrivals = open.filter((flow) => flow.target?.id === element);
    for (const flow of arrivals) taken.add(flow.id);
    const decided = arrivals.map((flow) => flow.source).filter((source) => source?.type === "bpmn:ExclusiveGateway");
    open = open.filter((flow) => !arrivals.includes(flow) && !decided.includes(flow.source));
    if (event === "completed") open.push(...((registry.get(element) as Element | undefined)?.outgoing ?? []));
  }
  return taken;
}

function badges({ active, faulted }: Occupancy): HTMLElement {
  const all = Object.assign(document.createElement("div"), { className: "occupancy" });
  for (const [className, value] of Object.entries({ active: active - faulted, faulted })) {
    if (value > 0)
      all.append(Object.assign(document.createElement("span"), { className, textContent: compact(value) }));
  }
  return all;
}

/** Returns what takes the marks away again. */
function mark(
  viewer: Viewer,
  { occupancy, trace = [], selected }: Omit<DiagramProps, "model" | "onSelect">,
): () => void {
  const [canvas, overlays] = [viewer.get<Canvas>("canvas"), viewer.get<Overlays>("overlays")];
  const registry = viewer.get<ElementRegistry>("elementRegistry");
  const marks: [string, string][] = [...pathTaken(registry, trace)].map((element) => [element, "taken"]);
  if (selected) marks.push([selected, "chosen"]);
  for (const place of occupancy) {
    const shape = registry.get(place.element);
    if (!shape || place.active + place.faulted === 0) continue;
    overlays.add(place.element, "occupancy", {
      position: { top: -13, left: -8 },
      html: badges(place),
      scale: { min: 0.9 },
    });
    marks.push([place.element, place.faulted > 0 ? "faulted" : "active"]);
    // A collapsed subprocess shows that there is a fault inside.
    for (let outer = shape.businessObject.$parent; outer && place.faulted > 0; outer = outer.$parent) {
      if (registry.get(outer.id)?.collapsed) marks.push([outer.id, "faulted"]);
    }
  }
  const drawn = marks.filter(([element]) => registry.get(element)?.parent);
  for (const [element, marker] of drawn) canvas.addMarker(element, marker);
  return () => {
    overlays.remove({ type: "occupancy" });
    for (const [element, marker] of drawn.filter(([id]) => registry.get(id))) canvas.removeMarker(element, marker);
  };
}

export function Diagram({ model, occupancy, trace, selected, onSelect }: DiagramProps): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const [viewer, setViewer] = useState<Viewer>();
  const [error, setError] = useState<Error>();
  const select = useEffectEvent((element: Element) => {
    const { id, businessObject } = element.labelTarget ?? element;
    onSelect(businessObject.$instanceOf("bpmn:FlowNode") && element.parent && id !== selected ? id : undefined);
  });

  useEffect(() => {
    const made = new Viewer({
      container: container.current ?? undefined,
      bpmnRenderer: {
        defaultFillColor: "var(--surface)",
        defaultStrokeColor: "var(--drawing)",
        defaultLabelColor: "var(--text)",
      },
    });
    made.on<{ element: Element }>("element.click", ({ element }) => select(element));
    let isGone = false;
    const resizing = new ResizeObserver(() => fit(made));
    const draw = async (): Promise<void> => {
      const laidOut = await model.drawable();
      if (isGone) return;
      await made.importXML(...laidOut);
      if (isGone) return;
      fit(made);
      if (container.current) resizing.observe(container.current);
      setViewer(made);
    };
    draw().catch((cause: Error) => isGone || setError(new Error(`The diagram cannot be drawn: ${cause.message}`)));
    return () => {
      isGone = true;
      setViewer(undefined);
      setError(undefined);
      resizing.disconnect();
      made.destroy();
    };
  }, [model]);

  useEffect(() => viewer && mark(viewer, { occupancy, trace, selected }), [viewer, occupancy, trace, selected]);

  const zoom = (factor: number): void => {
    const canvas = viewer?.get<Canvas>("canvas");
    canvas?.zoom(canvas.zoom() * factor);
  };
  return (
    <>
      {error && <Problem error={error} />}
      <div className="diagram" hidden={!!error}>
        <div ref={container} />
        <div className="row">
          <button type="button" className="icon" aria-label="Zoom in" onClick={() => zoom(1.25)}>
            <ZoomIn />
          </button>
          <button type="button" className="icon" aria-label="Zoom out" onClick={() => zoom(0.8)}>
            <ZoomOut />
          </button>
          <button type="button" className="icon" aria-label="Fit the diagram" onClick={() => viewer && fit(viewer)}>
            <Maximize />
          </button>
        </div>
      </div>
    </>
  );
}
