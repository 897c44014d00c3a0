// How each server is started. All listen on loopback, with usage reporting off.
import { execFileSync } from "node:child_process";
import { chownSync, writeFileSync } from "node:fs";

const TOOLS = process.env.BENCH_TOOLS;
const POSTGRES_BIN = "/usr/lib/postgresql/15/bin";

export const POSTGRES_URL = "postgres://postgres@127.0.0.1:5432/postgres";
export const WEIRGATE = { url: "http://127.0.0.1:8080", token: "only-for-the-benchmark" };
export const STANDBY_URL = "http://127.0.0.1:8081";

export interface Launch {
  command: string[];
  port: number;
  env?: Record<string, string>;
  user?: { uid: number; gid: number };
  /** Throws until the server can work, if an open port does not show that. */
  ready?: () => unknown;
  /** It stands for the network, so its memory and CPU time are not the peer's. */
  unmetered?: boolean;
}

function write(path: string, ...lines: string[]): string {
  writeFileSync(path, `${lines.join("\n")}\n`);
  return path;
}

function weirgate(folder: string, store: string, url = WEIRGATE.url): Launch {
  const { host, port } = new URL(url);
  return {
    command: [`${process.env.WEIRGATE_BIN}`, "serve", "--store", store, "--listen", host],
    port: Number(port),
    env: { WEIRGATE_ADMIN_TOKEN: WEIRGATE.token, XDG_STATE_HOME: folder },
    async ready() {
      const answer = await fetch(`${url}/readyz`);
      if (!answer.ok) throw new Error(`Weirgate is not ready: ${await answer.text()}`);
    },
  };
}

function postgres(folder: string): Launch {
  const [uid, gid] = ["-u", "-g"].map((flag) => Number(execFileSync("id", [flag, "postgres"])));
  const data = ["-D", `${folder}/postgres`];
  chownSync(folder, uid, gid);
  const options = ["-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"];
  execFileSync(`${POSTGRES_BIN}/initdb`, [...data, ...options], { uid, gid, cwd: folder });
  const settings = [
    "listen_addresses=127.0.0.1",
    "unix_socket_directories=",
    "fsync=on",
    "synchronous_commit=on",
    "shared_buffers=1GB",
    "max_wal_size=4GB",
    "random_page_cost=1.1",
    "jit=off",
  ];
  return {
    command: [`${POSTGRES_BIN}/postgres`, ...data, ...settings.flatMap((setting) => ["-c", setting])],
    port: 5432,
    user: { uid, gid },
    ready: () => execFileSync(`${POSTGRES_BIN}/pg_isready`, ["-q", "-h", "127.0.0.1"]),
  };
}

/** A fresh database has no planner statistics. In service, autovacuum would have gathered them. */
export function analyzePostgres(): void {
  execFileSync(`${POSTGRES_BIN}/psql`, [POSTGRES_URL, "-qc", "analyze"]);
}

/** Gives its URL. */
export function createDatabase(name: string): string {
  execFileSync(`${POSTGRES_BIN}/psql`, [POSTGRES_URL, "-qc", `create database ${name}`]);
  return new URL(name, POSTGRES_URL).href;
}

function nats(folder: string, ...settings: string[]): Launch {
  const lines = ["listen: 127.0.0.1:4222", "jetstream {", `store_dir: "${folder}"`, ...settings, "}"];
  return { command: [`${TOOLS}/nats/usr/sbin/nats-server`, "-c", write(`${folder}/nats.conf`, ...lines)], port: 4222 };
}

function rabbitmq(folder: string): Launch {
  return {
    command: ["/usr/lib/rabbitmq/bin/rabbitmq-server"],
    port: 5672,
    env: {
      LANG: "C.UTF-8",
      ERL_EPMD_ADDRESS: "127.0.0.1",
      RABBITMQ_NODENAME: "bench@localhost",
      RABBITMQ_MNESIA_BASE: `${folder}/db`,
      RABBITMQ_LOG_BASE: folder,
      RABBITMQ_ENABLED_PLUGINS_FILE: write(`${folder}/plugins`, "[]."),
      RABBITMQ_CONFIG_FILE: write(
        `${folder}/rabbitmq.conf`,
        "listeners.tcp.1 = 127.0.0.1:5672",
        "distribution.listener.interface = 127.0.0.1",
      ),
      RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS:
        "-start_epmd false -kernel inet_dist_use_interface {127,0,0,1} +sbwt none +sbwtdcpu none +sbwtdio none",
    },
  };
}

function temporal(folder: string): Launch {
  return {
    command: [
      ...["temporal", "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--log-level", "error"],
      ...["--db-filename", `${folder}/temporal.db`],
      ...["--sqlite-pragma", "journal_mode=wal", "--sqlite-pragma", "synchronous=full"],
      ...["--dynamic-config-value", "system.enableActivityEagerExecution=true"],
      ...["--dynamic-config-value", "history.transferProcessorMaxPollRPS=1000"],
    ],
    port: 7233,
    env: { TEMPORAL_VERSION_CHECK_DISABLED: "1" },
  };
}

function restate(): Launch {
  return {
    command: [
      `${TOOLS}/node_modules/@restatedev/restate-server-linux-${process.arch}/bin/restate-server`,
      ...["--no-logo", "--listen-mode", "tcp", "--bind-ip", "127.0.0.1", "--advertised-host", "127.0.0.1"],
      ...["--default-num-partitions", "2"],
    ],
    port: 8080,
    env: {
      RESTATE_DISABLE_TELEMETRY: "true",
      DO_NOT_TRACK: "1",
      AWS_EC2_METADATA_DISABLED: "true",
      RESTATE_LOG_FILTER: "warn",
    },
  };
}

function redis(): Launch {
  return {
    command: [
      ...["redis-server", "--bind", "127.0.0.1", "--maxmemory-policy", "noeviction"],
      ...["--save", "", "--appendonly", "yes", "--appendfsync", "always"],
    ],
    port: 6379,
  };
}

/** Each prepares the empty data folder, and says how to start its server there. */
export const servers = {
  "weirgate-sqlite": (folder) => weirgate(folder, `${folder}/weirgate`),
  "weirgate-postgres": (folder) => weirgate(folder, POSTGRES_URL),
  "weirgate-standby": (folder) => weirgate(folder, POSTGRES_URL, STANDBY_URL),
  "weirgate-delayed": (folder) => weirgate(folder, POSTGRES_URL.replace(":5432", ":5433")),
  "delay-proxy": () => ({
    command: [process.execPath, `${import.meta.dirname}/delay-proxy.ts`, "5433", "5432", "2"],
    port: 5433,
    unmetered: true,
  }),
  "nats-always": (folder) => nats(folder, "sync_interval: always"),
  "nats-default": (folder) => nats(folder),
  epmd: () => ({ command: ["epmd", "-address", "127.0.0.1"], port: 4369 }),
  postgres,
  rabbitmq,
  redis,
  restate,
  temporal,
} satisfies Record<string, (folder: string) => Launch>;

export type ServerName = keyof typeof servers;
