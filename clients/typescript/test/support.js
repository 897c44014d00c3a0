import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Weirgate } from "../dist/index.js";

if (!process.env.WEIRGATE_URL)
  throw new Error("These tests need a server. Run: scripts/with-server npm test -w weirgate");

export const unique = () => `t${randomUUID().slice(0, 8)}`;
export const range = (length) => Array.from({ length }, (_, index) => index);

export function connect(t, options) {
  const client = new Weirgate(options);
  t.after(() => client.close());
  return client;
}

export function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

export async function until(look) {
  for (;;) {
    const found = await look();
    if (found) return found;
    await sleep(5);
  }
}

export function jobIn(client, id, state) {
  return until(async () => {
    const job = await client.jobs.get(id);
    return job.state === state && job;
  });
}

export const countsOf = async (client, queue) => (await client.queues.get(queue)).counts;

/**
 * A client that reaches the real server through a proxy, which lists the requests. `meddle` may answer for one:
 * "lose" passes it on and drops the answer, "drop" hangs up at once, "overload" and "gateway" refuse it.
 */
export async function throughProxy(t, meddle = () => {}, options = {}) {
  const requests = [];
  const proxy = createServer(async (incoming, outgoing) => {
    const body = await buffer(incoming);
    const { method, headers, url } = incoming;
    const seen = { url, key: headers["idempotency-key"], body: body.length > 0 && JSON.parse(body) };
    const action = meddle(seen, requests.push(seen));
    if (action === "drop") return outgoing.destroy();
    if (action === "gateway") return outgoing.writeHead(502).end("<h1>Bad gateway</h1>");
    if (action === "overload") {
      const problem = { title: "Overloaded", status: 503, code: "OVERLOADED", detail: "busy", retryable: true };
      return outgoing.writeHead(503).end(JSON.stringify(problem));
    }
    const upstream = request(process.env.WEIRGATE_URL + url, { method, headers }, (answer) => {
      if (action === "lose") outgoing.destroy();
      else answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
    });
    outgoing.on("close", () => upstream.destroy());
    upstream.on("error", () => outgoing.destroy()).end(body);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const client = new Weirgate({ url: `http://127.0.0.1:${proxy.address().port}`, ...options });
  t.after(async () => {
    await client.close();
    proxy.close().closeAllConnections();
  });
  return { client, requests };
}

/** A process whose task is in the queue of the same name. It then waits for a message if `waits` is set. */
export function model(name, { waits = false } = {}) {
  const after = waits
    ? `<intermediateCatchEvent id="after"><messageEventDefinition messageRef="paid" /></intermediateCatchEvent>`
    : `<task id="after" />`;
  const content = `<?xml version="1.0" encoding="UTF-8"?>
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:zeebe="http://camunda.org/schema/zeebe/1.0"
    id="tests" targetNamespace="urn:weirgate:tests">
  <message id="paid" name="${name}">
    <extensionElements><zeebe:subscription correlationKey="=order" /></extensionElements>
  </message>
  <error id="declined" errorCode="DECLINED" />
  <process id="${name}" isExecutable="true">
    <startEvent id="start" />
    <serviceTask id="task">
      <extensionElements>
        <zeebe:taskDefinition type="${name}" />
        <zeebe:taskHeaders><zeebe:header key="payload" value="a header" /></zeebe:taskHeaders>
      </extensionElements>
    </serviceTask>
    <boundaryEvent id="caught" attachedToRef="task"><errorEventDefinition errorRef="declined" /></boundaryEvent>
    ${after}
    <endEvent id="end" />
    <sequenceFlow id="f1" sourceRef="start" targetRef="task" />
    <sequenceFlow id="f2" sourceRef="task" targetRef="after" />
    <sequenceFlow id="f3" sourceRef="after" targetRef="end" />
    <sequenceFlow id="f4" sourceRef="caught" targetRef="end" />
  </process>
</definitions>`;
  return { name: `${name}.bpmn`, content };
}

export async function deploy(client, options) {
  const name = unique();
  await client.apply([model(name, options)]);
  return name;
}
