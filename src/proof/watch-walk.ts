import { type Dirent, readdirSync, readFileSync } from "node:fs";
import ignore, { type Ignore } from "ignore";
import { decodeText } from "../system/encoding.ts";
import { isRacy, stampOf, statsOf } from "../system/file-state.ts";

const MAX_ENTRIES = 200_000;
const MAX_IGNORE_FILE_BYTES = 1 << 20;

const CACHES = new Set(
  `.git .hg .svn .jj node_modules __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .venv .gradle
  .cache .turbo .next .nuxt .svelte-kit .parcel-cache .nyc_output .phpunit.cache .DS_Store`.split(/\s+/),
);

export interface WalkOptions {
  /** Folders to leave out, relative to the root. */
  exclude?: readonly string[];
  /** Files to list even where they are ignored. */
  wants?: (path: string) => boolean;
  /** Ignored folders to search for wanted files. A cache is a folder such as `node_modules` or `.git`. */
  enters?: (folder: string, isCache: boolean) => boolean;
  maxEntries?: number;
}

export interface Walk {
  /** The files and links of each folder, shallow ones first. An unchanged folder gives the same array each time. */
  groups: (readonly string[])[];
  /** The folders that were entered, each with a slash at its end; the root is "". */
  folders: Set<string>;
  /** The text of all ignore rules that applied. */
  rules: string;
  /** The walk stopped at its limit. */
  isPartial: boolean;
}

/** The rules of one ignore file, the length of its folder's path, and a pattern that every path they match contains. */
type Level = { offset: number; rules: Ignore; clue: RegExp };
/** `levels` has the innermost first, and is undefined in an ignored folder. */
type Visit = { prefix: string; levels: readonly Level[] | undefined };
type Listing = { stamp: number; visit: Visit; text: string; size: number; files: string[]; folders: Visit[] };

function readRules(path: string): string {
  const stats = statsOf(path);
  try {
    if (!stats?.isFile() || stats.size > MAX_IGNORE_FILE_BYTES) return "";
    return decodeText(readFileSync(path))?.text ?? "";
  } catch {
    return "";
  }
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

const newRules = (): Ignore => ignore({ ignoreCase: false, allowRelativePaths: true });

/** The longest plain word of each rule. Most paths contain none of them, and so need not meet the far slower rules. */
function clueTo(text: string): RegExp {
  const words = text
    .split("\n")
    .filter((rule) => rule.trim() !== "" && !rule.startsWith("#"))
    .map((rule) => rule.replace(/\[.*\]/, "*").match(/[\w.-]+/g) ?? [])
    .map((plain) => plain.reduce((longest, word) => (word.length > longest.length ? word : longest), ""));
  return new RegExp(words.join("|").replaceAll(".", "\\."));
}

function verdictOn(path: string, levels: readonly Level[]): "ignored" | "unignored" | undefined {
  for (const { offset, rules, clue } of levels) {
    if (!clue.test(path)) continue;
    const { ignored, unignored } = rules.test(path.slice(offset));
    if (ignored || unignored) return ignored ? "ignored" : "unignored";
  }
  return undefined;
}

/** Outer rules would go on ignoring the contents of a folder that inner rules took back in. */
function readmit(folder: string, levels: readonly Level[]): Level[] {
  return levels.map(({ offset, rules, clue }) => ({
    offset,
    clue,
    rules: newRules()
      .add(rules)
      .add(`!/${folder.slice(offset).replace(/[\\*?[\]]/g, "\\$&")}`),
  }));
}

/**
 * Lists what Git would not ignore, also outside a repository. It follows no link, and passes over special files and
 * what it cannot read. Later walks read again only the folders that changed.
 */
export function createWalker(root: string, options: WalkOptions = {}): () => Walk {
  const { exclude = [], wants, enters, maxEntries = MAX_ENTRIES } = options;
  const top: Visit = { prefix: "", levels: [] };
  const listings = new Map<string, Listing>();

  const rulesIn = ({ prefix, levels }: Visit): string => {
    const own = levels ? readRules(`${root}/${prefix}.gitignore`) : "";
    return prefix === "" ? `${readRules(`${root}/.git/info/exclude`)}\n${own}`.replace(/^\n/, "") : own;
  };

  function read(visit: Visit, stamp: number): Listing {
    const { prefix } = visit;
    const entries = entriesOf(`${root}/${prefix}`);
    const has = (name: string): boolean => entries.some((entry) => entry.name === name);
    const text = prefix === "" || has(".gitignore") ? rulesIn(visit) : "";
    const isEnvironment = prefix !== "" && (has("pyvenv.cfg") || has("CACHEDIR.TAG"));
    let levels = isEnvironment ? undefined : visit.levels;
    if (levels && text)
      levels = [{ offset: prefix.length, rules: newRules().add(text), clue: clueTo(text) }, ...levels];
    // An empty .gitignore can gain rules without moving its folder's stamp.
    const isSteady = text !== "" || !has(".gitignore");
    const listing: Listing = { stamp: isSteady ? stamp : 0, visit, text, size: entries.length, files: [], folders: [] };
    if (isEnvironment && !enters?.(prefix.slice(0, -1), true)) return listing;
    for (const entry of entries) {
      const path = prefix + entry.name;
      const isCache = CACHES.has(entry.name);
      if (entry.isDirectory()) {
        if (exclude.includes(path)) continue;
        const folder = `${path}/`;
        const verdict = levels && !isCache ? verdictOn(folder, levels) : "ignored";
        if (verdict === "unignored") listing.folders.push({ prefix: folder, levels: readmit(folder, levels ?? []) });
        else if (verdict === undefined) listing.folders.push({ prefix: folder, levels });
        else if (enters?.(path, isCache)) listing.folders.push({ prefix: folder, levels: undefined });
      } else if (entry.isFile() || entry.isSymbolicLink()) {
        if ((levels && !isCache && verdictOn(path, levels) !== "ignored") || wants?.(path)) listing.files.push(path);
      }
    }
    return listing;
  }

  function list(visit: Visit, now: number): Listing {
    const stats = statsOf(`${root}/${visit.prefix}`);
    const stamp = stats ? stampOf(stats) : -1;
    const known = listings.get(visit.prefix);
    if (known && known.stamp === stamp && known.visit.levels === visit.levels) {
      if ((known.text === "" && visit !== top) || known.text === rulesIn(visit)) return known;
    }
    const listing = read(visit, stats && !isRacy(stats, now) ? stamp : 0);
    if (known && known.text === listing.text && known.visit.levels === visit.levels) {
      // The same rules hold, so the listings below stay good.
      const before = new Map(known.folders.map((folder) => [folder.prefix, folder]));
      listing.folders = listing.folders.map((folder) => (folder.levels && before.get(folder.prefix)) || folder);
    }
    listings.set(visit.prefix, listing);
    return listing;
  }

  return () => {
    const now = Date.now();
    const walk: Walk = { groups: [], folders: new Set(), rules: "", isPartial: false };
    const queue = [top];
    let room = maxEntries;
    for (const visit of queue) {
      const { files, folders, size, text } = list(visit, now);
      walk.groups.push(size > room ? files.slice(0, room) : files);
      walk.folders.add(visit.prefix);
      if (text) walk.rules += `${visit.prefix}\0${text}\0`;
      room -= size;
      if (room < 0) return { ...walk, isPartial: true };
      for (const folder of folders) queue.push(folder);
    }
    return walk;
  };
}
