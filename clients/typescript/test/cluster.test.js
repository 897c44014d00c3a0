import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { connect, jobIn, until } from "./support.js";

const { WEIRGATE_TEST_POSTGRES: store, WEIRGATE_TOKEN: token, WEIRGATE_BIN, CARGO_TARGET_DIR } = process.env;
const target = CARGO_TARGET_DIR ?? fileURLToPath(new URL("../../../target", import.meta.url));

async function startNode(t, name) {
  assert.ok(store, "This test needs PostgreSQL. Run it under scripts/with-postgres");
  const folder = mkdtempSync(`${tmpdir()}/weirgate-`);
  const options = ["serve", "--store", store, "--listen", "127.0.0.1:0", "--node-name", name];
  const child = spawn(WEIRGATE_BIN ?? `${target}/debug/weirgate`, options, {
    env: { WEIRGATE_ADMIN_TOKEN: token, XDG_STATE_HOME: folder },
    stdio: ["ignore", "pipe", "ignore"],
  });
  t.after(() => {
    child.kill("SIGKILL");
    rmSync(folder, { recursive: true });
  });
  const [line] = await once(createInterface(child.stdout), "line");
  return { child, url: line.replace("Listening on ", "") };
}

async function forwardedBy({ url }) {
  const answer = await fetch(`${url}/api/v1/nodes`, { headers: { authorization: `Bearer ${token}` } });
  return (await answer.json()).items.find((node) => node.answering).forwarded.sent;
}

test("a client goes straight to the owner, and rides through its freeze", async (t) => {
  const [owner, other] = [await startNode(t, "owner"), await startNode(t, "other")];
  const gone = await startNode(t, "gone");
  gone.child.kill("SIGKILL");
  const client = connect(t, { url: [gone.url, other.url], retryForMs: 100_000 });
  const isForwarded = async (client) => {
    const before = await forwardedBy(other);
    await client.enqueue("probes", 1);
    return (await forwardedBy(other)) > before;
  };
  const staying = connect(t, { url: other.url, direct: false });
  assert.ok(await isForwarded(staying));
  assert.ok(await isForwarded(client));
  await until(async () => !(await isForwarded(client)));
  assert.ok(await isForwarded(staying));

  await client.queues.define("q", {});
  const worker = client.work("q", async (job) => job.payload);
  await until(async () => (await staying.queues.get("q")).status.polls > 0);
  owner.child.kill("SIGSTOP");
  const { id } = await client.enqueue("q", 7);
  assert.equal((await jobIn(client, id, "completed")).output, 7);
  await worker.stop();
});
