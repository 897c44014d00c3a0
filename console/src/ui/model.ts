// What pages need from a BPMN file, beside the drawing.
import { layoutProcess } from "bpmn-auto-layout";
import { type Live, useLive } from "../api/queries";

export interface Model {
  xml: string;
  /** The file, laid out if it has no diagram of its own. */
  drawable: () => Promise<string>;
  /** An element's label, or else its id. */
  nameOf: (element: string) => string;
  /** The flows that leave an exclusive gateway; none for any other element. */
  branches: (element: string) => [flow: string, label: string][];
}

/** The layout follows `incoming` and `outgoing`, which files may leave out. */
function withFlowEnds(original: Document): string {
  const file = original.cloneNode(true) as Document;
  const byId = new Map([...file.querySelectorAll("[id]")].map((node) => [node.id, node]));
  for (const stated of file.querySelectorAll("incoming, outgoing")) stated.remove();
  for (const flow of file.querySelectorAll("sequenceFlow")) {
    for (const [end, name] of [
      ["sourceRef", "outgoing"],
      ["targetRef", "incoming"],
    ] as const) {
      const reference = Object.assign(file.createElementNS(flow.namespaceURI, name), { textContent: flow.id });
      byId.get(flow.getAttribute(end) ?? "")?.append(reference);
    }
  }
  return new XMLSerializer().serializeToString(file);
}

function read(xml: string): Model {
  const file = new DOMParser().parseFromString(xml, "application/xml");
  const byId = new Map([...file.querySelectorAll("[id]")].map((node) => [node.id, node]));
  const nameOf = (id: string): string => byId.get(id)?.getAttribute("name")?.trim() || id;
  return {
    xml,
    drawable: async () =>
      file.getElementsByTagNameNS("*", "BPMNShape").length > 0 ? xml : layoutProcess(withFlowEnds(file)),
    nameOf,
    branches: (element) =>
      [...file.getElementsByTagNameNS("*", "sequenceFlow")]
        .filter(
          (flow) => flow.getAttribute("sourceRef") === element && byId.get(element)?.localName === "exclusiveGateway",
        )
        .map((flow) => [flow.id, `${nameOf(flow.id)} → ${nameOf(flow.getAttribute("targetRef") ?? "")}`]),
  };
}

export function useModel(process?: string | null, version?: number | null): Live<Model> {
  return useLive(
    ["model", process, version],
    async (client) =>
      read(await client.get("/processes/{process}/xml", { process: process ?? "", version: version ?? undefined })),
    { every: false, isFixed: true, enabled: !!process && !!version },
  );
}
