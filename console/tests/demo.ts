// The real binary: `weirgate demo`, or a plain server that a test can stop and start.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

const target = process.env.CARGO_TARGET_DIR ?? join(import.meta.dirname, "../../target");
const binary = process.env.WEIRGATE_BIN ?? join(target, "debug/weirgate");

export class Weirgate {
  folder = mkdtempSync(join(tmpdir(), "weirgate-console-"));
  url = "";
  token = "";
  link = "";
  child;

  /** Returns once it has printed a line that matches `ready`. */
  async start(words, ready) {
    const env = { PATH: process.env.PATH, XDG_STATE_HOME: this.folder, TMPDIR: this.folder };
    const listen = this.url ? new URL(this.url).host : "127.0.0.1:0";
    this.child = spawn(binary, [...words, "--listen", listen], {
      env,
      cwd: this.folder,
      stdio: ["ignore", "pipe", "ignore"],
    });
    for await (const line of createInterface(this.child.stdout)) {
      this.url = /^Listening on (.*)/.exec(line)?.[1] ?? this.url;
      this.link = /^Console: (.*)/.exec(line)?.[1] ?? this.link;
      if (ready.test(line)) break;
    }
    this.child.stdout.resume();
    const file = readdirSync(this.folder, { recursive: true }).find((name) => /(admin|store-\w+)\.token$/.test(name));
    this.token = readFileSync(join(this.folder, file), "utf8").trim();
    return this;
  }

  demo(...words) {
    return this.start(["demo", ...words], /^Try these/);
  }

  serve(...words) {
    return this.start(["serve", ...words], /^Listening/);
  }

  async stop() {
    if (this.child.kill()) await once(this.child, "exit");
  }

  async remove() {
    await this.stop();
    rmSync(this.folder, { recursive: true });
  }

  /** `body` may be JSON text, which is sent as it is. */
  async text(method, path, body) {
    const isForm = body instanceof FormData;
    const response = await fetch(`${this.url}/api/v1${path}`, {
      method,
      headers: { Authorization: `Bearer ${this.token}`, ...(isForm ? {} : { "Content-Type": "application/json" }) },
      body: isForm || typeof body !== "object" ? body : JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${text}`);
    return text;
  }

  async call(method, path, body) {
    return JSON.parse((await this.text(method, path, body)) || "null");
  }

  get(path) {
    return this.call("GET", path);
  }

  apply(name, content, query = "") {
    const form = new FormData();
    form.append("files", new Blob([content]), name);
    return this.call("POST", `/apply${query}`, form);
  }

  async enqueue(queue, payloads, query = "") {
    const jobs = payloads.map(
      (payload) => `{"payload": ${typeof payload === "string" ? payload : JSON.stringify(payload)}}`,
    );
    return (await this.call("POST", `/queues/${encodeURIComponent(queue)}/jobs${query}`, `{"jobs": [${jobs}]}`)).ids;
  }

  /** Fails so many jobs for good. */
  async fail(queue, max, error) {
    const { jobs } = await this.call("POST", `/queues/${encodeURIComponent(queue)}/leases`, {
      max,
      wait: "30s",
      worker: "billing-1",
    });
    await this.call("POST", "/jobs/results", {
      results: jobs.map(({ id, token }) => ({ id, token, error: { ...error, retry: false } })),
    });
  }
}
