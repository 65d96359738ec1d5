import { closeSync, constants, openSync, readFileSync, readlinkSync, realpathSync, type Stats } from "node:fs";
import { join } from "node:path";
import { writePrivately } from "../system/atomic-write.ts";
import { isRacy, stampOf, statsOf } from "../system/file-state.ts";
import { globMatcher } from "../system/glob.ts";
import { type Listing, type ListOptions, projectLister } from "../system/listing.ts";
import { isInside } from "../system/real-path.ts";
import { isRecord, parseJson } from "../text/json.ts";
import { UserError } from "../text/phrase.ts";
import { workspaceGone } from "./phrases.ts";
import { followRepository, type Tracked } from "./repository.ts";
import { EMPTY, FILE, type FileEntry, isKept, isSame, LINK, notKept, type Snapshot, type Store } from "./store.ts";

const MAX_KEPT_BYTES = 64 << 20;
/** What one snapshot may read of files that its job has not met before: ordinary ones, and apart from those, favoured ones. */
const BUDGETS = {
  ordinary: { files: 10_000, bytes: 64 << 20, each: 8 << 20 },
  favoured: { files: 30_000, bytes: 256 << 20, each: MAX_KEPT_BYTES },
};
/** Reading fewer files again costs less than writing down what they held. */
const WORTH_REMEMBERING = 50;

const SECRET = /(?:^|\/)(?:\.env(?![^/]*(?:example|sample|template))[^/]*|\.(?:npm|net|pypi)rc|\.(?:ssh|aws)\/.*)$/i;
export const isSecretFile = (path: string): boolean => SECRET.test(path);

export interface CameraOptions extends ListOptions {
  /** Folders to leave out, relative to the root. */
  exclude: readonly string[];
  /** Files whose content matters more than that of others. */
  favours?(path: string): boolean;
  /** With false, only a change is seen, and no content is read that need not be. */
  keeps?: boolean;
}

export interface Taken {
  snapshot: Snapshot;
  /** The workspace is too large to be listed whole. */
  isPartial: boolean;
  /** The tree of the repository's last commit, if there is a repository. */
  committed?: Snapshot;
}

/** Takes snapshots of one workspace. A path that `previous` has stays in view, even if it has come to be ignored. */
export interface Camera {
  /** `named` paths count although they are ignored. */
  take(previous: Snapshot | undefined, named?: readonly string[]): Promise<Taken>;
  /** Looks at these paths alone, and keeps their content if at all possible. */
  retake(previous: Snapshot, paths: readonly string[]): Snapshot;
}

