// What pages are built from.
import { ChevronRight } from "lucide-react";
import { type ReactNode, useId } from "react";
import { type Choices, Link } from "../app/location";
import { count, words } from "./format";

interface PageProps {
  title: string;
  /** The pages above this one. */
  within?: [label: string, to: string][];
  beside?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, within, beside, actions, children }: PageProps): ReactNode {
  return (
    <>
      <title>{`${title} · Weirgate`}</title>
      <header className="page-head">
        <div>
          {within && (
            <nav className="crumbs" aria-label="Breadcrumbs">
              {within.map(([label, to]) => (
                <span key={to}>
                  <Link to={to}>{label}</Link>
                  <ChevronRight />
                </span>
              ))}
            </nav>
          )}
          <div className="row">
            <h1>{title}</h1>
            {beside}
          </div>
        </div>
        <div className="row">{actions}</div>
      </header>
      {children}
    </>
  );
}

export function Card({
  title,
  actions,
  children,
}: {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}): ReactNode {
  const id = useId();
  return (
    <section className="card" aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        <div className="row">{actions}</div>
      </header>
      {children}
    </section>
  );
}

export type Tone = "good" | "bad" | "warn" | "info" | "plain";

const TONES: Record<Exclude<Tone, "plain">, string[]> = {
  good: ["completed", "finished", "recovered", "caught_up", "done", "fired", "flowing", "created", "ready"],
  bad: ["faulted", "open", "critical", "failed", "failed_again", "needs_recovery", "growing", "firing", "down"],
  warn: ["paused", "suspended", "warning", "stopped", "disabled", "refused", "missed", "updated", "draining"],
  info: ["active", "leased", "running", "started", "scheduled", "notice", "reading", "shrinking", "retried"],
};

export function Badge({ state, tone, children }: { state?: string; tone?: Tone; children?: ReactNode }): ReactNode {
  const [usual] = Object.entries(TONES).find(([, states]) => states.includes(state ?? "")) ?? ["plain"];
  return <span className={`badge ${tone ?? usual}`}>{children ?? words(state ?? "")}</span>;
}

/** Labelled values. Those with no value are left out. */
export function Facts({ of }: { of: Record<string, ReactNode> }): ReactNode {
  const given = Object.entries(of).filter(([, value]) => value === 0 || value);
  return (
    <dl className="facts">
      {given.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

interface NumberProps {
  value: number;
  to: string;
  choices?: Choices;
  /** It applies above zero. */
  tone?: Tone;
}

/** A number that leads to the list behind it. */
export function Count({ value, to, choices, tone }: NumberProps): ReactNode {
  return (
    <Link to={to} choices={choices} className={`count ${value === 0 ? "zero" : (tone ?? "")}`}>
      {count(value)}
    </Link>
  );
}

export function Stat({ label, value, to, choices, tone }: NumberProps & { label: string }): ReactNode {
  return (
    <Link to={to} choices={choices} className={`stat ${value > 0 ? (tone ?? "") : ""}`}>
      <span>{label}</span>
      <strong>{count(value)}</strong>
    </Link>
  );
}

export function Tabs({
  label,
  tabs,
  current,
}: {
  label: string;
  tabs: Record<string, string>;
  current: string;
}): ReactNode {
  return (
    <nav className="tabs" aria-label={label}>
      {Object.entries(tabs).map(([to, name]) => (
        <Link key={to} to={to} aria-current={to === current ? "page" : undefined}>
          {name}
        </Link>
      ))}
    </nav>
  );
}

interface SwitchProps {
  label: string;
  options: [value: string, label: string][];
  value: string;
  onChange: (value: string) => void;
}

export function Switch({ label, options, value, onChange }: SwitchProps): ReactNode {
  return (
    <fieldset className="switch" aria-label={label}>
      {options.map(([option, name]) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {name}
        </button>
      ))}
    </fieldset>
  );
}

export function Select({ label, options, value, onChange }: SwitchProps): ReactNode {
  const all = options.some(([option]) => option === value) ? options : [...options, [value, value]];
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.target.value)}>
      {all.map(([option, name]) => (
        <option key={option} value={option}>
          {name}
        </option>
      ))}
    </select>
  );
}

export const optionsOf = (codes: readonly string[]): [string, string][] => codes.map((code) => [code, words(code)]);
