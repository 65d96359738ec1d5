// Committing what jobs changed to the user's repository, and nothing else that is uncommitted or staged there.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Shell } from "../system/shell.ts";
import { UserError } from "../text/phrase.ts";
import { askGit, fieldsOf, runGit } from "./git.ts";
import { committing } from "./phrases.ts";
import { carryOver } from "./restore.ts";
import { type Change, EMPTY, FILE, type FileEntry, isKept, isSame, LINK, type Store } from "./store.ts";
import { isSecretFile } from "./take.ts";

/** Hooks may run a whole suite. */
const COMMIT_TIMEOUT_MS = 30 * 60_000;

/** A change of the model's, with its time in ISO 8601. */
export type TimedChange = Change & { time: string };

export interface CommitSource {
  root: string;
  store: Store;
  /** What a file holds now. */
  peek(path: string): FileEntry | undefined;
}

export interface CommitFile {
  path: string;
  /** The user's own uncommitted edits in it: they stay out, or overlap the model's and so go in. */
  usersEdits?: "left_out" | "included";
  /** It is not as the model left it. */
  isEditedSince: boolean;
  /** The time of the first change that is committed. */
  since: string;
  /** What to commit, where that is not the whole file. */
  part?: Buffer;
  /** What is to be staged afterwards, where the user had staged something. */
  staged?: Buffer;
}

/** Git and the store keep different permission bits, and merging needs none. */
const bare = (entry: FileEntry | undefined): FileEntry | undefined =>
  entry && isKept(entry) && entry.mode !== LINK ? { mode: FILE, id: entry.id } : entry;

/** A path in `HEAD`, or with "" in the index, as a checkout would write it. */
function checkedOut({ root, store }: CommitSource, revision: string, path: string): FileEntry | undefined {
  const { isDone, output } = runGit(root, ["cat-file", "--filters", `${revision}:./${path}`]);
  return isDone ? { mode: FILE, id: store.put(output) } : undefined;
}

async function planFile(
  source: CommitSource,
  path: string,
  changes: readonly TimedChange[],
  isStaged: boolean,
): Promise<CommitFile | undefined> {
  const { store } = source;
  const [now, head] = [bare(source.peek(path)), checkedOut(source, "HEAD", path)];
  const carry = (before?: FileEntry, after?: FileEntry, onto?: FileEntry): ReturnType<typeof carryOver> =>
    carryOver(store, { path, before: bare(before), after: bare(after) }, onto);

  // The model's changes are taken off the file, the latest first. What then differs from HEAD is the user's.
  const states = [now];
  const uncommitted: TimedChange[] = [];
  let last: TimedChange | undefined;
  let overlaps = false;
  for (const change of changes.toReversed()) {
    if (last && isSame(states[0], head)) break;
    const isOfContent = !isSame(bare(change.before), bare(change.after));
    const without = await carry(change.after, change.before, states[0]);
    // A change that was undone is no longer in the file.
    if (without && isOfContent && isSame(without.entry, states[0])) continue;
    const fits = without && (await carry(without.entry, now, head));
    const onHead = isOfContent ? await carry(change.before, change.after, head) : undefined;
    const isCommitted = onHead !== undefined && isSame(onHead.entry, head);
    if (isCommitted && !fits) break;
    last ??= change;
    if (!isCommitted) uncommitted.unshift(change);
    overlaps = !fits;
    if (!without) break;
    states.unshift(without.entry);
  }
  const [first] = uncommitted;
  if (!first || !last) return undefined;
  const file: CommitFile = { path, since: first.time, isEditedSince: !isSame(now, bare(last.after)) };
  const isMergeable = now === undefined || now.mode === FILE;
  const wanted = overlaps || !isMergeable ? now : (await carry(states[0], now, head))?.entry;
  if (!isSame(wanted, now)) {
    if (isSame(wanted, head)) return undefined;
    Object.assign(file, { usersEdits: "left_out", part: wanted && store.read(wanted) });
  } else if (overlaps && isMergeable) file.usersEdits = "included";
  if (!isStaged) return file;

  const staged = checkedOut(source, "", path);
  const next = states.some((state) => isSame(state, staged)) ? { entry: now } : await carry(head, wanted, staged);
  if (!next || (!next.entry && wanted)) throw new UserError(committing.stagedInTheWay(path));
  return isSame(next.entry, wanted) ? file : { ...file, staged: next.entry && store.read(next.entry) };
}

