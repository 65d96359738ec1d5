// What the user's repository already knows spares a snapshot from reading the files that are as they were committed.
import { linkSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { writePrivately } from "../system/atomic-write.ts";
import { isRacy, stampOf, statsOf } from "../system/file-state.ts";
import { askGit, asStore, fieldsOf } from "./git.ts";
import { EMPTY, FILE, type FileEntry, LINK, type Snapshot, type Store } from "./store.ts";

/** Git compares times by the second, so it could miss the next change to a file that is younger than this. */
const GIT_CLOCK_MS = 1500;
const MAX_LINKED_OBJECTS = 5000;

/** Paths are relative to the workspace. It holds for as long as the user's index has the same stamp. */
interface Survey {
  stamp: number;
  /** The commit's tree, and the same with the modes that its files have on disk. */
  committed: Snapshot;
  tree: Snapshot;
  /** Tracked files that must be read, since the commit may not have their very bytes. */
  doubtful: string[];
  /** Each folder of the tree, with a stamp at which it held nothing else. */
  folders: [string, number][];
}

export interface Tracked extends Pick<Survey, "committed" | "tree"> {
  /** The tracked files that may differ from `tree`. All others are as it has them. */
  suspects: string[];
  /** All folders of the tree, each with a slash at its end, and those of them that may hold something untracked. */
  folders: ReadonlySet<string>;
  toList: string[];
}

/** Links cost no room, and outlive a `git gc` or the loss of `.git`. Where none can be made, objects are only borrowed. */
function linkObjects(from: string, to: string): void {
  let room = MAX_LINKED_OBJECTS;
  try {
    for (const folder of ["pack", ...readdirSync(from).filter((name) => name.length === 2)]) {
      mkdirSync(join(to, folder), { recursive: true, mode: 0o700 });
      for (const name of readdirSync(join(from, folder)).filter((each) => /^[\da-f]+$|\.(?:pack|idx)$/.test(each))) {
        if (room-- === 0) return;
        if (!statsOf(join(to, folder, name))) linkSync(join(from, folder, name), join(to, folder, name));
      }
    }
  } catch {}
}

function folderStamps(root: string, files: readonly string[]): Survey["folders"] {
  const counts = new Map([["", 0]]);
  function count(path: string): void {
    const folder = path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);
    if (!counts.has(folder)) count(folder);
    counts.set(folder, (counts.get(folder) ?? 0) + 1);
  }
  files.forEach(count);
  return [...counts].map(([folder, size]) => {
    const stats = statsOf(join(root, folder, "."));
    const isSettled = stats?.isDirectory() && !isRacy(stats, Date.now()) && stats.mode & 0o400;
    return [folder, stats && isSettled && readdirSync(join(root, folder)).length === size ? stampOf(stats) : 0];
  });
}

async function survey(root: string, store: Store, env: NodeJS.ProcessEnv, stamp: number): Promise<Survey | undefined> {
  const committed = (await askGit(root, ["rev-parse", "--verify", "-q", "HEAD:./"]))?.trim() ?? EMPTY;
  const [listing, flags, staged, filtered] = await Promise.all([
    askGit(root, ["ls-tree", "-rlz", "--full-tree", committed], env),
    askGit(root, ["ls-files", "-vz"], env),
    askGit(root, ["diff-index", "--cached", "--relative", "--name-only", "-z", committed === EMPTY ? EMPTY : "HEAD"]),
    askGit(root, ["ls-files", "-z", ".", ":(exclude,attr:!filter)"]),
  ]);
  if ([listing, flags, staged, filtered].includes(undefined)) return undefined;
  // Git does not look at a file that is assumed unchanged, or outside a sparse checkout.
  const unwatched = fieldsOf(flags).flatMap((line) => (line.startsWith("H") ? [] : line.slice(2)));
  const doubtful = new Set([...unwatched, ...fieldsOf(staged), ...fieldsOf(filtered)]);
  const present: string[] = [];
  const modes: [string, FileEntry][] = [];
  for (const line of fieldsOf(listing)) {
    const path = line.slice(line.indexOf("\t") + 1);
    const stats = statsOf(`${root}/${path}`);
    const mode = stats?.isSymbolicLink() ? LINK : FILE | ((stats?.mode ?? 0) & 0o777);
    // Converted line ends and encodings show in the size.
    const isAsCommitted = stats?.size === Number(line.slice(52, -path.length)) && !stats.isDirectory();
    if (!isAsCommitted || Date.now() - stats.ctimeMs < GIT_CLOCK_MS) doubtful.add(path);
    else if (mode !== Number.parseInt(line, 8)) modes.push([path, { mode, id: line.slice(12, 52) }]);
    if (stats && !stats.isDirectory()) present.push(path);
  }
  const folders = folderStamps(root, present);
  return { stamp, committed, tree: store.edit(committed, modes), doubtful: [...doubtful], folders };
}

function readSurvey(path: string): Survey | undefined {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch {
    return undefined;
  }
}

/**
 * Gives a function that tells what is tracked in the workspace now. It tells nothing outside a repository, without
 * git, and of a repository that git cannot read on the store's terms. The repository is only ever read.
 */
export function followRepository(root: string, store: Store): () => Promise<Tracked | undefined> {
  const saved = join(store.folder, "survey.json");
  let places: string[] | undefined;
  let known = readSurvey(saved);

  async function locate(): Promise<string[] | undefined> {
    let top = root;
    while (!statsOf(join(top, ".git")) && top !== dirname(top)) top = dirname(top);
    if (!statsOf(join(top, ".git"))) return undefined;
    const found = await askGit(root, ["rev-parse", "--show-toplevel", "--git-path", "index", "--git-path", "objects"]);
    return found?.split("\n", 3).map((path) => resolve(root, path));
  }

  return async function tracked(): Promise<Tracked | undefined> {
    places ??= await locate();
    const [top, index = "", objects = ""] = places ?? [];
    const stampOfIndex = (): number | undefined => [statsOf(index)].map((stats) => stats && stampOf(stats))[0];
    const stamp = stampOfIndex();
    if (!stamp) return undefined;
    const env = { ...asStore(store.folder), GIT_WORK_TREE: top, GIT_INDEX_FILE: index };
    if (known?.stamp !== stamp) {
      writePrivately(join(store.folder, "objects/info/alternates"), `${objects}\n`);
      mkdirSync(join(store.folder, "refs"), { recursive: true, mode: 0o700 });
      writePrivately(join(store.folder, "HEAD"), "ref: refs/heads/none\n");
      linkObjects(objects, join(store.folder, "objects"));
      known = await survey(root, store, env, stamp);
      if (!known) return undefined;
      writePrivately(saved, JSON.stringify(known));
    }
    const { committed, tree, doubtful, folders } = known;
    const asked = askGit(root, ["diff-files", "--relative", "--name-only", "--ignore-submodules", "-z"], env);
    const toList = folders.flatMap(([folder, was]) => {
      const stats = statsOf(`${root}/${folder}`.slice(0, -1) || "/");
      return stats?.isDirectory() && stampOf(stats) !== was ? folder : [];
    });
    const modified = await asked;
    if (stampOfIndex() !== stamp) return tracked();
    if (modified === undefined) return undefined;
    const suspects = [...doubtful, ...fieldsOf(modified)];
    return { committed, tree, suspects, toList, folders: new Set(folders.map(([folder]) => folder)) };
  };
}
