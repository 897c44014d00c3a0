// What is compared, and what a client must offer to take part.
import type { ServerName } from "./servers.ts";

/** 200 bytes of JSON. */
export interface Payload {
  id: string;
  /** How many steps of a workflow it has passed. */
  steps: number;
  pad: string;
}

export interface QueueClient {
  /** Resolves once the server has confirmed the job. */
  add(job: Payload): Promise<unknown>;
  addBatch(jobs: Payload[]): Promise<unknown>;
  work(handler: (job: Payload) => void): unknown;
  /** The jobs that the server does not count as done. */
  pending(): Promise<number>;
  close(): Promise<unknown>;
}

/** Runs a workflow of three steps to its end, and returns the last step's output. */
export type RunWorkflow = (input: Payload) => Promise<Payload>;
export type Step = (input: Payload) => Payload;

/** A module in clients/. */
export interface ClientModule {
  openQueue(peer: string): Promise<QueueClient>;
  openWorkflow(step: Step, peer: string): Promise<RunWorkflow>;
}

export interface Peer {
  /** Started in this order. */
  servers: ServerName[];
  client: string;
  /** For a peer with queues: the jobs in Q1, enough for about five seconds. */
  jobs?: number;
  /** For a peer with workflows: how many are in flight in W1. */
  inFlight?: number;
  /** It runs the workloads of controls.ts. */
  controls?: boolean;
  /** It runs those of cluster.ts. */
  cluster?: boolean;
  /** Restart the last server between Q1's enqueue and drain. */
  coldDrain?: boolean;
}

const weirgate = { client: "weirgate", jobs: 300_000, inFlight: 128, controls: true };

export const peers: Record<string, Peer> = {
  "weirgate-sqlite": { ...weirgate, servers: ["weirgate-sqlite"] },
  "weirgate-postgres": { ...weirgate, servers: ["postgres", "weirgate-postgres"] },
  "weirgate-postgres-2ms": { ...weirgate, servers: ["postgres", "delay-proxy", "weirgate-delayed"], coldDrain: true },
  "weirgate-cluster": {
    client: "weirgate",
    cluster: true,
    servers: ["postgres", "weirgate-postgres", "weirgate-standby"],
  },
  graphile: { servers: ["postgres"], client: "graphile", jobs: 15_000 },
  "graphile-batch": { servers: ["postgres"], client: "graphile", jobs: 120_000 },
  pgboss: { servers: ["postgres"], client: "pgboss", jobs: 100_000 },
  "pgboss-notify": { servers: ["postgres"], client: "pgboss", jobs: 100_000 },
  bullmq: { servers: ["redis"], client: "bullmq", jobs: 60_000 },
  rabbitmq: { servers: ["epmd", "rabbitmq"], client: "rabbitmq", jobs: 100_000 },
  "nats-always": { servers: ["nats-always"], client: "nats", jobs: 10_000 },
  "nats-default": { servers: ["nats-default"], client: "nats", jobs: 200_000 },
  "restate-run": { servers: ["restate"], client: "restate", inFlight: 128 },
  "restate-call": { servers: ["restate"], client: "restate", inFlight: 128 },
  dbos: { servers: ["postgres"], client: "dbos", inFlight: 64 },
  temporal: { servers: ["temporal"], client: "temporal", inFlight: 64 },
};
