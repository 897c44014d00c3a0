// JSON that keeps every digit. The common case is one call of the built-in parser or printer.
import { randomUUID } from "node:crypto";

// Raw text passes through the built-in functions as a string that users' data cannot guess.
const MARK = `raw-${randomUUID()}-`;
const MARKED = new RegExp(`"${MARK}(\\d+)"`, "g");
let outgoing: string[] | undefined;

/** JSON text that is sent exactly as it is written. It may stand anywhere in a payload, an output or a variable. */
export class RawJson {
  readonly text: string;

  /** Throws a `SyntaxError` unless `text` is one JSON value. */
  constructor(text: string) {
    JSON.parse(text);
    this.text = text;
  }

  toString(): string {
    return this.text;
  }

  valueOf(): never {
    throw new TypeError(`${this.text.slice(0, 40)} is raw JSON, not a JavaScript number; convert its \`text\` first`);
  }

  /** Your own `JSON.stringify` writes the text as a string. */
  toJSON(): string {
    return outgoing ? `${MARK}${outgoing.push(this.text) - 1}` : this.text;
  }
}

/** `JSON.stringify`, but a `RawJson` or a `bigint` is written as it is. */
export function encode(value: unknown): string {
  const outer = outgoing;
  const raw: string[] = [];
  outgoing = raw;
  try {
    const text = stringify(value) ?? "null";
    return raw.length === 0 ? text : text.replace(MARKED, (_, index) => raw[index] as string);
  } finally {
    outgoing = outer;
  }
}

function stringify(value: unknown): string | undefined {
  try {
    return JSON.stringify(value);
  } catch {
    // A replacer is several times slower, so only values with a bigint pay for it.
    return JSON.stringify(value, (_, item) => (typeof item === "bigint" ? new RawJson(`${item}`).toJSON() : item));
  }
}

// A double holds any 15 digits. A match inside a string only costs time.
const LONG_NUMBER = /[:,[]\s*-?(?:[\d.]{16}|[\d.]+[eE])/;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[^\s"{}[\]:,]+|[{}[\]:]/g;

type Span = [start: number, end: number];

/** `JSON.parse` for an answer of the server, but a number that would lose digits becomes a `RawJson`. */
export function decode(text: string): unknown {
  return LONG_NUMBER.test(text) ? parseKeeping(text, inexactNumbers(text)) : JSON.parse(text);
}

/** `JSON.parse` for an answer about jobs, but each payload and output becomes a `RawJson`. */
export function decodeRaw(text: string): unknown {
  return parseKeeping(text, payloads(text));
}

function parseKeeping(text: string, spans: Iterable<Span>): unknown {
  const kept: RawJson[] = [];
  let marked = "";
  let from = 0;
  for (const [start, end] of spans) {
    marked += `${text.slice(from, start)}"${MARK}${kept.length}"`;
    kept.push(new RawJson(text.slice(start, end)));
    from = end;
  }
  if (kept.length === 0) return JSON.parse(text);
  return JSON.parse(marked + text.slice(from), (_, value) =>
    typeof value === "string" && value.startsWith(MARK) ? kept[Number(value.slice(MARK.length))] : value,
  );
}

function* inexactNumbers(text: string): Iterable<Span> {
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (/^-?\d/.test(token) && !isExact(token)) yield [index, index + token.length];
  }
}

function isExact(literal: string): boolean {
  const number = Number(literal);
  if (!/[.eE]/.test(literal)) return Number.isSafeInteger(number);
  return Number.isFinite(number) && significantDigits(literal) === significantDigits(`${number}`);
}

function significantDigits(literal: string): string | undefined {
  return /[1-9](?:\d*[1-9])?/.exec(literal.replace(/\.|[eE].*/g, ""))?.[0];
}

function* payloads(text: string): Iterable<Span> {
  let previous = "";
  let field: string | undefined;
  let start = 0;
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (field === undefined) {
      // Headers are passed over because their names are the user's, and one may be "payload".
      if (token === ":" && ['"payload"', '"output"', '"headers"'].includes(previous)) field = previous;
      previous = token;
      continue;
    }
    if (depth === 0) start = index;
    if (token === "{" || token === "[") depth++;
    if (token === "}" || token === "]") depth--;
    if (depth > 0) continue;
    if (field !== '"headers"') yield [start, index + token.length];
    field = undefined;
  }
}
