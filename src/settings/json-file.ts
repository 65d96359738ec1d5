import { findNodeAtLocation, getNodeValue, type Node, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import { isRecord } from "../text/json.ts";
import { type Phrase, UserError } from "../text/phrase.ts";
import { badJson, JSON_FAULTS, jsonFault, newerFormat, notAnObject } from "./phrases.ts";

const MAX_DEPTH = 50;
const OPTIONS = { allowTrailingComma: true, allowEmptyContent: true };

/** JSON with comments and trailing commas. Throws at the first fault, naming its line. */
function treeOf(given: string, file: string): Node | undefined {
  // Text that was pasted, or typed with a Chinese input method, has spaces that JSON does not know.
  const text = given.replace(/("(?:[^"\\\n]|\\.)*"?)|[^\S\r\n]/g, (_, string?: string) => string ?? " ");
  const open: Set<string>[] = [];
  function fail(line: number, cause: Phrase): never {
    throw new UserError(badJson(file, line + 1, cause));
  }
  function enter(_offset: number, _length: number, line: number): void {
    if (open.push(new Set()) > MAX_DEPTH) fail(line, JSON_FAULTS.depth);
  }
  const leave = (): void => void open.pop();
  visit(
    text,
    {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onObjectProperty(key, _offset, _length, line): void {
        if (open.at(-1)?.has(key)) fail(line, JSON_FAULTS.repeated(key));
        open.at(-1)?.add(key);
      },
      onError: (code, at, length, line) =>
        fail(line, jsonFault(printParseErrorCode(code), text.slice(at, at + length))),
    },
    OPTIONS,
  );
  return parseTree(text, [], OPTIONS);
}

/** The fields of a settings file, without `version` and `$schema`. An empty file has none. */
export function parseJsonFile(text: string, file: string): Record<string, unknown> {
  const tree = treeOf(text, file);
  // The clone has ordinary objects, where the parser's have no prototype.
  const value: unknown = tree ? structuredClone(getNodeValue(tree)) : {};
  if (!isRecord(value)) throw new UserError(notAnObject(file));
  const { version = 1, $schema: _, ...fields } = value;
  if (version !== 1 && version !== "1") throw new UserError(newerFormat(file, version));
  return fields;
}

/** The text with the value at `path` set. Comments and layout stay as they are. */
export function withJsonValue(text: string, file: string, path: readonly string[], value: unknown): string {
  const root = treeOf(text, file);
  if (!root) return withJsonValue(`${text}${/[^\n]$/.test(text) ? "\n" : ""}{}`, file, path, value);
  const found = path.flatMap((_, at) => findNodeAtLocation(root, path.slice(0, at + 1)) ?? []);
  const depth = found.length;
  const { type, offset, length, children } = found.at(-1) ?? root;
  const newline = `\n${"  ".repeat(depth)}`;
  const missing = path.slice(depth).reduceRight((inner, key) => ({ [key]: inner }), value);
  const json = JSON.stringify(missing, null, 2).replaceAll("\n", newline);
  if (depth === path.length || type !== "object") return text.slice(0, offset) + json + text.slice(offset + length);
  const member = json.slice(1, -newline.length - 1) + (children?.length ? "," : newline);
  return text.slice(0, offset + 1) + member + text.slice(offset + 1);
}
