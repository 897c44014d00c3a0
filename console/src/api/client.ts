import { decode, encode } from "./json";
import type { Answer, Body, Item, Method, Params, Route, Schema } from "./types";

export const DEFAULT_NAMESPACE = "default";
const READ_TIMEOUT_MS = 15_000;
/** A list that is read whole stops at so many items. */
export const MOST_ITEMS = 10_000;

export class Refusal extends Error {
  constructor(readonly problem: Schema["Problem"]) {
    super(problem.detail);
  }
}

export class Unreachable extends Error {}

export function isRefusal(error: unknown, status: number): boolean {
  return error instanceof Refusal && error.problem.status === status;
}

function address(route: string, params: object): string {
  const rest = new Map(Object.entries(params).filter(([, value]) => value !== undefined && value !== null));
  const path = route.replace(/\{(\w+)\}/g, (_, name) => {
    const segment = String(rest.get(name));
    rest.delete(name);
    // The browser would resolve it, and call another route.
    if (/^\.{0,2}$/.test(segment)) throw new Error(`A browser cannot ask for the name "${segment}".`);
    return encodeURIComponent(segment);
  });
  return `/api/v1${path}?${new URLSearchParams([...rest])}`;
}

/** The API, as seen from one namespace. */
export class Client {
  constructor(readonly namespace: string) {}

  url(route: string, params: object): string {
    return address(route, { namespace: this.namespace === DEFAULT_NAMESPACE ? undefined : this.namespace, ...params });
  }

  send<M extends Method, R extends Route<M>>(
    method: M,
    route: R,
    params: Params<M, R>,
    body?: Body<M, R>,
  ): Promise<Answer<M, R>> {
    return this.call(method, route, params as object, body) as Promise<Answer<M, R>>;
  }

  private async call(method: Method, route: string, params: object, body?: unknown): Promise<unknown> {
    const url = this.url(route, params);
    const isJson = body !== undefined && !(body instanceof FormData);
    const lost = (): never => {
      const advice =
        method === "get" ? "The page tries again by itself." : "See whether it took effect, then try again.";
      throw new Unreachable(`The server did not answer. ${advice}`);
    };
    const response = await fetch(url, {
      method: method.toUpperCase(),
      headers: isJson ? { "Content-Type": "application/json" } : {},
      body: isJson ? encode(body) : (body as FormData | undefined),
      signal: method === "get" ? AbortSignal.timeout(READ_TIMEOUT_MS) : null,
    }).catch(lost);
    const text = await response.text().catch(lost);
    const type = response.headers.get("Content-Type") ?? "";
    if (type.startsWith("application/problem+json")) throw new Refusal(JSON.parse(text));
    // Only a proxy in front of the server fails without a problem.
    if (!response.ok) lost();
    return text ? decode(text) : undefined;
  }

  get<R extends Route<"get">>(route: R, params: Params<"get", R>): Promise<Answer<"get", R>> {
    return this.call("get", route, params as object) as Promise<Answer<"get", R>>;
  }

  post<R extends Route<"post">>(
    route: R,
    params: Params<"post", R>,
    body?: Body<"post", R>,
  ): Promise<Answer<"post", R>> {
    return this.call("post", route, params as object, body) as Promise<Answer<"post", R>>;
  }

  async all<R extends Route<"get">>(route: R, params: Params<"get", R>): Promise<Item<R>[]> {
    const items: Item<R>[] = [];
    let cursor: string | null | undefined;
    do {
      const asked = { ...(params as object), limit: 1000, cursor };
      const page = (await this.call("get", route, asked)) as { items: Item<R>[]; next?: string | null };
      items.push(...page.items);
      cursor = page.next;
    } while (cursor && items.length < MOST_ITEMS);
    return items;
  }
}
