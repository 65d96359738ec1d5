// Brings a checkout to where it can run. Plain JavaScript, since nothing may be installed yet.
import { spawnSync } from "node:child_process";
import { cpSync, lstatSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

const BUILD_INPUTS = ["package.json", "package-lock.json", "tsconfig.json", "tsdown.config.ts", "scripts", "src"];

/** The development packages that the build does not read. They weigh more than the rest. */
const ONLY_FOR_CHECKS =
  /^(@(ai-sdk|biomejs|langchain|temporalio)\/|@modelcontextprotocol\/server-|(acpx|ai|ai-7|fast-check|langchain|mocha|openai-compatible-3|playwright-core|publint|tape|tsx|vitest)$)/;

/** Runs a command in the checkout, and ends this process if it fails. Only then is piped output shown. */
export function run(command, args, { stdio = ["ignore", "pipe", "pipe"], ...options } = {}) {
  const { status, error, output } = spawnSync(command, args, { cwd: root, stdio, encoding: "utf8", ...options });
  if (status === 0) return;
  process.stderr.write(output?.join("") ?? "");
  console.error(`Failed: ${command} ${args.join(" ")}${error ? ` (${error.message})` : ""}`);
  process.exit(status ?? 1);
}

export const tool = (name) => join(root, "node_modules", ".bin", name);

const readJson = (file) => JSON.parse(readFileSync(join(root, file), "utf8"));

/** Whether nothing is at another version than the lock file's, and nothing is missing whose path `isNeeded`. */
function isInstalled(isNeeded) {
  const folder = lstatSync(join(root, "node_modules"), { throwIfNoEntry: false });
  // A link leads to a folder that other checkouts share, and `npm ci` would empty it.
  if (folder?.isSymbolicLink()) return true;
  try {
    const installed = readJson("node_modules/.package-lock.json").packages;
    return Object.entries(readJson("package-lock.json").packages).every(([path, { version, optional }]) =>
      installed[path] ? installed[path].version === version : !path || optional || !isNeeded(path),
    );
  } catch {
    return false;
  }
}

function npmCi(cwd) {
  console.error("Installing dependencies…");
  // An outer npm hands its settings down, such as --global during an install from git. No dependency needs its scripts.
  const here = ["--global=false", "--location=project", "--dry-run=false", "--include=dev", "--include=optional"];
  run("npm", ["ci", ...here, "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"], { cwd });
}

export function installIfNeeded() {
  if (!isInstalled(() => true)) npmCi(root);
}

/** npm has no flag for a part of the development packages, so it gets a shorter manifest beside the same lock file. */
export function installForBuild() {
  const { dependencies, devDependencies = {} } = readJson("package.json");
  const forBuild = Object.entries(devDependencies).filter(([name]) => !ONLY_FOR_CHECKS.test(name));
  const wanted = { ...dependencies, ...Object.fromEntries(forBuild) };
  if (isInstalled((path) => path.slice("node_modules/".length) in wanted)) return;
  const stage = join(root, ".installing");
  const remove = (path) => rmSync(path, { recursive: true, force: true });
  process.once("exit", () => remove(stage));
  cpSync(join(root, "package-lock.json"), join(stage, "package-lock.json"));
  writeFileSync(join(stage, "package.json"), JSON.stringify({ dependencies: wanted }));
  npmCi(stage);
  remove(join(root, "node_modules"));
  renameSync(join(stage, "node_modules"), join(root, "node_modules"));
  remove(stage);
}

/** The declarations take most of the time, and running the program needs none. */
export function build({ declarations = true } = {}) {
  run(tool("tsdown"), [], { env: { ...process.env, PLANPROOF_DECLARATIONS: String(declarations) } });
}

/** Folders count too, since removing a file changes only its folder. */
function lastChange(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  const inside = stats?.isDirectory() ? readdirSync(path).map((name) => lastChange(join(path, name))) : [];
  return Math.max(stats?.mtimeMs ?? 0, ...inside);
}

export function buildIfNeeded() {
  const built = lastChange(join(root, "dist", "cli.js"));
  if (BUILD_INPUTS.every((input) => lastChange(join(root, input)) < built)) return;
  console.error("Building…");
  build({ declarations: false });
}
