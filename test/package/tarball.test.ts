import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { afterAll, beforeAll, expect, test } from "vitest";

const checkout = fileURLToPath(new URL("../..", import.meta.url));
const manifest = JSON.parse(readFileSync(join(checkout, "package.json"), "utf8"));
const app = mkdtempSync(join(tmpdir(), "planproof-package-"));
const installed = join(app, "node_modules", "planproof");
let files: string[];

function run(command: string, args: string[], cwd = app) {
  const env = { PATH: process.env.PATH, HOME: app };
  const { status, stdout, stderr, error } = spawnSync(command, args, { cwd, env, encoding: "utf8" });
  expect(status, `${command}: ${error ?? stdout + stderr}`).toBe(0);
  return stdout;
}

function link(project: string, names: string[]) {
  for (const name of names) {
    mkdirSync(dirname(join(project, "node_modules", name)), { recursive: true });
    symlinkSync(join(checkout, "node_modules", name), join(project, "node_modules", name));
  }
}

/** What a strict compiler reports. */
function compile(project: string, ...args: string[]) {
  const options = "--noEmit --strict --module nodenext --types node".split(" ");
  return run(process.execPath, [join(checkout, "test/package/compile.mjs"), ...options, ...args], project);
}

// Unpacked by hand beside links to its declared dependencies, so that no registry is needed.
beforeAll(() => {
  const copy = join(app, "copy");
  for (const path of [...manifest.files, "LICENSE"].filter((each) => existsSync(join(checkout, each))))
    cpSync(join(checkout, path), join(copy, path), { recursive: true });
  // Without scripts: `prepare` would rebuild.
  writeFileSync(join(copy, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
  const tarball = join(copy, run("npm", ["pack", "--offline", "--silent"], copy).trim());
  files = run("tar", ["-tzf", tarball]).trim().replaceAll("package/", "").split("\n");
  mkdirSync(installed, { recursive: true });
  run("tar", ["-xzf", tarball, "--strip-components=1", "-C", installed]);
  link(app, [...Object.keys(manifest.dependencies), "@types/node"]);
});

afterAll(() => rmSync(app, { recursive: true, force: true }));

test("the packed binary runs by itself, outside the checkout", () => {
  expect(run(join(installed, manifest.bin.planproof), ["--version"])).toContain(manifest.version);
});

test("the library's entries load with no peer installed, and export these values", () => {
  const script = `for (const name of ["planproof", "planproof/testing"]) console.log(...Object.keys(await import(name)))`;
  expect(run(process.execPath, ["--input-type=module", "-e", script])).toBe(
    "connectModel createAgent createPlanner\nscriptedModel\n",
  );
});

test("every chunk that is loaded on demand finds its imports", () => {
  const chunks = files.filter((file) => /^dist\/.*-[\w-]{8}\.js$/.test(file));
  const script = `for (const file of ${JSON.stringify(chunks)}) await import("./node_modules/planproof/" + file); console.log("loaded")`;
  expect(run(process.execPath, ["--input-type=module", "-e", script])).toBe("loaded\n");
});

test("the declarations compile with no package but @types/node", () => {
  writeFileSync(
    join(app, "use.mts"),
    'export * as main from "planproof";\nexport * as testing from "planproof/testing";',
  );
  expect(compile(app, "--lib", "es2023", "use.mts")).toBe("");
  const declarations = files.filter((file) => file.endsWith(".d.ts"));
  expect(declarations.filter((file) => /\$Zod|ZodMini/.test(readFileSync(join(installed, file), "utf8")))).toEqual([]);
});

// `npm run typecheck` covers the examples.
test("the adapters' declarations compile beside their peers", { timeout: 240_000 }, () => {
  const project = join(app, "with-peers");
  cpSync(installed, join(project, "node_modules", "planproof"), { recursive: true });
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  link(project, [...Object.keys(manifest.peerDependencies), "zod"]);
  cpSync(join(checkout, "test", "package", "typed-use.ts"), join(project, "typed-use.ts"));
  expect(compile(project, "--target", "es2023", "typed-use.ts")).toBe("");
});

test("the licences of bundled packages ship with it", () => {
  expect(files).toContain("LICENSE");
  const notices = readFileSync(join(installed, "dist", "THIRD-PARTY-NOTICES.txt"), "utf8");
  expect(notices).toMatch(/^commander [\d.]+ \(MIT\)\n\n[^-]*Copyright/m);
});

test("publint finds no fault", async () => {
  const { messages, pkg } = await publint({ pkgDir: installed, pack: false, level: "warning" });
  expect(messages.map((message) => formatMessage(message, pkg))).toEqual([]);
});

test("the lock file names no registry", () => {
  expect(readFileSync(join(checkout, "package-lock.json"), "utf8")).not.toContain('"resolved"');
});
