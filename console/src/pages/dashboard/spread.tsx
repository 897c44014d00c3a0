// The dashboard reads one namespace or all of them in the same way.
import { createContext, type ReactNode, useContext } from "react";
import { Client } from "../../api/client";
import { type Live, Namespace, useLive } from "../../api/queries";
import type { Column } from "../../ui/Table";

export const Spread = createContext<string[]>([]);
export type Placed<T> = T & { namespace: string };

const EVERY_MS = 3000;

export function useSpread<T>(key: string, read: (client: Client) => Promise<T[]>): Live<Placed<T>[]> {
  const namespaces = useContext(Spread);
  const readOne = async (namespace: string): Promise<Placed<T>[]> =>
    (await read(new Client(namespace))).map((item) => ({ ...item, namespace }));
  return useLive(["spread", key, namespaces], async () => (await Promise.all(namespaces.map(readOne))).flat(), {
    every: EVERY_MS,
  });
}

/** Each row's links and buttons act in its own namespace, which a column names if there are several. */
export function usePlacedColumns<T>(columns: Column<Placed<T>>[]): Column<Placed<T>>[] {
  const placed = columns.map(
    ([heading, cell, style]): Column<Placed<T>> => [
      heading,
      (row): ReactNode => <Namespace value={row.namespace}>{cell(row)}</Namespace>,
      style,
    ],
  );
  return useContext(Spread).length > 1 ? [["Namespace", ({ namespace }) => namespace], ...placed] : placed;
}
