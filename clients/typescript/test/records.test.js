import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, unique } from "./support.js";

test("a change of a record reaches a worker, also one made while the subscription was disabled", async (t) => {
  const client = connect(t);
  const name = unique();
  const action = { enqueue: name, payload: "{{record.id}} is {{after.state}}" };
  await client.subscriptions.define(name, { records: name, on: ["update"], when: "changed.state", action });
  assert.equal((await client.records.put(name, "a/1", { fields: { state: "new" } })).version, 1);
  await client.subscriptions.disable(name);
  await client.records.patch(name, "a/1", { fields: { state: "open" } });
  await assert.rejects(client.records.delete(name, "a/1", { version: 1 }), { code: "VERSION_CONFLICT" });
  await client.subscriptions.enable(name, { backlog: "replay" });
  const { jobs } = await client.lease(name, { max: 5, wait: "1m" });
  assert.equal(jobs[0].payload, "a/1 is open");
  assert.equal((await client.records.history(name, "a/1")).items.length, 2);
});

test("an event counts once, and comes back as it went in", async (t) => {
  const client = connect(t);
  const event = { specversion: "1.0", source: "shop", id: unique(), type: unique(), data: { total: 17 } };
  const appended = await client.events.publish(event, event);
  assert.deepEqual([appended[0].duplicate, appended[1].duplicate], [false, true]);
  const { items } = await client.events.list({ type: event.type });
  assert.deepEqual(items[0].data, event.data);
});
