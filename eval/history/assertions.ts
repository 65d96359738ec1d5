// Taking a commit's new assertions out of its tests, by syntax tree. What they call is still called.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Node } from "web-tree-sitter";
import { type Grammar, withTree } from "../../src/proof/probes/grammars.ts";
import { dialectOf } from "../../src/proof/probes/languages.ts";
import { type Clone, fieldsOf } from "./clone.ts";
import { type Commit, kindOf } from "./commits.ts";

interface Edit {
  from: number;
  to: number;
  text: string;
}

/** The edits after which a node asserts nothing. There are none where it is no assertion. */
type Disarm = (node: Node) => Edit[];

const replace = (node: Node, text: string): Edit => ({ from: node.startIndex, to: node.endIndex, text });
const append = ({ endIndex }: Node, text: string): Edit => ({ from: endIndex, to: endIndex, text });

const CATCHING = "(run => { try { return run(); } catch (error) { return error; } })";
const TAPE_METHOD = /^(?:(?:not)?(?:ok|same|(?:deep|strict|loose)*equals?)|is|not|true|false|error|match)$|throw/i;

/** `t.equal(a, b)` becomes `t.ok(Array.of(a, b))`, which keeps the count that `t.plan` expects. */
const script: Disarm = (node) => {
  const callee = node.type === "call_expression" ? node.childForFieldName("function") : null;
  if (callee?.text === "expect") {
    let chain = node;
    while (chain.parent?.firstChild?.equals(chain) && /^(?:member|call)_expression$/.test(chain.parent.type))
      chain = chain.parent;
    const matchers = chain.text.slice(node.text.length);
    const rest = { from: node.endIndex, to: chain.endIndex, text: "" };
    return [replace(callee, /^[\s\w.]*throw/i.test(matchers) ? `void ${CATCHING}` : "Array.of"), rest];
  }
  const [, subject, method = ""] = /^(assert|s?t|s2t)(?:\.(\w+))?$/.exec(callee?.text ?? "") ?? [];
  if (!callee || !(subject === "assert" || TAPE_METHOD.test(method))) return [];
  const [opening, closing] = /throw/i.test(method) ? [`([${CATCHING}`, "])"] : ["(Array.of", ")"];
  return [replace(callee, `${subject}${method && ".ok"}${opening}`), append(node, closing)];
};

/** Swallows any exception, and has whatever attribute a test then asks of it. */
const SWALLOWING = '__import__("unittest.mock").mock.MagicMock(**{"__exit__.return_value": True})';

const python: Disarm = (node) => {
  const [first, second] = [node.child(0), node.child(1)];
  if (node.type === "assert_statement" && second)
    return [
      { from: node.startIndex, to: second.startIndex, text: "_ = " },
      { ...append(second, ""), to: node.endIndex },
    ];
  if (node.type !== "call" || !first || !second) return [];
  if (!/(?:^|\.)assert\w*$|^pytest\.(?:raises|warns)$/.test(first.text)) return [];
  if (!/(?:raises|warns|logs)\w*$/i.test(first.text)) return [replace(first, "(lambda *a, **k: None)")];
  if (node.parent?.type !== "expression_statement") return [replace(node, SWALLOWING)];
  const [called, ...given] = second.namedChildren.slice(/Regex/.test(first.text) ? 2 : 1).map(({ text }) => text);
  return [replace(node, `with ${SWALLOWING}: (${called})(${given.join(", ")})`)];
};

const go: Disarm = (node) => {
  const callee = node.type === "call_expression" ? node.childForFieldName("function") : null;
  const [, formats] = /^t\.(?:Error|Fatal|Fail(?:Now)?)(f?)$/.exec(callee?.text ?? "") ?? [];
  return callee && formats !== undefined ? [replace(callee, `t.Log${formats}`)] : [];
};

const DISARMS: Partial<Record<Grammar, Disarm>> = { javascript: script, typescript: script, tsx: script, python, go };

interface Assertion {
  /** Without what a formatter may change. */
  code: string;
  edits: Edit[];
}

/** The assertions that touch one of `lines`, which count from 1. */
async function assertionsOn(path: string, text: string, lines: ReadonlySet<number>): Promise<Assertion[]> {
  const grammar = dialectOf(path)?.grammar;
  const disarm = grammar && DISARMS[grammar];
  if (!grammar || !disarm) return [];
  const lineAt = (index: number): number => text.slice(0, index).split("\n").length;
  return withTree(grammar, text, (root) =>
    root.descendantsOfType(["call_expression", "call", "assert_statement"]).flatMap((node) => {
      const edits = disarm(node);
      if (edits.length === 0) return [];
      const end = Math.max(node.endIndex, ...edits.map(({ to }) => to));
      const [first, last] = [node.startPosition.row + 1, lineAt(end)];
      const isTouched = [...lines].some((line) => first <= line && line <= last);
      return isTouched ? { code: text.slice(node.startIndex, end).replace(/[\s'",;()]/g, ""), edits } : [];
    }),
  );
}

/** The lines that the commit removes from a file, or adds to it. */
function linesOf({ git }: Clone, { id }: Commit, path: string, sign: "-" | "+"): Set<number> {
  const headings = git("diff-tree", "-p", "-U0", `${id}^`, id, "--", path).match(/^@@ .*? @@/gm) ?? [];
  return new Set(
    headings.flatMap((heading) => {
      const [start = 0, count = 1] = (heading.split(` ${sign}`)[1] ?? "")
        .split(",")
        .map((it) => Number.parseInt(it, 10));
      return Array.from({ length: count }, (_, at) => start + at);
    }),
  );
}

function edited(text: string, edits: readonly Edit[]): string {
  let [result, done] = ["", 0];
  for (const edit of edits.toSorted((a, b) => a.from - b.from)) {
    // It lies inside what another has replaced.
    if (edit.from < done) continue;
    result += text.slice(done, edit.from) + edit.text;
    done = edit.to;
  }
  return result + text.slice(done);
}

/** Edits the files of `commit`, which is checked out, and counts. An assertion that only moved is not new. */
export async function takeOutAssertions(clone: Clone, commit: Commit): Promise<number> {
  const testsAt = (id: string): string[] =>
    fieldsOf(clone.git("ls-tree", "-r", "-z", "--name-only", id)).filter(
      (path) => commit.paths.includes(path) && kindOf(path) === "test" && dialectOf(path),
    );
  const removed: string[] = [];
  for (const path of testsAt(`${commit.id}^`)) {
    const old = await assertionsOn(path, clone.git("show", `${commit.id}^:${path}`), linesOf(clone, commit, path, "-"));
    removed.push(...old.map(({ code }) => code));
  }
  let count = 0;
  for (const path of testsAt(commit.id)) {
    const file = join(clone.folder, path);
    const text = readFileSync(file, "utf8");
    const edits: Edit[] = [];
    for (const added of await assertionsOn(path, text, linesOf(clone, commit, path, "+"))) {
      const at = removed.indexOf(added.code);
      if (at >= 0) removed.splice(at, 1);
      else {
        edits.push(...added.edits);
        count += 1;
      }
    }
    if (edits.length > 0) writeFileSync(file, edited(text, edits));
  }
  return count;
}
