import { lstatSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { isClosedName, type Paths, type ResolvedPath } from "../access/paths.ts";
import { leadsOut } from "../system/real-path.ts";
import type { WalkEntry } from "../system/walk.ts";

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
  const { entriesIn, ignoreRules, walk } = await import("../system/walk.ts");
  const top = join(start.absolute, "/");
  const isIgnored = ignoreRules(join(paths.root, "/"), top);
  const isShown = ({ name, path }: WalkEntry): boolean =>
    !isClosedName(name) && name !== "node_modules" && !isIgnored(path);
  let paused = performance.now();
  for (const entry of walk([top], entriesIn, (folder) => !folder.name.startsWith(".") && isShown(folder))) {
    if (performance.now() - paused > MILLISECONDS_BETWEEN_PAUSES) {
      await setImmediate();
      signal.throwIfAborted();
      paused = performance.now();
    }
    const absolute = resolve(entry.path);
    if (!isShown(entry) || (fits && !fits(absolute))) continue;
    const path = join(shown, absolute.slice(top.length));
    yield { absolute, path, kind: entry.kind, isHidden: entry.name.startsWith(".") };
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
