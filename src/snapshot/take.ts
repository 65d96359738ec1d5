import { closeSync, constants, openSync, readFileSync, readlinkSync, realpathSync, type Stats } from "node:fs";
import { dirname, join } from "node:path";
import { writePrivately } from "../system/atomic-write.ts";
import { isRacy, stampOf, statsOf } from "../system/file-state.ts";
import { globMatcher } from "../system/glob.ts";
import { type ListOptions, listProject } from "../system/listing.ts";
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

export interface CameraOptions extends Pick<ListOptions, "protect" | "wants" | "maxEntries"> {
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
export function fileFinder(root: string): (path: string) => Stats | undefined {
  const real = new Map<string, boolean>();
  return (path) => {
    const absolute = `${root}/${path}`;
    const stats = statsOf(absolute);
    if (!stats?.isFile() && !stats?.isSymbolicLink()) return undefined;
    const folder = dirname(absolute);
    if (!real.has(folder)) real.set(folder, realpathSync.native(folder) === join(folder));
    return real.get(folder) ? stats : undefined;
  };
}

export function openCamera(root: string, store: Store, options: CameraOptions): Camera {
  const { exclude, favours, keeps = true } = options;
  const isProtected = globMatcher(options.protect);
  const isExcluded = (path: string): boolean => exclude.some((folder) => isInside(folder, path));
  const tracked = followRepository(root, store);
  const stampsFile = join(store.folder, "stamps.json");
  const stored = statsOf(stampsFile) && parseJson(readFileSync(stampsFile, "utf8"));
  /** For each path that was read, its stamp then and its blob. */
  const stamps = new Map<string, unknown>(isRecord(stored) ? Object.entries(stored) : []);

  function update(previous: Snapshot, paths: Iterable<string>, named: ReadonlySet<string>): Snapshot {
    if (!statsOf(root)) throw new UserError(workspaceGone(root));
    const find = fileFinder(root);
    const left = structuredClone(BUDGETS);
    let read = 0;

    function affords(path: string, { size }: Stats): boolean {
      const budget = isProtected(path) || favours?.(path) ? left.favoured : left.ordinary;
      if (!keeps || budget.files === 0 || size > Math.min(budget.each, budget.bytes)) return false;
      budget.files -= 1;
      budget.bytes -= size;
      return true;
    }

    function entryOf(path: string, old: FileEntry | undefined): FileEntry | undefined {
      const stats = isExcluded(path) ? undefined : find(path);
      if (!stats) return undefined;
      const stamp = stampOf(stats);
      const mode = stats.isSymbolicLink() ? LINK : FILE | (stats.mode & 0o777);
      const wasKept = old !== undefined && isKept(old);
      if (old && !wasKept && !named.has(path) && isSame(old, notKept(stamp))) return old;
      const [was, id] = [stamps.get(path)].flat();
      if (was === stamp && id === old?.id && !wasKept) return old;
      if (was === stamp && typeof id === "string" && (id === old?.id || store.has(id))) {
        // What earlier jobs copied counts too, or each new one would wait for another budget's worth.
        if (!old) affords(path, stats);
        return { mode, id };
      }
      const isYoung = isRacy(stats, Date.now());
      const isWanted = wasKept || isYoung || named.has(path) ? stats.size <= MAX_KEPT_BYTES : affords(path, stats);
      // A protected file is known by its content at any size, or restoring it would not end its change.
      const bytes = isWanted || isProtected(path) ? contentOf(`${root}/${path}`, stats) : undefined;
      if (!bytes) return notKept(stamp);
      const isSecret = isSecretFile(path);
      const entry = stats.size > MAX_KEPT_BYTES ? notKept(bytes) : { mode, id: store.put(bytes, isSecret) };
      if (!isYoung && !isSecret) stamps.set(path, [stamp, entry.id]);
      read += 1;
      return entry;
    }

    const edits: [string, FileEntry | undefined][] = [];
    for (const path of paths) {
      const old = store.entryAt(previous, path);
      const entry = entryOf(path, old);
      if (!isSame(old, entry)) edits.push([path, entry]);
    }
    if (read >= WORTH_REMEMBERING) writePrivately(stampsFile, JSON.stringify(Object.fromEntries(stamps)));
    return store.edit(previous, edits);
  }

  function listUntracked(git: Tracked | undefined): ReturnType<typeof listProject> {
    const skips = (path: string): boolean =>
      path.endsWith("/")
        ? isExcluded(path) || git?.folders.has(path) === true
        : git !== undefined && store.entryAt(git.tree, path) !== undefined;
    return listProject(root, { ...options, skips, from: git?.toList });
  }

  return {
    async take(previous, named = []): Promise<Taken> {
      const git = await tracked();
      const base = git?.tree ?? EMPTY;
      const { paths, isPartial } = listUntracked(git);
      const known = store.changes(base, previous ?? base).map(({ path }) => path);
      const all = new Set([...named, ...(git?.suspects ?? []), ...paths, ...known]);
      return { snapshot: update(previous ?? base, all, new Set(named)), isPartial, committed: git?.committed };
    },
    retake: (previous, paths) => update(previous, paths, new Set(paths)),
  };
}