/** Undefined where the file cannot be read. The flags keep one that was just swapped for a pipe from blocking. */
function contentOf(path: string, stats: Stats): Buffer | undefined {
  let file: number | undefined;
  try {
    if (stats.isSymbolicLink()) return readlinkSync(path, "buffer");
    file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
    return readFileSync(file);
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** Gives a function that finds the file or link at a path, but nothing behind a linked folder. */
function fileFinder(root: string): (path: string) => Stats | undefined {
  const real = new Map<string, boolean>();
  return (path) => {
    const stats = statsOf(`${root}/${path}`);
    if (!stats?.isFile() && !stats?.isSymbolicLink()) return undefined;
    const folder = path.slice(0, Math.max(path.lastIndexOf("/"), 0));
    if (!real.has(folder)) real.set(folder, realpathSync.native(join(root, folder)) === join(root, folder));
    return real.get(folder) ? stats : undefined;
  };
}

/** What one snapshot may still read. */
interface Budget {
  affords(path: string, size: number): boolean;
  charge(path: string, size: number): void;
}

function newBudget(isFavoured: (path: string) => boolean): Budget {
  const left = structuredClone(BUDGETS);
  const shareOf = (path: string): typeof left.ordinary => (isFavoured(path) ? left.favoured : left.ordinary);
  return {
    affords(path, size): boolean {
      const { files, bytes, each } = shareOf(path);
      return files > 0 && size <= Math.min(each, bytes);
    },
    charge(path, size): void {
      const share = shareOf(path);
      share.files -= 1;
      share.bytes -= size;
    },
  };
}

/** For each path that was read, its stamp then and its blob. */
type Stamps = Map<string, [stamp: unknown, id: string]>;

function readStamps(file: string): Stamps {
  const stored = statsOf(file) && parseJson(readFileSync(file, "utf8"));
  const stamps: Stamps = new Map();
  for (const [path, pair] of Object.entries(isRecord(stored) ? stored : {}))
    if (Array.isArray(pair) && typeof pair[1] === "string") stamps.set(path, [pair[0], pair[1]]);
  return stamps;
}

/** A path with what a snapshot has there. While the file has this stamp, that is what it holds. */
interface Sight {
  path: string;
  entry: FileEntry | undefined;
  stamp: number | undefined;
}

export function openCamera(root: string, store: Store, options: CameraOptions): Camera {
  const { exclude, favours, keeps = true } = options;
  const isProtected = globMatcher(options.protect);
  const isExcluded = (path: string): boolean => exclude.some((folder) => isInside(folder, path));
  const tracked = followRepository(root, store);
  const list = projectLister(root, options);
  const stampsFile = join(store.folder, "stamps.json");
  const stamps = readStamps(stampsFile);
  /** `inView` has at least every path at which `snapshot` differs from `base`, with the entry that `snapshot` has. */
  let last: { base: Snapshot; snapshot: Snapshot; inView: Map<string, Sight> } | undefined;

  /** Brings the sights, which are of `previous`, up to date, and gives the snapshot that they are then of. */
  function update(previous: Snapshot, sights: Iterable<Sight>, named: ReadonlySet<string>): Snapshot {
    if (!statsOf(root)) throw new UserError(workspaceGone(root));
    const find = fileFinder(root);
    const budget = newBudget((path) => isProtected(path) || favours?.(path) === true);
    let read = 0;

    function entryOf(path: string, old: FileEntry | undefined, stats: Stats, isYoung: boolean): FileEntry {
      const { size } = stats;
      const stamp = stampOf(stats);
      const mode = stats.isSymbolicLink() ? LINK : FILE | (stats.mode & 0o777);
      const wasKept = old !== undefined && isKept(old);
      if (old && !wasKept && !named.has(path) && isSame(old, notKept(stamp))) return old;
      const known = stamps.get(path);
      const id = known?.[0] === stamp ? known[1] : undefined;
      if (old && id === old.id) return wasKept ? { mode, id } : old;
      if (id && store.has(id)) {
        // What earlier jobs copied counts too, or each new one would wait for another budget's worth.
        if (!old) budget.charge(path, size);
        return { mode, id };
      }
      const isNeeded = wasKept || isYoung || named.has(path);
      const isWanted = isNeeded ? size <= MAX_KEPT_BYTES : keeps && budget.affords(path, size);
      if (isWanted && !isNeeded) budget.charge(path, size);
      // A protected file is known by its content at any size, or restoring it would not end its change.
      const bytes = isWanted || isProtected(path) ? contentOf(`${root}/${path}`, stats) : undefined;
      if (!bytes) return notKept(stamp);
      const isSecret = isSecretFile(path);
      const entry = size > MAX_KEPT_BYTES ? notKept(bytes) : { mode, id: store.put(bytes, isSecret) };
      if (!isYoung && !isSecret) stamps.set(path, [stamp, entry.id]);
      read += 1;
      return entry;
    }

    const edits: [string, FileEntry | undefined][] = [];
    for (const sight of sights) {
      const { path, entry: old } = sight;
      const stats = find(path);
      if (stats && sight.stamp === stampOf(stats) && !named.has(path)) continue;
      const isYoung = stats !== undefined && isRacy(stats, Date.now());
      sight.entry = stats && !isExcluded(path) ? entryOf(path, old, stats, isYoung) : undefined;
      // The copy of a secret may be removed at any time, and is then made again.
      sight.stamp = stats && !isYoung && !isSecretFile(path) ? stampOf(stats) : undefined;
      if (!isSame(old, sight.entry)) edits.push([path, sight.entry]);
    }
    if (read >= WORTH_REMEMBERING) writePrivately(stampsFile, JSON.stringify(Object.fromEntries(stamps)));
    return store.edit(previous, edits);
  }

  function listUntracked(git: Tracked | undefined): Listing {
    const skips = (path: string): boolean =>
      path.endsWith("/")
        ? isExcluded(path) || git?.folders.has(path) === true
        : git !== undefined && store.entryAt(git.tree, path) !== undefined;
    return list({ skips, from: git?.toList });
  }

  const sightIn = (snapshot: Snapshot, path: string): Sight => ({
    path,
    entry: store.entryAt(snapshot, path),
    stamp: undefined,
  });

  return {
    async take(given, named = []): Promise<Taken> {
      const git = await tracked();
      const base = git?.tree ?? EMPTY;
      const previous = given ?? base;
      const { snapshot: before, inView } =
        last?.base === base ? last : { snapshot: base, inView: new Map<string, Sight>() };
      // After an error, the sights are of no snapshot.
      last = undefined;
      for (const { path, after } of store.changes(before, previous))
        inView.set(path, { path, entry: after, stamp: undefined });
      for (const { path, entry } of inView.values()) if (!entry && !store.entryAt(base, path)) inView.delete(path);
      const { paths, isPartial } = listUntracked(git);
      for (const path of named.concat(git?.suspects ?? [], paths))
        if (!inView.has(path)) inView.set(path, sightIn(previous, path));
      last = { base, inView, snapshot: update(previous, inView.values(), new Set(named)) };
      return { snapshot: last.snapshot, isPartial, committed: git?.committed };
    },
    retake(previous, paths): Snapshot {
      const sights = paths.map((path) => sightIn(previous, path));
      return update(previous, sights, new Set(paths));
    },
  };
}
