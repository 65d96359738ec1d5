import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import { defineConfig, type Rolldown, type UserConfig } from "tsdown";
import { notices } from "./scripts/notices.ts";
import { WASM_FILES } from "./src/proof/probes/grammars.ts";

/** Each file at the top of src/ is an entry of the library, and has its line under `exports` in package.json. */
const library = Object.fromEntries(
  readdirSync("src")
    .filter((file) => file.endsWith(".ts"))
    .map((file) => [file.slice(0, -".ts".length), `src/${file}`]),
);

const shared: UserConfig = {
  platform: "node",
  target: "node20",
  fixedExtension: false,
  logLevel: "warn",
  report: false,
  loader: { ".md": "text" },
  // Its main file is UMD, whose calls of `require` a bundler cannot follow.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  // The parser's loader has an `eval` for modules with embedded scripts, which no grammar is.
  checks: { pluginTimings: false, eval: false },
  // `dependencies` stay outside too. koffi serves the terminal library on Windows only; the rest are optional peers.
  deps: { neverBundle: ["koffi", /^(ai|langchain)(\/|$)/, /^@(langchain|temporalio)\//], onlyBundle: false },
};

const declarations: UserConfig = {
  ...shared,
  entry: library,
  dts: { emitDtsOnly: true },
  plugins: [
    {
      // Zod silences an error on the next line with a comment, and bundling joins the two lines.
      name: "keep-ignore-comments-working",
      renderChunk: { order: "post", handler: (code) => code.replace(/\/\*\* @ts-ignore [^*]*\*\//g, "\n$&\n") },
    },
  ],
};

/** The MCP server imports `process` and exports it again, which the bundler makes `undefined` in CommonJS. */
const globalProcess: Rolldown.Plugin = {
  name: "global-process",
  resolveId: {
    order: "pre",
    handler: (id, importer) => (id === "node:process" && importer?.endsWith("shimsNode.mjs") ? "\0process" : undefined),
  },
  load: (id) => (id === "\0process" ? "export default process;" : undefined),
};

/** The parser's loader declares a `require` of its own, which hides the one that CommonJS needs for these two. */
const parserLoader: Rolldown.Plugin = {
  name: "parser-loader",
  transform: {
    filter: { id: /web-tree-sitter\.js$/ },
    handler: (code) =>
      code
        .replaceAll("import.meta.url", '"file:///"')
        .replace('await import("module")', 'process.getBuiltinModule("module")'),
  },
};

/** Each is one chunk with all that it imports. Left alone, the bundler spreads what `run` needs over eighty files. */
const eagerGroups = [
  { name: "start", test: /src\/cli\/program\.ts$/, priority: 2 },
  { name: "agent", test: /src\/cli\/commands\/run\.ts$/, priority: 1 },
];

const licences = notices("dist/THIRD-PARTY-NOTICES.txt");

/** Compressed, the parsers take an eighth of the room. */
const grammars: Rolldown.Plugin = {
  name: "grammars",
  generateBundle(): void {
    const read = (file: string): Buffer => readFileSync(createRequire(import.meta.url).resolve(file));
    for (const file of WASM_FILES)
      this.emitFile({ type: "asset", fileName: `grammars/${basename(file)}.gz`, source: gzipSync(read(file)) });
    this.emitFile({ type: "asset", fileName: "grammars/LICENSE", source: read("@vscode/tree-sitter-wasm/LICENSE") });
  },
};

export default defineConfig([
  { ...shared, entry: { cli: "src/cli/main.ts", ...library }, dts: false, plugins: [licences, grammars] },
  // All commands but the hook: see src/cli/main.ts.
  {
    ...shared,
    entry: { program: "src/cli/program.ts" },
    format: "cjs",
    outDir: "dist/program",
    dts: false,
    plugins: [licences, globalProcess, parserLoader],
    checks: { ...shared.checks, ineffectiveDynamicImport: false },
    outputOptions: { strict: true, comments: false, codeSplitting: { groups: eagerGroups } },
  },
  ...(process.env.PLANPROOF_DECLARATIONS === "false" ? [] : [declarations]),
  // Temporal's worker runs a workflow in a sandbox, from a file of its own.
  {
    ...shared,
    entry: { workflow: "src/work/temporal/workflow.ts" },
    format: "cjs",
    outDir: "dist/temporal",
    dts: false,
  },
  // The hook again, as CommonJS: see src/hosts/hooks/quick-start.ts.
  {
    ...shared,
    entry: { hook: "src/hosts/hooks/hook.ts" },
    format: "cjs",
    outDir: "dist/hook",
    dts: false,
    plugins: [parserLoader],
    outputOptions: { dynamicImportInCjs: false },
  },
]);
