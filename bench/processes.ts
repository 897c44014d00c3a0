// Starts, meters and kills a server, with the processes that it starts in turn.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { openSync, readdirSync, readFileSync } from "node:fs";
import { connect } from "node:net";
import type { Launch } from "./servers.ts";
import { retry, until } from "./wait.ts";

const TICKS_PER_SECOND = 100;

/** Empty if the process has just ended. */
function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

/** The fields after the program's name: state, parent, and so on. */
function stat(pid: number): string[] {
  return read(pid, "stat").split(") ")[1]?.split(" ") ?? [];
}

export function sum(values: (number | string)[]): number {
  return values.reduce<number>((total, value) => total + Number(value), 0);
}

/** The time that all cores together have been busy, or stolen by the hypervisor. */
export function machineCpuSeconds(): number {
  const [, user, nice, system, , , irq, softirq, steal] = readFileSync("/proc/stat", "utf8").split(/\s+/, 9);
  return sum([user, nice, system, irq, softirq, steal]) / TICKS_PER_SECOND;
}

export class Server {
  readonly #launch: Launch;
  readonly #folder: string;
  #child: ChildProcess | undefined;

  constructor(launch: Launch, folder: string) {
    this.#launch = launch;
    this.#folder = folder;
  }

  async start(): Promise<void> {
    const { command, port, env, user, ready } = this.#launch;
    const log = openSync(`${this.#folder}/log`, "a");
    this.#child = spawn(command[0], command.slice(1), {
      ...user,
      cwd: this.#folder,
      env: { ...process.env, HOME: this.#folder, ...env },
      stdio: ["ignore", log, log],
    });
    this.#child.on("exit", (code, signal) => {
      if (this.#child) throw new Error(`${command[0]} ended by itself with ${code ?? signal}`);
    });
    await retry(async () => {
      const socket = connect(port, "127.0.0.1");
      await once(socket, "connect");
      socket.destroy();
      await ready?.();
    });
  }

  /** Sends the signal at once, and resolves when the processes are gone. */
  async stop(signal: NodeJS.Signals): Promise<void> {
    const pids = this.#pids();
    const ended = this.#child && once(this.#child, "exit");
    this.#child = undefined;
    for (const pid of pids) {
      try {
        process.kill(pid, signal);
      } catch {
        // It ended with its parent.
      }
    }
    await ended;
    await until(() => pids.every((pid) => (stat(pid)[0] ?? "Z") === "Z"));
  }

  cpuSeconds(): number {
    return sum(this.#meteredPids().flatMap((pid) => stat(pid).slice(11, 15))) / TICKS_PER_SECOND;
  }

  /** Proportional set size, so that PostgreSQL's shared buffers count once. */
  memoryMb(): number {
    return sum(this.#meteredPids().map((pid) => /^Pss:\s+(\d+)/m.exec(read(pid, "smaps_rollup"))?.[1] ?? 0)) / 1024;
  }

  #meteredPids(): number[] {
    return this.#launch.unmetered ? [] : this.#pids();
  }

  #pids(): number[] {
    const all = readdirSync("/proc").map(Number).filter(Boolean);
    const children = Map.groupBy(all, (pid) => Number(stat(pid)[1]));
    const found = this.#child?.pid ? [this.#child.pid] : [];
    for (const parent of found) found.push(...(children.get(parent) ?? []));
    return found;
  }
}
