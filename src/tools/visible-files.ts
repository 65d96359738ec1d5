import { type Dirent, existsSync, lstatSync, readdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Ignore } from "ignore";
import { isClosedName, type Paths, type ResolvedPath } from "../access/paths.ts";
import { leadsOut } from "../system/real-path.ts";
import { readUserFile } from "../system/user-file.ts";

export const WALK_SECONDS = 30;
const MILLISECONDS_BETWEEN_PAUSES = 20;

export interface Entry {
  absolute: string;
  /** As the model may give it back to a tool. */
  path: string;
  kind: "file" | "folder" | "link";
  /** Only its name may be shown. */
  isHidden: boolean;
}

interface IgnoreFile {
  /** The folder that the rules are relative to, with a slash at its end. */
  base: string;
  rules: Ignore;
}

async function readIgnoreFile(folder: string, name: string): Promise<IgnoreFile[]> {
  const path = join(folder, name);
  let text: string;
  try {
    if (!lstatSync(path, { throwIfNoEntry: false })?.isFile()) return [];
    text = readUserFile(path);
  } catch {
    // Rules that cannot be read hide nothing, as in git.
    return [];
  }
  const { default: ignore } = await import("ignore");
  return [{ base: join(folder, "/"), rules: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) }];
}

/** The nearest file with a rule for the path decides. A folder's path ends in a slash. */
function isIgnored(path: string, nearestFirst: IgnoreFile[]): boolean {
  for (const { base, rules } of nearestFirst) {
    const { ignored, unignored } = rules.test(path.slice(base.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The rules from above `start`: up to the top of its repository, or else of the workspace. */
async function inheritedRules(root: string, start: string): Promise<IgnoreFile[]> {
  const above = [start];
  for (let folder = start; folder !== dirname(folder); folder = dirname(folder)) above.push(dirname(folder));
  const repository = above.findIndex((folder) => existsSync(join(folder, ".git")));
  const top = repository === -1 ? above.indexOf(root) : repository;
  const files: IgnoreFile[] = [];
  for (const folder of above.slice(1, top + 1)) files.push(...(await readIgnoreFile(folder, ".gitignore")));
  if (repository !== -1) files.push(...(await readIgnoreFile(above[top] ?? root, ".git/info/exclude")));
  // A folder that is asked for by name is shown even though it is ignored.
  return files.filter((file) => file.base === join(start, "/") || !isIgnored(join(start, "/"), [file]));
}

function childrenOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch {
    // It is unreadable or has just gone, and the rest of the walk is still of use.
    return [];
  }
}

function kindOf(child: Dirent): Entry["kind"] | undefined {
  if (isClosedName(child.name) || child.name === "node_modules") return undefined;
  if (child.isSymbolicLink()) return "link";
  return child.isDirectory() ? "folder" : child.isFile() ? "file" : undefined;
}

/** Returns a test of whether a path in `start` fits a glob, which may be written from there or from the workspace. */
async function globTest(paths: Paths, start: string, glob: string): Promise<(absolute: string) => boolean> {
  const { globMatcher } = await import("../system/glob.ts");
  const isNegated = /^!(?!\()./.test(glob);
  const matches = globMatcher([glob.slice(isNegated ? 1 : 0)]);
  const bases = glob.includes("/") ? [start, glob.startsWith(paths.root) ? "/" : paths.root] : [start];
  return (absolute) => bases.some((base) => matches(relative(base, absolute))) !== isNegated;
}

/**
 * What is in a folder, the shallowest first and then by name; a file gives itself. No link is followed and no hidden
 * folder opened, and what is closed or ignored is left out. `glob` can only narrow that.
 */
export async function* visibleEntries(
  paths: Paths,
  start: ResolvedPath,
  { glob, signal }: { glob: string | undefined; signal: AbortSignal },
): AsyncGenerator<Entry> {
  signal.throwIfAborted();
  const shown = leadsOut(start.relative) ? start.absolute : start.relative;
  if (!lstatSync(start.absolute).isDirectory()) {
    yield { absolute: start.absolute, path: shown, kind: "file", isHidden: false };
    return;
  }
  const fits = glob === undefined ? undefined : await globTest(paths, start.absolute, glob);
  const queue = [{ absolute: start.absolute, path: shown, rules: await inheritedRules(paths.root, start.absolute) }];
  let paused = performance.now();
  for (const folder of queue) {
    const rules = [...(await readIgnoreFile(folder.absolute, ".gitignore")), ...folder.rules];
    for (const child of childrenOf(folder.absolute)) {
      if (performance.now() - paused > MILLISECONDS_BETWEEN_PAUSES) {
        await setImmediate();
        signal.throwIfAborted();
        paused = performance.now();
      }
      const kind = kindOf(child);
      const absolute = join(folder.absolute, child.name);
      if (!kind || isIgnored(kind === "folder" ? `${absolute}/` : absolute, rules)) continue;
      const entry = { absolute, path: join(folder.path, child.name), kind, isHidden: child.name.startsWith(".") };
      if (kind === "folder" && !entry.isHidden) queue.push({ ...entry, rules });
      if (!fits || fits(absolute)) yield entry;
    }
  }
}

/** Runs `work` until it ends or the time for a walk is up, and says which. The user's interrupt still throws. */
export async function finishesInTime(
  interrupt: AbortSignal,
  work: (signal: AbortSignal) => Promise<void>,
): Promise<boolean> {
  interrupt.throwIfAborted();
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  const timer = setTimeout(stop, WALK_SECONDS * 1000);
  interrupt.addEventListener("abort", stop);
  try {
    await work(controller.signal);
    return true;
  } catch (error) {
    interrupt.throwIfAborted();
    if (controller.signal.aborted) return false;
    throw error;
  } finally {
    clearTimeout(timer);
    interrupt.removeEventListener("abort", stop);
  }
}
