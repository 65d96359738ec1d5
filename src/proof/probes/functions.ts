// The functions that a change adds or alters, by their syntax trees.
import type { Node } from "web-tree-sitter";
import type { Probe } from "../../plan/findings.ts";
import { textOf } from "../../snapshot/patch.ts";
import { type Change, LINK, type Store } from "../../snapshot/store.ts";
import { oneLine } from "../../text/clip.ts";
import { withTree } from "./grammars.ts";
import { type Dialect, dialectOf, type Exit, isComment } from "./languages.ts";

const MAX_CHARACTERS = 1 << 20;

export interface Changed extends Pick<Probe, "path" | "name" | "line" | "endLine"> {
  exits: Exit[];
}

type Declared = Changed & { code: string };

/** Emptying such a body changes nothing that a test should notice. */
const EMPTY_ALREADY =
  /^\{?(?:(?:super|this)\([^()]*\);?)?(?:pass|\.\.\.|raiseNotImplementedError.*|(?:return)?(?:0|[fF]alse|null|nil|None|undefined|""|Ok\(\(\)\))?;?)\}?$/s;

const GENERATED = /@generated|^.{0,4}(?:Code|Auto-?)\s?generated\b/im;

/** The nodes that give a name to a function without one, each with the field that holds it. */
const NAMERS: Record<string, string> = {
  variable_declarator: "name",
  assignment_expression: "left",
  pair: "key",
  field_definition: "property",
  public_field_definition: "name",
};

function nameOf(node: Node): string | undefined {
  const field = NAMERS[node.parent?.type ?? ""];
  return (node.childForFieldName("name") ?? (field ? node.parent?.childForFieldName(field) : undefined))?.text;
}

/** What a function does is not changed by comments, docstrings, spacing or the functions that are `apart`. */
function tokensOf(root: Node, apart: ReadonlySet<number>): string[] {
  const tokens: string[] = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const isDocstring = node.type === "expression_statement" && node.firstChild?.type === "string";
    if (isDocstring) continue;
    const isApart = node !== root && apart.has(node.id);
    if (isApart || node.childCount === 0 || /string(?:_literal)?$/.test(node.type)) {
      tokens.push(isApart ? "function" : node.text);
      continue;
    }
    const children = node.children.filter((child) => !isComment(child));
    // In Python only the indentation says where a block ends.
    if (node.type === "block" && node.parent?.id !== root.id && node !== root) tokens.push(`${children.length}`);
    for (const child of children.reverse()) pending.push(child);
  }
  return tokens;
}

/** A callback without a name counts as part of the function around it. */
function functionsIn(path: string, text: string, dialect: Dialect): Promise<Declared[] | undefined> {
  return withTree(dialect.grammar, text, (root) => {
    let outerEnd = 0;
    const nodes = root.descendantsOfType(dialect.functions).filter((node) => {
      const isInner = node.startIndex < outerEnd;
      outerEnd = Math.max(outerEnd, node.endIndex);
      return !isInner || nameOf(node) !== undefined;
    });
    if (root.hasError && nodes.length === 0) return undefined;
    const apart = new Set(nodes.map(({ id }) => id));
    return nodes.flatMap((node): Declared | [] => {
      const body = node.childForFieldName("body");
      if (!body || dialect.isTest?.(node) || EMPTY_ALREADY.test(tokensOf(body, apart).join(""))) return [];
      const name = oneLine(
        nameOf(node) ?? text.slice(node.startIndex - node.startPosition.column, body.startIndex),
        60,
      );
      return {
        path,
        name,
        line: node.startPosition.row + 1,
        endLine: node.endPosition.row + 1,
        code: [name, ...tokensOf(node, apart)].join(" "),
        exits: dialect.exits(node, body, text),
      };
    });
  });
}

/** A function that only moved, be it to another file, has not changed. `unread` are the files that could not be parsed. */
export async function changedFunctions(
  store: Store,
  changes: readonly Change[],
): Promise<{ functions: Changed[]; unread: string[] }> {
  const old = new Map<string, number>();
  const now: Declared[] = [];
  const unread: string[] = [];
  for (const { path, before, after } of changes) {
    const dialect = dialectOf(path);
    const [was, is] = [before, after].map((entry) => textOf(store, entry));
    if (after?.mode === LINK || GENERATED.test(is?.slice(0, 1000) ?? "")) continue;
    const read = async (text: string | undefined): Promise<Declared[] | undefined> =>
      dialect && text !== undefined && text.length <= MAX_CHARACTERS ? functionsIn(path, text, dialect) : undefined;
    for (const { code } of (await read(was)) ?? []) old.set(code, (old.get(code) ?? 0) + 1);
    const found = after ? await read(is) : [];
    if (found) now.push(...found);
    else unread.push(path);
  }
  const functions = now.filter(({ code }) => {
    const left = old.get(code) ?? 0;
    old.set(code, left - 1);
    return left <= 0;
  });
  return { functions, unread };
}
