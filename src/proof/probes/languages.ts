// How a function is emptied in each language. Its body stays, behind a return that always comes first, so that no
// import, variable or parameter falls out of use and the file still compiles.
import { extname } from "node:path";
import type { Node } from "web-tree-sitter";
import type { Splice } from "../../system/encoding.ts";
import type { Grammar } from "./grammars.ts";

/** No compiler calls the code after these unreachable. They differ in length, as some caches go by a file's size and second. */
export const [ALWAYS, NEVER] = ["1 > 0", "1 > 10"];

/** One way to leave a function at once, when `condition` holds. */
export interface Exit {
  insertions(condition: string): Splice[];
  /** It throws instead of giving an empty value. A test that notices has only been shown to call the function. */
  aborts?: boolean;
}

export interface Dialect {
  grammar: Grammar;
  /** The types of the nodes that are functions. */
  functions: string[];
  isTest?(node: Node): boolean;
  /** Each is tried if the one before does not compile. Places are read at once, as nodes do not last. */
  exits(node: Node, body: Node, text: string): Exit[];
}

export const isComment = ({ type }: Node): boolean => type.endsWith("comment");
const partsOf = (node: Node): Node[] => node.namedChildren.filter((child) => !isComment(child));
const inside = (body: Node): number => body.startIndex + 1;

const insert = (at: number, text: string): Splice => ({ start: at, end: at, text });

const exitAt = (at: number, statement: (condition: string) => string, aborts?: boolean): Exit => ({
  insertions: (condition) => [insert(at, statement(condition))],
  aborts,
});

/** For the compiler, and for an ESLint that a bundler or a test starts. */
const SILENCE_TOOLS = "/* eslint-disable */\n// @ts-nocheck\n";

function script(grammar: Grammar): Dialect {
  // `never` leaves the inferred return type as it was, and so the callers in other files compile.
  const nothing = grammar === "javascript" ? "undefined" : "undefined as never";
  return {
    grammar,
    functions: [
      ...["function_declaration", "generator_function_declaration", "method_definition"],
      ...["function_expression", "generator_function", "arrow_function"],
    ],
    exits(node, body): Exit[] {
      const first = node.tree.rootNode.firstChild;
      const silence =
        first?.type === "hash_bang_line" ? insert(first.endIndex, `\n${SILENCE_TOOLS}`) : insert(0, SILENCE_TOOLS);
      const isBlock = body.type === "statement_block";
      const base = isBlock ? partsOf(body).find((part) => /^super\s*\(/.test(part.text)) : undefined;
      const [start, end] = [isBlock ? (base?.endIndex ?? inside(body)) : body.startIndex, body.endIndex];
      const semicolon = base?.text.endsWith(")") ? ";" : "";
      const around = (leave: string): Splice[] =>
        isBlock
          ? [silence, insert(start, `${semicolon} ${leave}`)]
          : [silence, insert(start, `{ ${leave} return (`), insert(end, "); }")];
      return [
        { insertions: (it) => around(`if (${it}) return ${nothing};`) },
        { insertions: (it) => around(`if (${it}) throw new Error();`), aborts: true },
      ];
    },
  };
}

const python: Dialect = {
  grammar: "python",
  functions: ["function_definition"],
  exits(_node, body, text): Exit[] {
    // The docstring stays first, for its doctests.
    const first = partsOf(body).find(
      (each) => each.type !== "expression_statement" || each.firstChild?.type !== "string",
    );
    if (!first) return [];
    const line = text.slice(text.lastIndexOf("\n", first.startIndex) + 1, first.startIndex);
    const blank = /^\s*/.exec(line)?.[0] ?? "";
    const indent = blank === line ? blank : `${blank}    `;
    const opening = blank === line ? "" : `\n${indent}`;
    const by = (leave: string, aborts?: boolean): Exit =>
      exitAt(first.startIndex, (it) => `${opening}if ${it}:  # noqa\n${indent}    ${leave}\n${indent}`, aborts);
    return [by("return  # type: ignore"), by("raise RuntimeError", true)];
  },
};

const go: Dialect = {
  grammar: "go",
  functions: ["function_declaration", "method_declaration", "func_literal"],
  exits(node, body): Exit[] {
    const result = node.childForFieldName("result");
    const results = result?.type === "parameter_list" ? partsOf(result) : result ? [result] : [];
    const types = results.some((each) => each.type === "parameter_declaration" && each.childForFieldName("name"))
      ? []
      : results.map((each) => each.text);
    const zeros = types.map((type, at) => `var probe${at} ${type}; `).join("");
    const values = types.map((_, at) => `probe${at}`).join(", ");
    return [
      exitAt(inside(body), (it) => ` if ${it} { ${zeros}return ${values} };`),
      exitAt(inside(body), (it) => ` if ${it} { panic("probe") };`, true),
    ];
  },
};

function isRustTest(node: Node | null): boolean {
  if (!node) return false;
  for (let before = node.previousNamedSibling; before; before = before.previousNamedSibling) {
    if (before.type !== "attribute_item" && !isComment(before)) break;
    if (/^#\[(?:[\w:]*(?:test|bench)\b|cfg\((?:all\()?test\b)/.test(before.text)) return true;
  }
  return isRustTest(node.parent);
}

const rust: Dialect = {
  grammar: "rust",
  functions: ["function_item"],
  isTest: isRustTest,
  exits(node, body): Exit[] {
    const type = node.childForFieldName("return_type")?.text ?? "";
    const value = /^[\w:]*Result\b/.test(type) ? "Ok(Default::default())" : type && "Default::default()";
    return [
      exitAt(inside(body), (it) => ` if ${it} { return ${value}; }`),
      exitAt(inside(body), (it) => ` if ${it} { panic!(); }`, true),
    ];
  },
};

const JAVA_ZEROS: Record<string, string> = {
  void_type: "",
  boolean_type: "false",
  integral_type: "0",
  floating_point_type: "0",
};

const java: Dialect = {
  grammar: "java",
  functions: ["method_declaration", "constructor_declaration", "compact_constructor_declaration"],
  exits(node, body): Exit[] {
    const value = JAVA_ZEROS[node.childForFieldName("type")?.type ?? "void_type"] ?? "null";
    const at = partsOf(body).find(({ type }) => type === "explicit_constructor_invocation")?.endIndex ?? inside(body);
    // With a constant condition, javac would accept the probe that is switched off and reject the other.
    return [
      exitAt(at, (it) => ` if (Boolean.valueOf(${it})) return ${value};`),
      exitAt(at, (it) => ` if (Boolean.valueOf(${it})) throw new Error();`, true),
    ];
  },
};

const DIALECTS: [RegExp, Dialect][] = [
  [/^\.[cm]?jsx?$/, script("javascript")],
  [/^\.[cm]?ts$/, script("typescript")],
  [/^\.tsx$/, script("tsx")],
  [/^\.py$/, python],
  [/^\.go$/, go],
  [/^\.rs$/, rust],
  [/^\.java$/, java],
];

export const dialectOf = (path: string): Dialect | undefined =>
  DIALECTS.find(([ending]) => ending.test(extname(path)))?.[1];
