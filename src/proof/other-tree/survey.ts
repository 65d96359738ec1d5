// Which of the user's files a copy needs.
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { isRacy, stampOf, statsOf } from "../../system/file-state.ts";
import { projectOf } from "../../system/project.ts";
import { isInside } from "../../system/real-path.ts";
import { UserError } from "../../text/phrase.ts";
import { tooLarge } from "./phrases.ts";

/** A home folder is worth copying only where it holds little but the project, as in a container. */
const LIMITS = { project: { files: 500_000, gigabytes: 10 }, home: { files: 20_000, gigabytes: 0.2 } };
/** Data sets, weights and videos would cost more to copy than most suites take to run. */
const BULKY_BYTES = 128 << 20;
const LARGE_INSTALL_FILES = 500;

export interface Item {
  kind: "folder" | "file" | "link";
  /** `installed` is in node_modules or a Python environment; `cache` is in a folder tagged as one, such as Cargo's. */
  area: "own" | "installed" | "cache";
  /** Undefined where the file is too fresh for a further write to show. */
  stamp?: number;
  modifiedMs: number;
}

/** Paths are relative to `top`. */
export interface Survey {
  top: string;
  /** A folder comes before what it holds. */
  items: Map<string, Item>;
  /** The folders that have a `.git`, which is not among the items. */
  repositories: string[];
  /** Files that are left out for their size. */
  bulky: string[];
  /** The folders of installed packages that take long to copy. */
  largeInstalls: string[];
}

const WORKSPACE_ROOTS: Readonly<Record<string, RegExp>> = {
  "package.json": /"workspaces"\s*:/,
  "pnpm-workspace.yaml": /^/,
  "go.work": /^/,
  "Cargo.toml": /^\[workspace[\].]/m,
  "pyproject.toml": /^\[tool\.uv\.workspace\]/m,
};

const isMonorepo = (folder: string): boolean =>
  Object.entries(WORKSPACE_ROOTS).some(
    ([name, mark]) => statsOf(join(folder, name))?.isFile() && mark.test(readFileSync(join(folder, name), "utf8")),
  );

/** The top of the repository or monorepo that holds the workspace. A home folder under git is no project. */
export function topOf(workspace: string, home: string): string {
  const { root } = projectOf(workspace);
  for (let folder = workspace; !isInside(folder, home); folder = dirname(folder))
    if (isInside(folder, root) && (statsOf(join(folder, ".git")) || isMonorepo(folder))) return folder;
  return workspace;
}

/** Gives a step for long loops over files, which lets the screen and an interrupt through now and then. */
export function pacer(signal?: AbortSignal): () => Promise<void> | undefined {
  let steps = 0;
  return () => (++steps % 256 ? undefined : nextTurn(undefined, { signal }));
}

/** A folder that cannot be read counts as empty. */
function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

function areaOf(folder: string, names: readonly string[], above: Item["area"]): Item["area"] {
  if (above !== "own") return above;
  if (basename(folder) === "node_modules" || names.includes("pyvenv.cfg") || names.includes("conda-meta"))
    return "installed";
  return names.includes("CACHEDIR.TAG") ? "cache" : "own";
}

/** Lists everything below `top`, ignored or not, but for the absolute paths in `leftOut`. */
export async function survey(
  top: string,
  home: string,
  leftOut: readonly string[],
  signal: AbortSignal,
): Promise<Survey> {
  const found: Survey = { top, items: new Map(), repositories: [], bulky: [], largeInstalls: [] };
  const pace = pacer(signal);
  const now = Date.now();
  const { files, gigabytes } = isInside(top, home) ? LIMITS.home : LIMITS.project;
  let bytes = 0;

  async function visit(prefix: string, above: Item["area"]): Promise<void> {
    const names = namesIn(`${top}/${prefix}`);
    const area = prefix ? areaOf(prefix, names, above) : above;
    const before = found.items.size;
    for (const name of names) {
      const path = prefix + name;
      if (name === ".git") found.repositories.push(prefix);
      // Python trusts compiled code for a source of the same size and second, which a quick edit leaves as they were.
      if (name === ".git" || (name === "__pycache__" && area === "own")) continue;
      const stats = statsOf(`${top}/${path}`);
      if (!stats) continue;
      if (stats.isDirectory()) {
        if (leftOut.includes(`${top}/${path}`)) continue;
        found.items.set(path, { kind: "folder", area, modifiedMs: stats.mtimeMs });
        await pace();
        await visit(`${path}/`, area);
      } else if (area === "own" && stats.size > BULKY_BYTES) found.bulky.push(path);
      else if (stats.isFile() || stats.isSymbolicLink()) {
        const stamp = isRacy(stats, now) ? undefined : stampOf(stats);
        found.items.set(path, { kind: stats.isFile() ? "file" : "link", area, stamp, modifiedMs: stats.mtimeMs });
        bytes += stats.size;
      }
      if (found.items.size > files || bytes > gigabytes * 2 ** 30)
        throw new UserError(tooLarge(top, path.split("/")[0] ?? path, files, gigabytes));
    }
    if (area === "installed" && above === "own" && found.items.size - before > LARGE_INSTALL_FILES)
      found.largeInstalls.push(prefix.slice(0, -1));
  }

  await visit("", "own");
  return found;
}
