import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, type Node, parseDocument } from "yaml";
import { atLine } from "../../system/phrases.ts";
import { type Phrase, UserError } from "../../text/phrase.ts";
import { faults } from "./phrases.ts";
import { MAX_VALUE_LENGTH } from "./variables.ts";
import type { Located } from "./workflow.ts";

/** A value of the file, under the key and on the line that messages name it by. */
export interface Field {
  key: string;
  line: number;
  /** Absent where the file leaves the value out. */
  node?: Node;
}

/** Each method throws a `UserError` that names the line. */
export interface YamlReader {
  root: Field;
  fail(line: number, fault: Phrase): never;
  /** The entries of a mapping. With `keys`, any other is refused. */
  fields(field: Field, keys?: readonly string[]): Map<string, Field>;
  /** The entries of a list, or undefined for anything else. */
  items(field: Field): Field[] | undefined;
  text(field: Field, options?: { mayBeEmpty?: boolean }): Located;
}

const WIDE_SYNTAX = /^[ -]*(?:[\u3000\u00a0]|\w+(?:：|:[\u3000\u00a0]))/;

/** Whether a comment has cut a command off inside quotes, as in `echo "issue #4"`. */
const endsInQuotes = (text: string): boolean => /["']/.test(text.replace(/\\.|"(?:\\.|[^"\\])*"|'[^']*'|\w'\w/g, ""));

/** Every scalar is read as the text that was typed, so `run: true`, `id: 01` and `default: 1.10` mean what they say. */
export function readYaml(source: string, path: string): YamlReader {
  const lineCounter = new LineCounter();
  const document = parseDocument(source, { schema: "failsafe", lineCounter, prettyErrors: false });
  const lines = source.split("\n");
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;

  function fail(line: number, fault: Phrase): never {
    throw new UserError(atLine(path, line, fault));
  }

  /** What pasting and keyboards leave behind is the likelier cause of a fault in the structure, and harder to see. */
  function failOnStructure(line: number, fault: Phrase): never {
    if (lines[line - 1]?.startsWith("```")) fail(line, faults.fence);
    if (/^ *\t/.test(lines[line - 1] ?? "")) fail(line, faults.tab);
    const wide = [line, line + 1].find((each) => WIDE_SYNTAX.test(lines[each - 1] ?? ""));
    return wide ? fail(wide, faults.wideCharacter) : fail(line, fault);
  }

  function fieldOf(key: string, value: unknown, line: number): Field {
    const node = isAlias(value) ? (value.resolve(document) ?? fail(line, faults.swallowed(key, "*"))) : value;
    if (!isNode(node)) return { key, line };
    // `run: ! grep -q x file` would lose its "!", and with that its meaning.
    if (node.tag && node.tag !== "tag:yaml.org,2002:str") fail(line, faults.swallowed(key, "!"));
    const isBlank = isScalar(node) && node.type === "PLAIN" && /^(?:|~|null)$/i.test(String(node.value ?? ""));
    return { key, line, node: isBlank ? undefined : node };
  }

  const startOf = (value: unknown, otherwise: number): number =>
    isNode(value) && value.range ? lineAt(value.range[0]) : otherwise;

  const [error] = document.errors;
  if (error) failOnStructure(lineAt(error.pos[0]), faults.notYaml(error.message));

  return {
    root: fieldOf("", document.contents, startOf(document.contents, 1)),
    fail,
    fields({ node, line }, keys): Map<string, Field> {
      if (!isMap(node)) return failOnStructure(line, faults.notAMap(keys ?? ["…"]));
      const fields = new Map<string, Field>();
      for (const pair of node.items) {
        const key = String(pair.key);
        const keyLine = startOf(pair.key, line);
        if (keys && !keys.includes(key)) failOnStructure(keyLine, faults.unknownKey(key, keys));
        fields.set(key, fieldOf(key, pair.value, keyLine));
      }
      return fields;
    },
    items: ({ key, node, line }) =>
      isSeq(node) ? node.items.map((item) => fieldOf(key, item, startOf(item, line))) : undefined,
    text({ key, node, line }, { mayBeEmpty = false } = {}): Located {
      if (node && !isScalar(node)) return fail(line, faults.notText(key));
      const text = String(node?.value ?? "");
      if (!mayBeEmpty && text.trim() === "") fail(line, faults.empty(key));
      if (text.length > MAX_VALUE_LENGTH || text.includes("\0")) fail(line, faults.unfit(key, MAX_VALUE_LENGTH));
      // In prose, "fix issue #4" is cut off just as well, and there a comment has a space after its sign.
      const isCut = node?.type === "PLAIN" && node.comment && (endsInQuotes(text) || /^\d/.test(node.comment));
      if (isCut) fail(line, faults.swallowed(key, "#"));
      const isBlock = node?.type === "BLOCK_LITERAL" || node?.type === "BLOCK_FOLDED";
      return { text: mayBeEmpty ? text : text.trimEnd(), line: startOf(node, line) + (isBlock ? 1 : 0) };
    },
  };
}
