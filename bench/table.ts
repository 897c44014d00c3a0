import { type Figures, workloads } from "./workloads.ts";

export interface Result {
  peer: string;
  workload: string;
  /** Absent if the run failed. */
  figures?: Figures;
}

export function format(value: number): string {
  return value.toLocaleString("en-US", value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });
}

function cell(runs: Result[], figure: string): string {
  const values = runs.flatMap(({ figures }) => (figures ? [figures[figure]] : [])).sort((a, b) => a - b);
  const last = values.length - 1;
  const median = (values[Math.floor(last / 2)] + values[Math.ceil(last / 2)]) / 2;
  const failed = runs.length - values.length;
  return [
    values.length > 0 && format(median),
    values.length > 1 && `(${format(values[0])}-${format(values[last])})`,
    failed > 0 && `[${failed} failed]`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** A Markdown table for each workload: the median, with the least and the most. */
export function tables(results: Result[]): string {
  const row = (cells: string[]): string => `| ${cells.join(" | ")} |\n`;
  return [...Map.groupBy(results, ({ workload }) => workload)]
    .map(([workload, all]) => {
      const { columns } = workloads[workload];
      const head = row([workload, ...Object.values(columns)]) + row(["---", ...Object.keys(columns).map(() => "---:")]);
      const body = [...Map.groupBy(all, ({ peer }) => peer)].map(([peer, runs]) =>
        row([peer, ...Object.keys(columns).map((figure) => cell(runs, figure))]),
      );
      return head + body.join("");
    })
    .join("\n");
}
