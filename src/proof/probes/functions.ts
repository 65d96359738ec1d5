// The functions that a change adds or alters, by their syntax trees.
import type { Node } from "web-tree-sitter";
import type { Probe } from "../../plan/findings.ts";
import { textOf } from "../../snapshot/patch.ts";
import { type Change, LINK, type Store } from "../../snapshot/store.ts";
import type { Splice } from "../../system/encoding.ts";
import { oneLine } from "../../text/clip.ts";
import { withTree } from "./grammars.ts";
import { type Dialect, dialectOf, type Exit, isComment } from "./languages.ts";

const MAX_CHARACTERS = 1 << 20;

export interface Changed extends Pick<Probe, "path" | "name" | "line" | "endLine"> {
  exits: Exit[];
  isNew: boolean;
  /** Puts its body back, if it had another. */
  oldBody?: Splice;
}

/** `code` and `bodyCode` are the same for functions and bodies that do the same. */
type Declared = Omit<Changed, "isNew" | "oldBody"> & { code: string; body: Splice; bodyCode: string };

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
      const tokens = body ? tokensOf(body, apart) : [];
      if (!body || dialect.isTest?.(node) || EMPTY_ALREADY.test(tokens.join(""))) return [];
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
        body: { start: body.startIndex, end: body.endIndex, text: body.text },
        bodyCode: tokens.join(" "),
        exits: dialect.exits(node, body, text),
      };
    });
  });
}

/** Gives each of `now` the first of `old` that has the same key and is not taken. */
function paired(
  old: readonly Declared[],
  now: readonly Declared[],
  keyOf: (each: Declared) => string,
): Map<Declared, Declared> {
  const waiting = new Map<string, Declared[]>();
  for (const each of old.toReversed()) {
    const same = waiting.get(keyOf(each)) ?? [];
    same.push(each);
    waiting.set(keyOf(each), same);
  }
  const pairs = new Map<Declared, Declared>();
  for (const each of now) {
    const twin = waiting.get(keyOf(each))?.pop();
    if (twin) pairs.set(each, twin);
  }
  return pairs;
}

/** A function that only moved, be it to another file, has not changed. `unread` are the files that could not be parsed. */
export async function changedFunctions(
  store: Store,
  changes: readonly Change[],
): Promise<{ functions: Changed[]; unread: string[] }> {
  const old: Declared[] = [];
  const now: Declared[] = [];
  const unread: string[] = [];
  for (const { path, before, after } of changes) {
    const dialect = dialectOf(path);
    const [was, is] = [before, after].map((entry) => textOf(store, entry));
    if (after?.mode === LINK || GENERATED.test(is?.slice(0, 1000) ?? "")) continue;
    const read = async (text: string | undefined): Promise<Declared[] | undefined> =>
      dialect && text !== undefined && text.length <= MAX_CHARACTERS ? functionsIn(path, text, dialect) : undefined;
    old.push(...((await read(was)) ?? []));
    const found = after ? await read(is) : [];
    if (found) now.push(...found);
    else unread.push(path);
  }
  const unchanged = paired(old, now, ({ code }) => code);
  const kept = new Set(unchanged.values());
  const [gone, changed] = [old.filter((each) => !kept.has(each)), now.filter((each) => !unchanged.has(each))];
  const earlier = paired(gone, changed, ({ path, name }) => `${path}\0${name}`);
  const functions = changed.map((each): Changed => {
    const was = earlier.get(each);
    const isRewritten = was && was.bodyCode !== each.bodyCode;
    return { ...each, isNew: !was, oldBody: isRewritten ? { ...each.body, text: was.body.text } : undefined };
  });
  return { functions, unread };
}
