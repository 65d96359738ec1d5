import { type Node, parseTree } from "jsonc-parser";
import { isRecord } from "../../text/json.ts";

/** Keys and indexes, from the root down. */
export type JsonPath = readonly (string | number)[];

const endOf = ({ offset, length }: Node): number => offset + length;

/** The place of a member or item among its siblings, or -1. Of two equal keys the last counts, as for a parser. */
const placeIn = (parent: Node | undefined, key: string | number | undefined): number =>
  parent?.children?.findLastIndex(
    (child, at) => (child.type === "property" ? child.children?.[0]?.value : at) === key,
  ) ?? -1;

/** The text must be valid JSON. */
const nodeAt = (text: string, path: JsonPath): Node | undefined =>
  path.reduce((parent, key) => {
    const child = parent?.children?.[placeIn(parent, key)];
    return child?.type === "property" ? child.children?.[1] : child;
  }, parseTree(text));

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

function append(text: string, parent: Node, key: string | number, value: unknown): string {
  const label = typeof key === "string" ? `${JSON.stringify(key)}: ` : "";
  const last = parent.children?.at(-1);
  if (last && !text.slice(parent.offset, last.offset).includes("\n"))
    return splice(text, endOf(last), endOf(last), `, ${label}${JSON.stringify(value)}`);
  const outer = indentAt(text, parent.offset);
  const indent = last ? indentAt(text, last.offset) : outer + stepOf(text);
  const line = lineEndOf(text) + indent + label + render(text, value, indent);
  if (last) return splice(text, endOf(last), endOf(last), `,${line}`);
  return splice(text, parent.offset + 1, endOf(parent) - 1, line + lineEndOf(text) + outer);
}

/** Sets one value, and makes the parents that are missing. Every other byte stays. A new index appends. */
export function setAt(text: string, path: JsonPath, value: unknown): string {
  const node = nodeAt(text, path);
  if (node) return splice(text, node.offset, endOf(node), render(text, value, indentAt(text, node.offset)));
  const above = path.slice(0, -1);
  const key = path.at(-1) ?? 0;
  const parent = nodeAt(text, above);
  if (parent) return append(text, parent, key, value);
  return setAt(text, above, typeof key === "string" ? { [key]: value } : [value]);
}

/** Takes out one value with its key and its comma: the reverse of appending it. */
export function removeAt(text: string, path: JsonPath): string {
  const parent = nodeAt(text, path.slice(0, -1));
  const at = placeIn(parent, path.at(-1));
  const [before, node, after] = [at - 1, at, at + 1].map((index) => parent?.children?.[index]);
  if (!parent || !node) return text;
  if (before) return splice(text, endOf(before), endOf(node));
  return after ? splice(text, node.offset, after.offset) : splice(text, parent.offset + 1, endOf(parent) - 1);
}
