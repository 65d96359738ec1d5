import { existsSync } from "node:fs";
import { join } from "node:path";
import { isRacy, stampOf, statsOf } from "./file-state.ts";
import { globMatcher, globReach } from "./glob.ts";
import { entriesIn, type IgnoreRules, ignoreRules, type WalkEntry, walk } from "./walk.ts";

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
  maxEntries?: number;
}

export interface Scope {
  /** Folders and files to pass over. */
  skips?(path: string): boolean;
  /** The folders to start from. Default: the root. */
  from?: readonly string[];
}

export interface Listing {
  paths: string[];
  isPartial: boolean;
}

interface Entry extends WalkEntry {
  relative: string;
  /** Kept for as long as the ignore rules stay the same. */
  isIgnored: boolean | undefined;
}

/**
 * Gives a function that lists the files and links of a project: all but what git ignores, caches and virtual
 * environments. From one call to the next, it reads only the folders that have changed.
 */
export function projectLister(root: string, options: ListOptions): (scope?: Scope) => Listing {
  const { protect, wants, maxEntries = MAX_ENTRIES } = options;
  const top = join(root, "/");
  const [isProtected, reaches] = [globMatcher(protect), globReach(protect)];
  const named = new Set(protect.flatMap((glob) => glob.split("/")));
  const folders = new Map<string, { stamp: number | undefined; entries: Entry[] }>();
  let rules: IgnoreRules | undefined;

  function read(folder: string): Entry[] {
    const stats = statsOf(folder);
    const stamp = stats && !isRacy(stats, Date.now()) ? stampOf(stats) : undefined;
    const known = folders.get(folder);
    if (stamp && known?.stamp === stamp) return known.entries;
    const entries = entriesIn(folder).map(({ path, name, kind }): Entry => {
      return { path, name, kind, relative: path.slice(top.length), isIgnored: undefined };
    });
    folders.set(folder, { stamp, entries });
    return entries;
  }

  return ({ skips, from = [""] } = {}) => {
    if (!rules?.areCurrent()) {
      rules = ignoreRules(top);
      folders.clear();
    }
    const isIgnored = rules;
    /** The caches that were entered for the sake of protected files. */
    const caches: string[] = [];

    function isLeftOut(entry: Entry): boolean {
      entry.isIgnored ??= CACHES.has(entry.name) || isIgnored(entry.path);
      return entry.isIgnored || caches.some((cache) => entry.path.startsWith(cache));
    }

    function enters(entry: Entry): boolean {
      const { path, name, relative } = entry;
      if (skips?.(relative)) return false;
      const isCache = CACHES.has(name) || existsSync(`${path}pyvenv.cfg`) || existsSync(`${path}CACHEDIR.TAG`);
      if (!isCache && !isLeftOut(entry)) return true;
      if (!reaches(relative.slice(0, -1)) || (isCache && !named.has(name))) return false;
      if (isCache) caches.push(path);
      return true;
    }

    const starts = from.map((folder) => top + folder);
    const paths: string[] = [];
    let room = maxEntries;
    for (const entry of walk(starts, read, enters)) {
      if (room-- === 0) return { paths, isPartial: true };
      const { kind, relative } = entry;
      if (kind === "folder" || skips?.(relative)) continue;
      if (!isLeftOut(entry) || isProtected(relative) || wants?.(relative)) paths.push(relative);
    }
    return { paths, isPartial: false };
  };
}

/** The absolute paths of the files and links that `globs` protect, ignored ones included. */
export function protectedPaths(root: string, globs: readonly string[]): string[] {
  if (globs.length === 0) return [];
  const reaches = globReach(globs);
  const skips = (path: string): boolean => path.endsWith("/") && !reaches(path.slice(0, -1));
  const { paths } = projectLister(root, { protect: globs })({ skips });
  return paths
    .filter(globMatcher(globs))
    .map((path) => join(root, path))
    .sort();
}
