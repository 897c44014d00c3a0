// Reading from the server, and reading again while the page is in view.
import { hashKey, QueryClient, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { createContext, useContext } from "react";
import { Client, DEFAULT_NAMESPACE } from "./client";
import type { Answer, Item, Params, Route } from "./types";

export const cache = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: "always", gcTime: 60_000 },
    mutations: { networkMode: "always" },
  },
});

export const Namespace = createContext(DEFAULT_NAMESPACE);

export function useClient(): Client {
  return new Client(useContext(Namespace));
}

const LIVE_MS = 2000;
/** A read that is slow is repeated less often, so that a page never keeps the server busy. */
const REST_PER_WORK = 25;
const LONGEST_REST_MS = 30_000;

export type Live<T> = UseQueryResult<T>;

export interface Reading {
  /** The least time between reads. With `false`, it is read again only after a failure or an action. */
  every?: number | false;
  /** It never changes, so it is read once. */
  isFixed?: boolean;
  enabled?: boolean;
  /** Show the answer to the previous key until the new one has come. */
  keep?: boolean;
}

const took = new WeakMap<object, number>();

export function useLive<T>(key: unknown[], read: (client: Client) => Promise<T>, reading: Reading = {}): Live<T> {
  const { every = LIVE_MS, isFixed = false, enabled = true, keep = false } = reading;
  const client = useClient();
  const queryKey = [client.namespace, ...key];
  return useQuery({
    queryKey,
    enabled,
    staleTime: isFixed ? "static" : 0,
    placeholderData: keep ? (previous) => previous : undefined,
    refetchOnWindowFocus: every !== false,
    queryFn: async () => {
      const began = performance.now();
      const answer = await read(client);
      const query = cache.getQueryCache().get(hashKey(queryKey));
      if (query) took.set(query, performance.now() - began);
      return answer;
    },
    refetchInterval: (query) =>
      every !== false && Math.max(every, Math.min(LONGEST_REST_MS, REST_PER_WORK * (took.get(query) ?? 0))),
  });
}

// The casts are there because TypeScript cannot follow a route whose type is still a parameter.
export function useGet<R extends Route<"get">>(
  route: R,
  params: Params<"get", R>,
  reading?: Reading,
): Live<Answer<"get", R>> {
  return useLive([route, params], (client) => client.get(route as never, params as never), reading) as Live<never>;
}

export function useAll<R extends Route<"get">>(route: R, params: Params<"get", R>, reading?: Reading): Live<Item<R>[]> {
  return useLive(
    ["all", route, params],
    (client) => client.all(route as "/queues", params as never),
    reading,
  ) as Live<never>;
}
