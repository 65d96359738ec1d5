import { isRecord, parseJson } from "../text/json.ts";
import { type Phrase, UserError } from "../text/phrase.ts";
import { badJson, JSON_FAULTS, newerFormat, notAnObject } from "./phrases.ts";

const GAP = /\s+|\/\/[^\r\n]*|\/\*[\s\S]*?\*\//y;
const TOKEN = /"(?:[^"\\\r\n]|\\.)*"|[{}[\]:,]|[^\s{}[\]:,/]+|./y;
const MAX_DEPTH = 50;

/** A value and where it stands in the text. */
interface JsonNode {
  value: unknown;
  start: number;
  end: number;
  members?: Map<string, JsonNode>;
}

/** JSON with comments and trailing commas. `JSON.parse` has neither, and does not always say where it failed. */
function parseTree(text: string, file: string): JsonNode {
  let start = 0;
  let end = 0;
  let token = "";

  function advance(): void {
    for (GAP.lastIndex = end; GAP.test(text); ) end = GAP.lastIndex;
    start = end;
    TOKEN.lastIndex = start;
    token = TOKEN.exec(text)?.[0] ?? "";
    end += token.length;
  }

  function fail(cause: Phrase): never {
    throw new UserError(badJson(file, text.slice(0, start).split(/\r\n?|\n/).length, cause));
  }

  function readItems(close: string, readItem: () => void): void {
    for (advance(); token !== close; ) {
      readItem();
      advance();
      if (token === ",") advance();
      else if (token !== close) fail(JSON_FAULTS.comma(close, token));
    }
  }

  function readMember(members: Map<string, JsonNode>, depth: number): void {
    const key = parseJson(token);
    if (typeof key !== "string") fail(JSON_FAULTS.key(token));
    if (members.has(key)) fail(JSON_FAULTS.repeated(key));
    advance();
    if (token !== ":") fail(JSON_FAULTS.colon(token));
    advance();
    members.set(key, readNode(depth + 1));
  }

  function readNode(depth: number): JsonNode {
    const from = start;
    if (depth > MAX_DEPTH) fail(JSON_FAULTS.depth);
    if (token === "[") {
      const value: unknown[] = [];
      readItems("]", () => value.push(readNode(depth + 1).value));
      return { value, start: from, end };
    }
    if (token === "{") {
      const members = new Map<string, JsonNode>();
      readItems("}", () => readMember(members, depth));
      const value = Object.fromEntries([...members].map(([key, node]) => [key, node.value]));
      return { value, start: from, end, members };
    }
    const value = parseJson(token);
    if (value === undefined) fail(token.startsWith('"') ? JSON_FAULTS.string : JSON_FAULTS.value(token));
    return { value, start, end };
  }

  advance();
  if (!token) return { value: {}, start, end };
  const root = readNode(0);
  advance();
  if (token) fail(JSON_FAULTS.extra(token));
  return root;
}

/** The fields of a settings file, without `version` and `$schema`. An empty file has none. */
export function parseJsonFile(text: string, file: string): Record<string, unknown> {
  const { value } = parseTree(text, file);
  if (!isRecord(value)) throw new UserError(notAnObject(file));
  const { version = 1, $schema: _, ...fields } = value;
  if (version !== 1 && version !== "1") throw new UserError(newerFormat(file, version));
  return fields;
}

/** The text with the value at `path` set. Comments and layout stay as they are. */
export function withJsonValue(text: string, file: string, path: readonly string[], value: unknown): string {
  let node = parseTree(text, file);
  let depth = 0;
  for (const key of path) {
    const member = node.members?.get(key);
    if (!member) break;
    node = member;
    depth++;
  }
  const newline = `\n${"  ".repeat(depth)}`;
  const missing = path.slice(depth).reduceRight((inner, key) => ({ [key]: inner }), value);
  const json = JSON.stringify(missing, null, 2).replaceAll("\n", newline);
  if (depth === path.length || !node.members) return text.slice(0, node.start) + json + text.slice(node.end);
  const member = json.slice(1, -newline.length - 1) + (node.members.size > 0 ? "," : newline);
  return text.slice(0, node.start + 1) + member + text.slice(node.start + 1);
}
