import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { connect, deploy, gate, unique } from "./support.js";

const target = process.env.CARGO_TARGET_DIR ?? new URL("../../../target", import.meta.url).pathname;
const binary = resolve(process.env.WEIRGATE_BIN ?? join(target, "debug/weirgate"));

test("a client trusts the certificate that it is given, and no other", async (t) => {
  const cwd = mkdtempSync(join(tmpdir(), "weirgate-"));
  const certify = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout key.pem -out cert.pem";
  execFileSync("openssl", [...certify.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"], { cwd, stdio: "ignore" });
  const serve = "serve --listen 127.0.0.1:0 --no-auth --tls-cert cert.pem --tls-key key.pem";
  const server = spawn(binary, serve.split(" "), { cwd, stdio: ["ignore", "pipe", "ignore"] });
  t.after(async () => {
    server.kill();
    await once(server, "exit");
    rmSync(cwd, { recursive: true });
  });
  const [ready] = await once(createInterface(server.stdout), "line");
  const url = ready.replace("Listening on ", "");

  await connect(t, { url, ca: readFileSync(join(cwd, "cert.pem")) }).enqueue("mail");
  await assert.rejects(connect(t, { url, retryForMs: 0 }).enqueue("mail"), /self-signed certificate/);
});

test("a worker with a token for its queue alone gets the traceparent of a job and of an instance", async (t) => {
  const client = connect(t);
  const queue = await deploy(client);
  const { secret } = await client.tokens.create(unique(), { role: "worker", queues: [queue] });
  const parents = ["a", "b"].map((digit) => `00-${digit.repeat(32)}-00f067aa0ba902b7-01`);
  await client.enqueue(queue, null, { traceparent: parents[0] });
  await client.start(queue, { traceparent: parents[1] });

  const [limited, seen, both] = [connect(t, { token: secret }), [], gate()];
  limited.work(queue, (job) => {
    if (seen.push(job.traceparent) === 2) both.open();
  });
  await both.opened;
  assert.deepEqual(seen.sort(), parents);
  await assert.rejects(limited.enqueue(queue), { code: "FORBIDDEN" });
});
