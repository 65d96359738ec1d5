import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const programs = new Map<string, Promise<string>>();

async function compile(entry: string): Promise<string> {
  const { Rolldown } = await import("tsdown");
  // Under node_modules, the program finds the packages that it imports.
  const dir = join(ROOT, "node_modules/.cache/planproof-tests", process.env.VITEST_POOL_ID ?? "0", entry);
  const asInCheckout = {
    name: "as-in-checkout",
    resolveId: {
      filter: { id: /^planproof(\/|$)/ },
      handler: (id: string) => ({ id: createRequire(import.meta.url).resolve(id), external: true }),
    },
    transform: {
      filter: { code: "import.meta.url" },
      handler: (code: string, id: string) => code.replaceAll("import.meta.url", JSON.stringify(pathToFileURL(id))),
    },
  };
  await Rolldown.build({
    input: { program: join(ROOT, entry) },
    platform: "node",
    logLevel: "silent",
    external: /^(?!planproof|zod\/mini)[@\w]/,
    makeAbsoluteExternalsRelative: false,
    moduleTypes: { ".md": "text" },
    plugins: [asInCheckout],
    output: { dir, cleanDir: true, entryFileNames: "[name].mjs", chunkFileNames: "[name]-[hash].mjs" },
  });
  return join(dir, "program.mjs");
}

/** The path of a TypeScript program of this checkout as JavaScript, which starts in a quarter of the time that tsx takes. */
export function compiled(entry: string): Promise<string> {
  const program = programs.get(entry) ?? compile(entry);
  programs.set(entry, program);
  return program;
}
