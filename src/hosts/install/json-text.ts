import { isRecord } from "../../text/json.ts";

/** Keys and indexes, from the root down. */
export type JsonPath = readonly (string | number)[];

/** Where a value stands in the text. `from` is where its key starts, if it has one. */
interface Span {
  key: string | number;
  from: number;
  start: number;
  end: number;
  children: Span[];
}

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]|[^\s"{}[\],:]+/g;

/** The text must be valid JSON. */
function spansOf(text: string): Span {
  const top: Span = { key: 0, from: 0, start: -1, end: 0, children: [] };
  const open = [top];
  let name: { key: string; from: number } | undefined;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const parent = open.at(-1) ?? top;
    if (token === "}" || token === "]") {
      parent.end = index + 1;
      open.pop();
    } else if (text[parent.start] === "{" && !name) name = { key: JSON.parse(token), from: index };
    else {
      const place = name ?? { key: parent.children.length, from: index };
      const span = { ...place, start: index, end: index + token.length, children: [] };
      parent.children.push(span);
      if (token === "{" || token === "[") open.push(span);
      name = undefined;
    }
  }
  return top.children[0] ?? top;
}

/** Of two equal keys the last one counts, as it does for a parser. */
const spanAt = (text: string, path: JsonPath): Span | undefined =>
  path.reduce<Span | undefined>((span, key) => span?.children.findLast((child) => child.key === key), spansOf(text));

const splice = (text: string, start: number, end: number, insert = ""): string =>
  text.slice(0, start) + insert + text.slice(end);

export const lineEndOf = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");

const stepOf = (text: string): string => /\n([ \t]+)\S/.exec(text)?.[1] ?? "  ";

const indentAt = (text: string, at: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", at) + 1, at))?.[0] ?? "";

const render = (text: string, value: unknown, indent: string): string =>
  JSON.stringify(value, null, stepOf(text)).replaceAll("\n", lineEndOf(text) + indent);

export function valueAt(text: string, path: JsonPath): unknown {
  const child = (value: unknown, key: string | number): unknown =>
    Array.isArray(value) ? value[Number(key)] : isRecord(value) ? value[key] : undefined;
  return path.reduce(child, JSON.parse(text));
}

function append(text: string, parent: Span, key: string | number, value: unknown): string {
  const label = typeof key === "string" ? `${JSON.stringify(key)}: ` : "";
  const last = parent.children.at(-1);
  if (last && !text.slice(parent.start, last.from).includes("\n"))
    return splice(text, last.end, last.end, `, ${label}${JSON.stringify(value)}`);
  const outer = indentAt(text, parent.start);
  const indent = last ? indentAt(text, last.from) : outer + stepOf(text);
  const line = lineEndOf(text) + indent + label + render(text, value, indent);
  if (last) return splice(text, last.end, last.end, `,${line}`);
  return splice(text, parent.start + 1, parent.end - 1, line + lineEndOf(text) + outer);
}

/** Sets one value, and makes the parents that are missing. Every other byte stays. A new index appends. */
export function setAt(text: string, path: JsonPath, value: unknown): string {
  const span = spanAt(text, path);
  if (span) return splice(text, span.start, span.end, render(text, value, indentAt(text, span.from)));
  const above = path.slice(0, -1);
  const key = path.at(-1) ?? 0;
  const parent = spanAt(text, above);
  if (parent) return append(text, parent, key, value);
  return setAt(text, above, typeof key === "string" ? { [key]: value } : [value]);
}

/** Takes out one value with its key and its comma: the reverse of appending it. */
export function removeAt(text: string, path: JsonPath): string {
  const parent = spanAt(text, path.slice(0, -1));
  const at = parent?.children.findLastIndex((child) => child.key === path.at(-1)) ?? -1;
  const [before, span, after] = [at - 1, at, at + 1].map((index) => parent?.children[index]);
  if (!parent || !span) return text;
  if (before) return splice(text, before.end, span.end);
  return after ? splice(text, span.from, after.from) : splice(text, parent.start + 1, parent.end - 1);
}