/** Which of the changes are still to be committed, file by file. It changes nothing. Throws a `UserError`. */
export async function planCommit(source: CommitSource, changes: readonly TimedChange[]): Promise<CommitFile[]> {
  const { root } = source;
  const prefix = (await askGit(root, ["rev-parse", "--show-prefix"]))?.slice(0, -1);
  if (prefix === undefined) throw new UserError(committing.noRepository);
  for (const name of ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"])
    if (await askGit(root, ["rev-parse", "-q", "--verify", name])) throw new UserError(committing.midMerge);
  const status = fieldsOf(await askGit(root, ["status", "--porcelain", "-z", "-uall", "--no-renames", "--", "."]));
  const byPath = new Map<string, TimedChange[]>();
  for (const change of changes) byPath.set(change.path, [...(byPath.get(change.path) ?? []), change]);
  const files: CommitFile[] = [];
  for (const line of status) {
    const path = line.slice(3 + prefix.length);
    const own = !isSecretFile(path) && byPath.get(path);
    const file = own && (await planFile(source, path, own, !/^[ ?]/.test(line)));
    byPath.delete(path);
    if (file) files.push(file);
  }
  return files;
}

/**
 * Commits from an index of its own, with the user's hooks and signing. The user's index follows only once that has
 * succeeded. Returns what git printed, and throws a `UserError` with it if git refuses.
 */
export async function commitFiles(
  { root, shell }: { root: string; shell: Shell },
  files: readonly CommitFile[],
  message: string,
  signal: AbortSignal,
): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), "planproof-commit-"));
  const ownIndex = { GIT_INDEX_FILE: join(folder, "index") };
  const git = (args: string[], input?: Buffer | string, env?: NodeJS.ProcessEnv): string => {
    const { isDone, output, complaint } = runGit(root, ["--literal-pathspecs", ...args], input, env);
    if (!isDone) throw new UserError(committing.refused(complaint.trim()));
    return output.toString().trim();
  };
  const stage = (path: string, bytes: Buffer, env?: NodeJS.ProcessEnv): void => {
    const [entry = "", name] = git(["ls-files", "-sz", "--full-name", "--", path], "", env).split(/\t|\0/);
    const id = git(["hash-object", "-w", "--stdin", "--path", path], bytes);
    git(["update-index", "--cacheinfo", `${entry.slice(0, 6)},${id},${name}`], "", env);
  };
  const listed = (some: readonly CommitFile[]): string => some.map(({ path }) => `${path}\0`).join("");
  try {
    const head = (await askGit(root, ["rev-parse", "-q", "--verify", "HEAD"]))?.trim();
    git(["read-tree", head ?? EMPTY], "", ownIndex);
    const whole = files.filter(({ part }) => !part);
    git(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], listed(whole), ownIndex);
    for (const { path, part } of files) if (part) stage(path, part, ownIndex);
    writeFileSync(join(folder, "message"), message);
    const env = { ...ownIndex, MESSAGE_FILE: join(folder, "message") };
    const command = 'git commit --cleanup=whitespace --file "$MESSAGE_FILE"';
    try {
      const { exitCode, output } = await shell.run(command, { env, signal, timeoutMs: COMMIT_TIMEOUT_MS });
      if (exitCode !== 0) throw new UserError(committing.refused(output.trim()));
      return output;
    } finally {
      // An interrupt may come after the commit, while a hook runs.
      if ((await askGit(root, ["rev-parse", "-q", "--verify", "HEAD"]))?.trim() !== head) {
        git(["reset", "-q", "--pathspec-from-file=-", "--pathspec-file-nul"], listed(files));
        for (const { path, staged } of files) if (staged) stage(path, staged);
      }
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
