// Numbers, times and names as people read them.
import type { ReactNode } from "react";

const whole = new Intl.NumberFormat("en");
const brief = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const exact = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });
const local = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
const clock = new Intl.DateTimeFormat(undefined, { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
const day = new Intl.DateTimeFormat(undefined, { weekday: "short", day: "numeric", month: "short" });

export type Moment = string | number | Date;

export const count = (value: number): string => whole.format(value);
export const compact = (value: number): string => brief.format(value);
export const perSecond = (value: number): string => `${compact(value < 1 ? Number(value.toFixed(2)) : value)}/s`;
export const clockTime = (at: Moment): string => clock.format(new Date(at));
export const dayName = (at: Moment): string => day.format(new Date(at));
export const dayAndTime = (at: Moment): string => `${dayName(at)}, ${clockTime(at)}`;
export const localTime = (at: Moment): string => local.format(new Date(at));
export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export function counted(value: number, one: string, many = `${one}s`): string {
  return `${count(value)} ${value === 1 ? one : many}`;
}

/** `needs_recovery` reads "Needs recovery". */
export function words(code: string): string {
  return code.charAt(0).toUpperCase() + code.slice(1).replaceAll("_", " ");
}

const UNITS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 } as const;
export const DAY_MS = UNITS.d;

/** Of a duration as the server writes it, such as `1m30s`. */
export function millis(duration: string): number {
  const parts = [...duration.matchAll(/([\d.]+)(ms|[dhms])/g)];
  return sum(parts.map(([, amount, unit]) => Number(amount) * UNITS[unit as keyof typeof UNITS]));
}

/** In its two largest units, or in one if it is under a minute. */
export function length(ms: number, most = 2): string {
  if (ms < 1000) return `${Math.round(ms)}ms`;
  let rest = ms;
  const parts = Object.entries(UNITS).map(([unit, size]) => {
    const amount = Math.floor(rest / size);
    rest -= amount * size;
    return amount > 0 && unit !== "ms" ? `${amount}${unit}` : "";
  });
  const first = parts.findIndex(Boolean);
  return parts
    .slice(first, first + most)
    .join(" ")
    .trim();
}

export const duration = (text?: string | null): string | undefined => (text ? length(millis(text)) : undefined);

export function bytes(size: number): string {
  return size < 1 << 20 ? `${compact(size / 1024)} KiB` : `${compact(size / (1 << 20))} MiB`;
}

export function relative(at: Moment, now: number): string {
  const ahead = new Date(at).getTime() - now;
  if (Math.abs(ahead) < 2000) return "now";
  return ahead > 0 ? `in ${length(ahead)}` : `${length(-ahead, 1)} ago`;
}

export function ExactTime({ at, children }: { at: Moment; children?: ReactNode }): ReactNode {
  const date = new Date(at);
  return (
    <time dateTime={date.toISOString()} title={exact.format(date)}>
      {children ?? localTime(date)}
    </time>
  );
}

/** The server's sentences give times in UTC. */
export function withLocalTimes(text: string): string {
  return text.replace(/\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ/g, (time) =>
    Number.isNaN(Date.parse(time)) ? time : localTime(time),
  );
}
