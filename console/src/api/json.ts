// Users' data stays JSON text from the server to the screen and back, so numbers keep their digits and keys their order.
import { applyEdits, createScanner, format } from "jsonc-parser";

export class RawJson {
  [member: string]: unknown;

  constructor(readonly text: string) {}
}

const USERS_DATA = new Set(["payload", "output", "variables", "fields", "before", "after", "patch", "data"]);
/** Text is laid out, and put into an editor, only up to this length. */
export const EDITABLE_LENGTH = 100_000;

/** Calls `found` with the key and the place of each member that `wanted` picks, and does not look inside those. */
function findMembers(
  text: string,
  wanted: (key: string) => boolean,
  found: (key: string, start: number, end: number) => void,
): void {
  const scanner = createScanner(text, true);
  const next = (): string | undefined => {
    scanner.scan();
    return text[scanner.getTokenOffset()];
  };
  let key = "";
  for (let first = next(); first !== undefined; first = next()) {
    if (first === '"') key = scanner.getTokenValue();
    if (first !== ":" || !wanted(key)) continue;
    let depth = 0;
    let start: number | undefined;
    do {
      first = next();
      start ??= scanner.getTokenOffset();
      if (first === "{" || first === "[") depth++;
      if (first === "}" || first === "]") depth--;
    } while (depth > 0 && first !== undefined);
    found(key, start, scanner.getPosition());
  }
}

/** Strings and null are parsed even in users' data, as they lose nothing. */
export function decode(text: string): unknown {
  const kept: RawJson[] = [];
  let rest = "";
  let from = 0;
  findMembers(
    text,
    (key) => USERS_DATA.has(key),
    (_, start, end) => {
      if (text[start] === '"' || text[start] === "n") return;
      rest += `${text.slice(from, start)}${kept.push(new RawJson(text.slice(start, end))) - 1}`;
      from = end;
    },
  );
  if (kept.length === 0) return JSON.parse(text);
  return JSON.parse(rest + text.slice(from), (key, value) =>
    USERS_DATA.has(key) && typeof value === "number" ? kept[value] : value,
  );
}

export function encode(value: unknown): string {
  if (value instanceof RawJson) return value.text;
  if (Array.isArray(value)) return `[${value.map(encode).join(",")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value ?? null);
  const given = Object.entries(value).filter(([, member]) => member !== undefined);
  return `{${given.map(([key, member]) => `${JSON.stringify(key)}:${encode(member)}`).join(",")}}`;
}

export function members(object: unknown): [name: string, value: RawJson][] {
  const text = encode(object);
  const all: [string, RawJson][] = [];
  findMembers(
    text,
    () => true,
    (key, start, end) => all.push([key, new RawJson(text.slice(start, end))]),
  );
  return all;
}

export function pretty(value: unknown): string {
  const text = encode(value);
  if (text.length > EDITABLE_LENGTH) return text;
  return applyEdits(text, format(text, undefined, { insertSpaces: true, tabSize: 2, eol: "\n" }));
}

/** What a person typed into the field with this label. Nothing gives `undefined`. */
export function typedJson(label: string, text: string | undefined): RawJson | undefined {
  if (!text?.trim()) return undefined;
  try {
    JSON.parse(text);
  } catch (error) {
    throw new Error(`${label} is not JSON: ${(error as Error).message}`);
  }
  return new RawJson(text.trim());
}
