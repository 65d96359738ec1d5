// Brings a checkout to where it can run. Plain JavaScript, since nothing may be installed yet.
import { spawnSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

const BUILD_INPUTS = ["package.json", "package-lock.json", "tsconfig.json", "tsdown.config.ts", "scripts", "src"];

/** Runs a command in the checkout, and ends this process if it fails. Only then is piped output shown. */
export function run(command, args, stdio = ["ignore", "pipe", "pipe"]) {
  const { status, error, output } = spawnSync(command, args, { cwd: root, stdio, encoding: "utf8" });
  if (status === 0) return;
  process.stderr.write(output?.join("") ?? "");
  console.error(`Failed: ${command} ${args.join(" ")}${error ? ` (${error.message})` : ""}`);
  process.exit(status ?? 1);
}

export const tool = (name) => join(root, "node_modules", ".bin", name);

function lockedPackages(file) {
  return JSON.parse(readFileSync(join(root, file), "utf8")).packages;
}

function isInstalled() {
  const folder = lstatSync(join(root, "node_modules"), { throwIfNoEntry: false });
  // A link leads to a folder that other checkouts share, and `npm ci` would empty it.
  if (folder?.isSymbolicLink()) return true;
  try {
    const installed = lockedPackages("node_modules/.package-lock.json");
    return Object.entries(lockedPackages("package-lock.json")).every(([path, { version, optional }]) =>
      installed[path] ? installed[path].version === version : !path || optional,
    );
  } catch {
    return false;
  }
}

export function installIfNeeded() {
  if (isInstalled()) return;
  console.error("Installing dependencies…");
  // An outer npm hands its settings down, such as --global during an install from git. No dependency needs its scripts.
  const here = ["--global=false", "--location=project", "--dry-run=false", "--include=dev", "--include=optional"];
  run("npm", ["ci", ...here, "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]);
}

export function build() {
  run(tool("tsdown"), []);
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
  build();
}
