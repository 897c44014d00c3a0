// An editor is a list of fields, each named by its place in the definition, such as `breaker.failures`.
import { pretty, typedJson } from "../api/json";
import type { FieldProps, Values } from "../ui/fields";

/** Sets of fields that rule each other out, by their labels. */
export interface Choice {
  label: string;
  among: Record<string, FieldProps[]>;
}

export type Layout = (FieldProps | Choice)[];
type Definition = Record<string, unknown>;

const isChoice = (part: FieldProps | Choice): part is Choice => "among" in part;

function valueAt(definition: unknown, name: string): unknown {
  return name.split(".").reduce((inner, key) => (inner as Definition | undefined)?.[key], definition) ?? undefined;
}

/** A table that is left empty goes too. */
function withValue(definition: Definition, [key = "", ...rest]: string[], value: unknown): Definition {
  const { [key]: old, ...others } = definition;
  const inner = rest.length > 0 ? withValue((old ?? {}) as Definition, rest, value) : value;
  const isGone = inner === undefined || (rest.length > 0 && Object.keys(inner as Definition).length === 0);
  return isGone ? others : { ...others, [key]: inner };
}

const LIST_ITEM = /("(?:[^"\\]|\\.)*")|[^,\s][^,]*/g;

/** An item that would not be read back the same stands in quotes. */
const listed = (item: string): string => (/,|^["\s]|\s$/.test(item) ? JSON.stringify(item) : item);

function asText({ kind }: FieldProps, value: unknown): string | undefined {
  if (value === undefined) return undefined;
  return (
    (kind === "json"
      ? pretty(value)
      : [value]
          .flat()
          .map((item) => (kind === "list" ? listed(`${item}`) : item))
          .join(", ")) || undefined
  );
}

function fromText({ kind, label }: FieldProps, text: string | undefined): unknown {
  if (!text?.trim()) return undefined;
  if (kind === "json") return typedJson(label, text);
  if (kind === "list")
    return [...text.matchAll(LIST_ITEM)].map(([item, quoted]) => (quoted ? JSON.parse(quoted) : item.trim()));
  return kind === "number" ? Number(text) : text.trim();
}

const allFields = (layout: Layout): FieldProps[] =>
  layout.flatMap((part) => (isChoice(part) ? Object.values(part.among).flat() : part));

/** A choice becomes a select under its own label, followed by the chosen fields. */
export function shownFields(layout: Layout, values: Values): FieldProps[] {
  return layout.flatMap((part) => {
    if (!isChoice(part)) return part;
    const options = Object.keys(part.among).map((label): [string, string] => [label, label]);
    return [{ name: part.label, label: part.label, options }, ...(part.among[values[part.label] ?? ""] ?? [])];
  });
}

/** A set of fields counts as chosen when its first field has a value. */
export function valuesOf(layout: Layout, definition: object): Values {
  const values: Values = Object.fromEntries(
    allFields(layout).map((field) => [field.name, asText(field, valueAt(definition, field.name))]),
  );
  for (const { label, among } of layout.filter(isChoice)) {
    const sets = Object.entries(among);
    values[label] = (sets.find(([, [first]]) => first && values[first.name]) ?? sets[0])?.[0];
  }
  return values;
}

/** What the editor has no field for, and what was not edited, stays exactly as it is in `onto`. */
export function definitionOf<T extends object>(layout: Layout, values: Values, before: Partial<T>, onto = before): T {
  const unedited = valuesOf(layout, before);
  const isShown = (field: FieldProps, when: Values): boolean =>
    shownFields(layout, when).some(({ name }) => name === field.name);
  const touched = allFields(layout).filter((field) => isShown(field, values) || isShown(field, unedited));
  return touched.reduce((definition, field) => {
    const text = isShown(field, values) ? values[field.name] : undefined;
    return text === unedited[field.name]
      ? definition
      : withValue(definition, field.name.split("."), fromText(field, text));
  }, onto as Definition) as T;
}
