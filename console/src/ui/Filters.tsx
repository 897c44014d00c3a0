import { Plus, X } from "lucide-react";
import { type ReactNode, type SubmitEvent, useState } from "react";
import { useView } from "../app/location";
import { words } from "./format";
import { optionsOf, Select } from "./layout";

const WINDOWS: [string, string][] = [
  ["", "Any time"],
  ["15m", "Last 15 minutes"],
  ["1h", "Last hour"],
  ["24h", "Last 24 hours"],
  ["7d", "Last 7 days"],
];
const EXAMPLES: Record<string, string> = { variable: "customerId=C-17", before: "2h, or an RFC 3339 time" };

/** Edits the filter in the address. `fields` are parameters of the API. */
export function Filters({ fields, children }: { fields: readonly string[]; children?: ReactNode }): ReactNode {
  const [view, choose] = useView();
  const [field, setField] = useState(fields[0] ?? "");
  const [value, setValue] = useState("");
  const add = (event: SubmitEvent): void => {
    event.preventDefault();
    choose({ [field]: value.trim() });
    setValue("");
  };
  const active = fields.filter((name) => view[name] !== undefined);
  return (
    <div className="filters">
      <div className="row">
        {children}
        <Select
          label="Period"
          options={WINDOWS}
          value={view.since ?? ""}
          onChange={(since) => choose({ since: since || null })}
        />
        <form className="joined" onSubmit={add}>
          <Select label="Filter by" options={optionsOf(fields)} value={field} onChange={setField} />
          <input
            aria-label="Filter value"
            placeholder={EXAMPLES[field] ?? "is…"}
            required
            value={value}
            onChange={(event) => setValue(event.target.value)}
          />
          <button type="submit" aria-label="Add filter" title="Add filter">
            <Plus />
          </button>
        </form>
      </div>
      {active.length > 0 && (
        <div className="row">
          {active.map((name) => (
            <button
              key={name}
              type="button"
              className="chip"
              title="Remove this filter"
              onClick={() => choose({ [name]: null })}
            >
              <span className="muted">{words(name)}</span>
              <span>{view[name] || "none"}</span>
              <X />
            </button>
          ))}
        </div>
      )}
    </div>
  );
}

/** A filter or a definition in a few words. */
export function inWords(fields: object): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined && value !== null);
  return given.map(([name, value]) => `${name.replaceAll("_", " ")} ${value === "" ? "none" : value}`).join(", ");
}

/** Narrows a list that the page holds whole. */
export function NameFilter({ label }: { label: string }): ReactNode {
  const [{ name = "" }, choose] = useView();
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      value={name}
      onChange={(event) => choose({ name: event.target.value || null }, { replace: true })}
    />
  );
}

export const isNamed = (name: string, part = ""): boolean => name.toLowerCase().includes(part.toLowerCase());
