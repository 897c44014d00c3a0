import assert from "node:assert/strict";
import { test } from "node:test";
import { JobFailure } from "../dist/index.js";
import { connect, unique } from "./support.js";

test("faults are grouped by their target, repaired, recovered and audited", async (t) => {
  const client = connect(t);
  const queue = unique();
  await client.policies.define(queue, { queues: [queue], attempts: 1 });
  await client.searches.define(queue, { faults: { queue } });
  const jobs = await client.enqueueMany(queue, [{ payload: 1 }, { payload: 2 }, { payload: 3 }]);
  const worker = client.work(queue, ({ id }) => {
    throw new JobFailure(`job ${id} timed out`, { code: "DOWN", target: "mail.example" });
  });
  while ((await client.queues.get(queue)).counts.faulted < 3);
  await worker.stop();

  const { items } = await client.faults.groups({ search: queue, by: "target,signature,policy" });
  assert.deepEqual(items[0].values, ["mail.example", "job # timed out", queue]);
  await client.jobs.skip(jobs[0].id, { output: "by hand" });
  assert.equal((await client.jobs.get(jobs[0].id)).output, "by hand");
  assert.equal((await client.recoveries.preview({ filter: items[0].filter })).total, 2);

  const { id } = await client.recoveries.create({ filter: items[0].filter, name: queue, rate: "1/1h" });
  while ((await client.recoveries.get(id)).done < 1);
  await client.recoveries.pace(queue, {});
  while ((await client.recoveries.get(id)).state !== "finished");
  assert.equal((await client.queues.get(queue)).counts.waiting, 2);
  const actions = (await client.audit({ kind: "recovery", name: queue })).items.map((entry) => entry.action);
  assert.deepEqual(actions, ["finished", "re-paced", "created"]);
});
