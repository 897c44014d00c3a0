import { scaleLinear, scaleTime } from "d3-scale";
import { type PointerEvent, type ReactNode, useCallback, useState } from "react";
import { type Choices, Link } from "../app/location";
import { clockTime, compact, count, DAY_MS, dayAndTime, dayName } from "./format";
import type { Tone } from "./layout";

export interface Series {
  label: string;
  tone: Tone;
  values: number[];
  /** What the legend shows while no point is pointed at. */
  summary: number;
  to: string;
  choices?: Choices;
}

const HEIGHT = 150;
const MARGIN = { top: 8, right: 8, bottom: 22, left: 42 };

function useWidth(): [number, (element: HTMLElement) => () => void] {
  const [width, setWidth] = useState(300);
  const observe = useCallback((element: HTMLElement) => {
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [width, observe];
}

export function TimeChart({ title, times, series }: { title: string; times: number[]; series: Series[] }): ReactNode {
  const [width, observe] = useWidth();
  const [pointed, setPointed] = useState<number>();
  const [from = 0, to = 0] = [times[0], times.at(-1)];
  const x = scaleTime([from, to], [MARGIN.left, width - MARGIN.right]);
  const highest = Math.max(1, ...series.flatMap(({ values }) => values));
  const y = scaleLinear([0, highest], [HEIGHT - MARGIN.bottom, MARGIN.top]).nice(3);
  const point = (event: PointerEvent<SVGSVGElement>): void => {
    const at = x.invert(event.clientX - event.currentTarget.getBoundingClientRect().left).getTime();
    setPointed(
      Math.max(0, Math.min(times.length - 1, Math.round(((at - from) / (to - from || 1)) * (times.length - 1)))),
    );
  };
  const pointedTime = pointed === undefined ? undefined : times[pointed];
  const tickLabel = to - from > 2 * DAY_MS ? dayName : clockTime;
  const ticks = x.ticks(Math.floor(width / 110)).filter((tick) => x(tick) < width - 24);
  return (
    <figure className="chart" ref={observe}>
      <figcaption>
        <h3>
          {title} {pointedTime && <span className="muted">{dayAndTime(pointedTime)}</span>}
        </h3>
        {series.map(({ label, tone, values, summary, to, choices }) => (
          <Link key={label} to={to} choices={choices} className={`legend ${tone}`}>
            {label} <strong>{count(pointed === undefined ? summary : (values[pointed] ?? 0))}</strong>
          </Link>
        ))}
      </figcaption>
      <svg
        height={HEIGHT}
        role="img"
        aria-label={`${title} over time`}
        onPointerMove={point}
        onPointerLeave={() => setPointed(undefined)}
      >
        {y
          .ticks(3)
          .filter(Number.isInteger)
          .map((tick) => (
            <g key={tick} transform={`translate(0 ${y(tick)})`}>
              <line x1={MARGIN.left} x2={width - MARGIN.right} />
              <text x={MARGIN.left - 8} dy="0.32em" textAnchor="end">
                {compact(tick)}
              </text>
            </g>
          ))}
        {ticks.map((tick) => (
          <text key={tick.getTime()} x={x(tick)} y={HEIGHT - 5} textAnchor="middle">
            {tickLabel(tick)}
          </text>
        ))}
        {series.map(({ label, tone, values }) => {
          const line = times.map((time, index) => `${x(time)},${y(values[index] ?? 0)}`);
          return (
            <g key={label} className={tone}>
              <polygon points={`${x(from)},${y(0)} ${line.join(" ")} ${x(to)},${y(0)}`} />
              <polyline points={line.slice(0, -1).join(" ")} />
              {/* The last step is not over yet. */}
              <polyline points={line.slice(-2).join(" ")} strokeDasharray="2 3" />
            </g>
          );
        })}
        {pointedTime && <line className="pointer" x1={x(pointedTime)} x2={x(pointedTime)} y1={MARGIN.top} y2={y(0)} />}
      </svg>
    </figure>
  );
}

export function Bars({ values }: { values: number[] }): ReactNode {
  const highest = Math.max(1, ...values);
  const bars = values.map((value, index) => `M${index * 7 + 3} 22v-${1 + (21 * value) / highest}`);
  return (
    <svg
      className="bars"
      width={values.length * 7}
      height={22}
      role="img"
      aria-label={`Oldest first: ${values.join(", ")}`}
    >
      <path d={bars.join("")} />
    </svg>
  );
}
