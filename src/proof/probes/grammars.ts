// The parsers behind the probes. The build compresses these files into dist/grammars, and no others.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { gunzipSync } from "node:zlib";
import type { Language, Node } from "web-tree-sitter";

const GRAMMARS = ["javascript", "typescript", "tsx", "python", "go", "rust", "java"] as const;
export type Grammar = (typeof GRAMMARS)[number];

const RUNTIME = "web-tree-sitter/web-tree-sitter.wasm";
const fileOf = (grammar: Grammar): string => `@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`;

export const WASM_FILES: readonly string[] = [RUNTIME, ...GRAMMARS.map(fileOf)];

/** A bundle lies in dist/ or one folder below. Run from source, the files are those of their packages. */
function read(file: string): Buffer {
  const shipped = [".", ".."]
    .map((top) => join(import.meta.dirname, top, "grammars", `${basename(file)}.gz`))
    .find(existsSync);
  return shipped ? gunzipSync(readFileSync(shipped)) : readFileSync(createRequire(import.meta.url).resolve(file));
}

let ready: Promise<void> | undefined;
const loaded = new Map<Grammar, Promise<Language>>();

/** Lends `work` the syntax tree of `text`. Its nodes are of no use afterwards. */
export async function withTree<Value>(grammar: Grammar, text: string, work: (root: Node) => Value): Promise<Value> {
  const { Language, Parser } = await import("web-tree-sitter");
  ready ??= Parser.init({ wasmBinary: read(RUNTIME) });
  await ready;
  const loading = loaded.get(grammar) ?? Language.load(read(fileOf(grammar)));
  loaded.set(grammar, loading);
  const language = await loading;
  const parser = new Parser().setLanguage(language);
  const tree = parser.parse(text);
  try {
    if (!tree) throw new Error(`The ${grammar} grammar gave no syntax tree.`);
    return work(tree.rootNode);
  } finally {
    tree?.delete();
    parser.delete();
  }
}
