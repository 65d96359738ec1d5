// Paths here are absolute, and a folder's ends in a slash.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { decodeText } from "./encoding.ts";
import { statsOf } from "./file-state.ts";

const MAX_IGNORE_FILE_BYTES = 1 << 20;

export interface WalkEntry {
  path: string;
  name: string;
  kind: "file" | "folder" | "link";
}

/** The rules of one ignore file, and the folder that they are relative to. */
type Level = { folder: string; rules: Ignore };

/** What a folder adds to the rules: its ignore files, and whether a repository begins there. */
type Sources = { isTop: boolean; texts: string[] };

/** An ignore file's content. Rules that cannot be read hide nothing, as in git. */
export function readIgnoreFile(path: string): Uint8Array | undefined {
  const stats = statsOf(path);
  try {
    return stats?.isFile() && stats.size <= MAX_IGNORE_FILE_BYTES ? readFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}

const newRules = (): Ignore => ignore({ ignoreCase: false, allowRelativePaths: true });
const parentOf = (path: string): string => join(dirname(path), "/");

/** The nearest file with a rule for the path decides. */
function verdictOn(path: string, nearestFirst: readonly Level[]): "ignored" | "unignored" | undefined {
  for (const { folder, rules } of nearestFirst) {
    const { ignored, unignored } = rules.test(path.slice(folder.length));
    if (ignored || unignored) return ignored ? "ignored" : "unignored";
  }
  return undefined;
}

/** Outer rules would go on ignoring the contents of a folder that inner rules took back in. */
const readmit = (path: string, { folder, rules }: Level): Level => ({
  folder,
  rules: newRules()
    .add(rules)
    .add(`!/${path.slice(folder.length).replace(/[\\*?[\]]/g, "\\$&")}`),
});

export interface IgnoreRules {
  (path: string): boolean;
  /** Whether the rules that were read so far are still those on disk. */
  areCurrent(): boolean;
}

/**
 * Tells whether git would ignore a path below `start`, also outside a repository. Rules count from the top of the
 * repository, or else from `root`, but for those that would hide `start` itself, which was asked for by name.
 */
export function ignoreRules(root: string, start = root, read = readIgnoreFile): IgnoreRules {
  function sourcesIn(folder: string): Sources {
    const isTop = existsSync(`${folder}.git`);
    const files = (isTop ? [".gitignore", ".git/info/exclude"] : [".gitignore"]).map((name) => read(folder + name));
    return { isTop, texts: files.flatMap((bytes) => (bytes && decodeText(bytes)?.text) || []) };
  }

  const sources = new Map<string, Sources>();
  function within(folder: string, outer: readonly Level[]): Level[] {
    const { isTop, texts } = sourcesIn(folder);
    sources.set(folder, { isTop, texts });
    const own = texts.map((text) => ({ folder, rules: newRules().add(text) }));
    return isTop ? own : [...own, ...outer];
  }

  const above = [start];
  for (let folder = start; folder !== "/"; folder = parentOf(folder)) above.push(parentOf(folder));
  const top = above.find((folder) => existsSync(`${folder}.git`)) ?? root;
  const inherited = above
    .slice(1, above.indexOf(top) + 1)
    .reduceRight<Level[]>((outer, folder) => within(folder, outer), [])
    .filter((level) => verdictOn(start, [level]) !== "ignored");

  /** Undefined for a folder that is ignored. */
  const known = new Map<string, Level[] | undefined>([[start, within(start, inherited)]]);
  function levelsIn(folder: string): Level[] | undefined {
    if (known.has(folder)) return known.get(folder);
    const outer = levelsIn(parentOf(folder));
    const verdict = outer && verdictOn(folder, outer);
    const kept = verdict === "unignored" ? outer?.map((level) => readmit(folder, level)) : outer;
    return known.set(folder, kept && verdict !== "ignored" ? within(folder, kept) : undefined).get(folder);
  }

  function isIgnored(path: string): boolean {
    if (path.endsWith("/")) return levelsIn(path) === undefined;
    const levels = levelsIn(path.slice(0, path.lastIndexOf("/") + 1));
    return levels === undefined || verdictOn(path, levels) === "ignored";
  }

  const areCurrent = (): boolean =>
    [...sources].every(([folder, was]) => JSON.stringify(sourcesIn(folder)) === JSON.stringify(was));
  return Object.assign(isIgnored, { areCurrent });
}

/** What a folder holds, by name. Special files are passed over. */
export function entriesIn(folder: string): WalkEntry[] {
  const entries: WalkEntry[] = [];
  try {
    for (const child of readdirSync(folder, { withFileTypes: true })) {
      const { name } = child;
      const kind = child.isDirectory() ? "folder" : child.isFile() ? "file" : child.isSymbolicLink() && "link";
      if (kind) entries.push({ path: folder + name + (kind === "folder" ? "/" : ""), name, kind });
    }
  } catch {
    // It is unreadable or has just gone, and the rest of the walk is still of use.
  }
  return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** All that the folders hold, the shallowest first. It follows no link. */
export function* walk<Entry extends WalkEntry>(
  folders: readonly string[],
  read: (folder: string) => readonly Entry[],
  enters: (folder: Entry) => boolean,
): Generator<Entry> {
  const queue = [...folders];
  for (const folder of queue) {
    for (const entry of read(folder)) {
      if (entry.kind === "folder" && enters(entry)) queue.push(entry.path);
      yield entry;
    }
  }
}
