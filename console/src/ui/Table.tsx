import { type ReactNode, useState } from "react";
import type { Live } from "../api/queries";
import { useView } from "../app/location";
import { count } from "./format";
import { Empty, Loaded } from "./states";

/** `wide` takes the spare width and wraps; `actions` has no visible heading. */
export type Column<T> = [heading: string, cell: (row: T) => ReactNode, style?: "number" | "wide" | "actions"];

interface TableProps<T> {
  columns: Column<T>[];
  keyOf: (row: T, index: number) => string | number;
  /** What to do next, when there are no rows. */
  empty: ReactNode;
  /** So many rows are drawn at first. */
  first?: number;
}

export function Table<T>({ rows, columns, keyOf, empty, first = 100 }: TableProps<T> & { rows: T[] }): ReactNode {
  const [shown, setShown] = useState(first);
  if (rows.length === 0) return <Empty>{empty}</Empty>;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <div className="scrolls" tabIndex={0}>
        <table>
          <thead>
            <tr>
              {columns.map(([heading, , style]) => (
                <th key={heading} scope="col" className={style}>
                  <span className={style === "actions" ? "unseen" : undefined}>{heading}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, shown).map((row, index) => (
              <tr key={keyOf(row, index)}>
                {columns.map(([heading, cell, style]) => (
                  <td key={heading} className={style}>
                    {cell(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {rows.length > shown && (
        <footer>
          <span className="muted">{`${count(shown)} of ${count(rows.length)}`}</span>
          <button type="button" onClick={() => setShown(shown + 200)}>
            Show more
          </button>
        </footer>
      )}
    </>
  );
}

export function LiveTable<T>({ from, ...table }: TableProps<T> & { from: Live<T[] | { items: T[] }> }): ReactNode {
  return <Loaded from={from}>{(data) => <Table rows={Array.isArray(data) ? data : data.items} {...table} />}</Loaded>;
}

export const PAGE_SIZE = 50;

/** One page of a long list, whose cursor is in the address. */
export function PagedTable<T>({
  from,
  ...table
}: TableProps<T> & { from: Live<{ items: T[]; next?: string | null }> }): ReactNode {
  const [{ cursor }, choose] = useView();
  const next = from.data?.next;
  return (
    <>
      <LiveTable
        from={from}
        {...table}
        empty={next ? "None on this page. There may be some on the next." : table.empty}
      />
      {(cursor || next) && (
        <footer>
          <button type="button" disabled={!cursor} onClick={() => choose({})}>
            First page
          </button>
          <button type="button" disabled={!next && !from.isPending} onClick={() => next && choose({ cursor: next })}>
            Next page
          </button>
        </footer>
      )}
    </>
  );
}
