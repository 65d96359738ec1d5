import { existsSync } from "node:fs";
import { join } from "node:path";
import { globMatcher, globReach } from "./glob.ts";
import { ignoreRules, type WalkEntry, walk } from "./walk.ts";

const MAX_ENTRIES = 200_000;

const CACHES = new Set(
  `.git .hg .svn .jj node_modules __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .venv .gradle
  .cache .turbo .next .nuxt .svelte-kit .parcel-cache .nyc_output .phpunit.cache .DS_Store`.split(/\s+/),
);

/** Paths are relative to the root, and a folder's ends in a slash. */
export interface ListOptions {
  /** Globs of files to list wherever they are ignored. A cache is entered only by a glob that names it. */
  protect: readonly string[];
  /** Further files to list although they are ignored, if their folder is not. */
  wants?(path: string): boolean;
  /** Folders and files to pass over. */
  skips?(path: string): boolean;
  /** The folders to start from. Default: the root. */
  from?: readonly string[];
  maxEntries?: number;
}

/** The files and links that make up a project: all but what git ignores, caches and virtual environments. */
export function listProject(root: string, options: ListOptions): { paths: string[]; isPartial: boolean } {
  const { protect, wants, skips, from = [""], maxEntries = MAX_ENTRIES } = options;
  const top = join(root, "/");
  const isIgnored = ignoreRules(top);
  const [isProtected, reaches] = [globMatcher(protect), globReach(protect)];
  const named = new Set(protect.flatMap((glob) => glob.split("/")));
  /** The caches that were entered for the sake of protected files. */
  const caches: string[] = [];
  const isLeftOut = (path: string): boolean => caches.some((cache) => path.startsWith(cache)) || isIgnored(path);

  function enters({ path, name }: WalkEntry): boolean {
    if (skips?.(path.slice(top.length))) return false;
    const isCache = CACHES.has(name) || existsSync(`${path}pyvenv.cfg`) || existsSync(`${path}CACHEDIR.TAG`);
    if (!isCache && !isLeftOut(path)) return true;
    if (!reaches(path.slice(top.length, -1)) || (isCache && !named.has(name))) return false;
    if (isCache) caches.push(path);
    return true;
  }

  const paths: string[] = [];
  let room = maxEntries;
  for (const entry of walk(
    from.map((folder) => top + folder),
    enters,
  )) {
    if (room-- === 0) return { paths, isPartial: true };
    const path = entry.path.slice(top.length);
    if (entry.kind === "folder" || skips?.(path)) continue;
    if (isProtected(path) || wants?.(path) || !(CACHES.has(entry.name) || isLeftOut(entry.path))) paths.push(path);
  }
  return { paths, isPartial: false };
}

/** The absolute paths of the files and links that `globs` protect, ignored ones included. */
export function protectedPaths(root: string, globs: readonly string[]): string[] {
  if (globs.length === 0) return [];
  const reaches = globReach(globs);
  const skips = (path: string): boolean => path.endsWith("/") && !reaches(path.slice(0, -1));
  const { paths } = listProject(root, { protect: globs, skips });
  return paths
    .filter(globMatcher(globs))
    .map((path) => join(root, path))
    .sort();
}
