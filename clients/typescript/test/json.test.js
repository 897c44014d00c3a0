import assert from "node:assert/strict";
import { test } from "node:test";
import { RawJson } from "../dist/index.js";
import { decode, decodeRaw, encode } from "../dist/json.js";
import { connect, deploy, jobIn, unique } from "./support.js";

test("a number that JavaScript would change keeps its text", () => {
  const literals = ["9007199254740993", "-12345678901234567890", "0.10000000000000000001", "1e400", "1E-400", "4e-324"];
  for (const literal of literals) {
    const { list } = decode(`{"list": [\n${literal}]}`);
    assert.deepEqual(list, [new RawJson(literal)]);
    assert.equal(encode({ list }), `{"list":[${literal}]}`);
  }
});

test("every other value is parsed as usual", () => {
  const text = String.raw`[9007199254740991, 0.30000000000000004, 1.500000000000000000, 1e21, 5e-324, -0, 0e0, true,
    "a \" :12345678901234567890 \\", {"__proto__": 1, "12345678901234567890": null}]`;
  assert.deepEqual(decode(text), JSON.parse(text));
});

test("a payload of the largest size, all escapes, is read", () => {
  const escapes = "\n".repeat(2 << 20);
  assert.deepEqual(decode(`[${JSON.stringify(escapes)},1e999]`), [escapes, new RawJson("1e999")]);
});

test("raw text and bigints are written as they are", () => {
  const value = { raw: new RawJson('{ "a": "$&" }'), big: 2n ** 64n, date: new Date(0), none: undefined };
  assert.equal(encode(value), '{"raw":{ "a": "$&" },"big":18446744073709551616,"date":"1970-01-01T00:00:00.000Z"}');
});

test("raw text is one JSON value, and never passes for a number", () => {
  assert.throws(() => new RawJson('1,"token":"x"'), SyntaxError);
  const big = new RawJson("9007199254740993");
  assert.throws(() => big + 1, /not a JavaScript number/);
  assert.equal(BigInt(`${big}`), 9007199254740993n);
  assert.equal(JSON.stringify(big), '"9007199254740993"');
});

test("raw decoding takes whole payloads and nothing else", () => {
  for (const payload of ['{"payload": [1.0, "]}"], "output": {}}', '"payload"', "null", "-1.50", "[]"]) {
    const rest = { key: "payload", task: { headers: { payload: "x" } } };
    const text = `{"jobs":[{"payload":${payload},${JSON.stringify(rest).slice(1)}]}`;
    assert.deepEqual(decodeRaw(text), { jobs: [{ payload: new RawJson(payload), ...rest }] });
  }
});

test("a raw worker gets and returns the exact text", async (t) => {
  const client = connect(t);
  const queue = unique();
  const text = '{"b": 1.50, "a": 12345678901234567890,\n"2": "\\u00e9 🦫"}';
  const { id } = await client.enqueue(queue, new RawJson(text));
  client.work(queue, (job) => job.payload, { raw: true });
  await jobIn(client, id, "completed");
  const job = await client.jobs.get(id, { raw: true });
  assert.deepEqual([job.payload.text, job.output.text], [text, text]);
});

test("digits survive a worker that does not know of them", async (t) => {
  const client = connect(t);
  const process = await deploy(client);
  client.work(process, ({ payload }) => ({ copy: { ...payload } }));
  const { variables } = await client.startAndWait(process, { variables: { account: 12345678901234567891n } });
  assert.equal(variables.copy.account.text, "12345678901234567891");
});
