// The unmodified @camunda8/sdk, over REST, against the server at WEIRGATE_URL.
import assert from "node:assert/strict";
import { Socket } from "node:net";
import { afterEach, test } from "node:test";
import { fileURLToPath } from "node:url";

const { WEIRGATE_URL, WEIRGATE_TOKEN } = process.env;
const MODEL = fileURLToPath(new URL("parcel.bpmn", import.meta.url));
const SERVER = new URL(WEIRGATE_URL).host;

for (const name of Object.keys(process.env)) {
  if (/^(CAMUNDA|ZEEBE)_|_PROXY$/i.test(name)) delete process.env[name];
}

const contacted = new Set();
const connectSocket = Socket.prototype.connect;
Socket.prototype.connect = function (...args) {
  const { host, port } = args.flat()[0];
  contacted.add(`${host}:${port}`);
  assert.equal(`${host}:${port}`, SERVER, "the SDK may only reach the server under test");
  return connectSocket.apply(this, args);
};
afterEach(() => assert.deepEqual([...contacted], [SERVER]));

const { Camunda8 } = await import("@camunda8/sdk");

function connect(token) {
  return new Camunda8({
    ZEEBE_REST_ADDRESS: WEIRGATE_URL,
    CAMUNDA_AUTH_STRATEGY: "BEARER",
    CAMUNDA_OAUTH_TOKEN: token,
    CAMUNDA_LOG_LEVEL: "none",
  }).getCamundaRestClient();
}

const client = connect(WEIRGATE_TOKEN);
const deployment = await client.deployResourcesFromFiles([MODEL]);

function work(t, jobHandler) {
  const options = { type: "price", worker: "test", timeout: 30_000, maxJobsToActivate: 5, pollIntervalMs: 20 };
  const worker = client.createJobWorker({ ...options, jobHandler });
  t.after(() => worker.stop());
}

const request = (parcel) => ({ processDefinitionId: "parcel", variables: { parcel, kg: 2 } });
const result = async (parcel) => ({ ...(await client.createProcessInstanceWithResult(request(parcel))).variables });
const deliver = (parcel) =>
  client.publishMessage({ name: "delivered", correlationKey: parcel, timeToLive: 60_000, variables: { door: "back" } });

async function stateOf(key) {
  const headers = { authorization: `Bearer ${WEIRGATE_TOKEN}` };
  return (await (await fetch(`${WEIRGATE_URL}/api/v1/instances/${key}`, { headers })).json()).state;
}

test("topology shows a healthy broker", async () => {
  const topology = await client.getTopology();
  assert.match(topology.gatewayVersion, /^8\./);
  assert.equal(topology.brokers[0].partitions[0].health, "healthy");
});

test("a wrong token is refused", async () => {
  await assert.rejects(connect("not-the-token").getTopology(), { statusCode: 401 });
});

test("deploying again makes no new version", async () => {
  const [first] = deployment.processes;
  const [again] = (await client.deployResourcesFromFiles([MODEL])).processes;
  assert.equal(first.processDefinitionId, "parcel");
  assert.equal(again.processDefinitionKey, first.processDefinitionKey);
  assert.equal(again.processDefinitionVersion, 1);
});

test("a worker and a message take an instance to its end", async (t) => {
  const leased = new Promise((resolve) => {
    work(t, (job) => {
      resolve(job);
      return job.complete({ price: `${job.variables.kg * 4} ${job.customHeaders.currency}` });
    });
  });
  const variables = result("worked");
  const job = await leased;
  assert.deepEqual([job.processDefinitionId, job.elementId], ["parcel", "price"]);
  await deliver("worked");
  assert.deepEqual(await variables, { parcel: "worked", kg: 2, price: "8 EUR", door: "back" });
  assert.equal(await stateOf(job.processInstanceKey), "completed");
});

test("a failed job comes again with fewer retries", async (t) => {
  const retries = [];
  work(t, (job) =>
    retries.push(job.retries) === 1 ? job.fail({ errorMessage: "the scale is busy" }) : job.complete({ price: 1 }),
  );
  await deliver("failed");
  assert.equal((await result("failed")).price, 1);
  assert.deepEqual(retries, [3, 2]);
});

test("a thrown error takes the boundary event", async (t) => {
  work(t, (job) => job.error({ errorCode: "TOO_HEAVY", errorMessage: "over 1 kg", variables: {} }));
  assert.deepEqual(await result("heavy"), { parcel: "heavy", kg: 2, refused: true });
});

test("an instance is cancelled once", async () => {
  const { processInstanceKey } = await client.createProcessInstance(request("cancelled"));
  await client.cancelProcessInstance({ processInstanceKey });
  assert.equal(await stateOf(processInstanceKey), "cancelled");
  await assert.rejects(client.cancelProcessInstance({ processInstanceKey }), { statusCode: 404 });
});
