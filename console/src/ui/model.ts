// What pages need from a BPMN file.
import { layoutProcess } from "bpmn-auto-layout";
import { type Live, useLive } from "../api/queries";

export interface Model {
  /** Of the file as it was deployed. */
  url: string;
  /** The file, and the id of the diagram that shows this process. It is laid out if there is none. */
  drawable: () => Promise<[xml: string, diagram?: string]>;
  /** An element's label, or else its id. */
  nameOf: (element: string) => string;
  /** The flows that leave an exclusive gateway; none for any other element. */
  branches: (element: string) => [flow: string, label: string][];
}

const textOf = (file: Document): string => new XMLSerializer().serializeToString(file.documentElement);
const nodesById = (file: Document): Map<string, Element> =>
  new Map([...file.querySelectorAll("[id]")].map((node) => [node.id, node]));

/** The layout draws a file's first process, and follows `incoming` and `outgoing`, which files may leave out. */
function readyForLayout(original: Document, process: string): string {
  const file = original.cloneNode(true) as Document;
  for (const node of file.querySelectorAll("process, collaboration, BPMNDiagram, incoming, outgoing")) {
    if (node.id !== process) node.remove();
  }
  const byId = nodesById(file);
  for (const node of byId.values()) {
    if (/task$/i.test(node.localName) && !node.getAttribute("name")) node.setAttribute("name", node.id);
  }
  for (const flow of file.querySelectorAll("sequenceFlow")) {
    for (const [end, name] of [
      ["sourceRef", "outgoing"],
      ["targetRef", "incoming"],
    ] as const) {
      const reference = Object.assign(file.createElementNS(flow.namespaceURI, name), { textContent: flow.id });
      byId.get(flow.getAttribute(end) ?? "")?.append(reference);
    }
  }
  return textOf(file);
}

function read(file: Document, process: string, url: string): Model {
  const byId = nodesById(file);
  const nameOf = (id: string): string => byId.get(id)?.getAttribute("name")?.trim() || id;
  const isOwn = (shape: Element): boolean =>
    byId.get(shape.getAttribute("bpmnElement") ?? "")?.parentElement?.id === process;
  return {
    url,
    drawable: async () => {
      const diagram = [...file.querySelectorAll("BPMNShape")].find(isOwn)?.closest("BPMNDiagram");
      return diagram ? [textOf(file), diagram.id || undefined] : [await layoutProcess(readyForLayout(file, process))];
    },
    nameOf,
    branches: (element) =>
      [...file.querySelectorAll("sequenceFlow")]
        .filter(
          (flow) => flow.getAttribute("sourceRef") === element && byId.get(element)?.localName === "exclusiveGateway",
        )
        .map((flow) => [flow.id, `${nameOf(flow.id)} → ${nameOf(flow.getAttribute("targetRef") ?? "")}`]),
  };
}

/** Unlike `fetch`, this decodes a file as its declaration says. */
function load(url: string): Promise<Document> {
  const request = new XMLHttpRequest();
  return new Promise((resolve, reject) => {
    request.onloadend = () =>
      request.responseXML
        ? resolve(request.responseXML)
        : reject(new Error("The model did not load. Check the version in the address, or reload the page."));
    request.open("GET", url);
    request.send();
  });
}

export function useModel(process?: string | null, version?: number | null): Live<Model> {
  return useLive(
    ["model", process, version],
    async (client) => {
      const url = client.url("/processes/{process}/xml", { process, version });
      return read(await load(url), process ?? "", url);
    },
    { every: false, isFixed: true, enabled: !!process && !!version },
  );
}
