// Any change as a job: the working tree, with a commit of the repository as its start.
import { findSuite } from "../checks/suite.ts";
import { askGit, fieldsOf } from "../snapshot/git.ts";
import { textOf } from "../snapshot/patch.ts";
import { EMPTY, type FileEntry, isKept, type Snapshot } from "../snapshot/store.ts";
import { UserError } from "../text/phrase.ts";
import type { JobFiles } from "./job-files.ts";
import { bases } from "./phrases.ts";

/** `name` is as the user gave it, and `commit` is its merge base with HEAD. */
export interface Base {
  name: string;
  commit: string;
}

const line = async (cwd: string, ...args: string[]): Promise<string | undefined> => (await askGit(cwd, args))?.trim();
const commitOf = (cwd: string, name: string): Promise<string | undefined> =>
  line(cwd, "rev-parse", "--verify", "-q", "--end-of-options", `${name}^{commit}`);

/** What differs from the commit as git sees it, so that converted line ends and filters are no change. */
async function changedSince(cwd: string, commit: string): Promise<string[]> {
  const [tracked, untracked] = await Promise.all([
    askGit(cwd, [
      "diff",
      "--no-ext-diff",
      "--no-renames",
      "--ignore-submodules",
      "--relative",
      "--name-only",
      "-z",
      commit,
      "--",
    ]),
    askGit(cwd, ["ls-files", "-zo", "--exclude-standard"]),
  ]);
  if (tracked === undefined) throw new UserError(bases.unreadable(commit));
  return [...fieldsOf(tracked), ...fieldsOf(untracked)];
}

async function defaultBase(cwd: string): Promise<string> {
  if ((await changedSince(cwd, "HEAD")).length > 0) return "HEAD";
  const remote = await line(cwd, "symbolic-ref", "-q", "--short", "refs/remotes/origin/HEAD");
  const configured = await line(cwd, "config", "init.defaultBranch");
  for (const name of [remote, "origin/main", "origin/master", "main", "master", configured, "trunk"])
    if (name && (await commitOf(cwd, name))) return name;
  throw new UserError(bases.noDefault);
}

/** Without a name it is HEAD if there are uncommitted changes, and otherwise the default branch. Throws a `UserError`. */
export async function findBase(cwd: string, given: string | undefined): Promise<Base> {
  if (!(await commitOf(cwd, "HEAD"))) throw new UserError(bases.noRepository);
  const name = given ?? (await defaultBase(cwd));
  const named = await commitOf(cwd, name);
  const commit = named && (await line(cwd, "merge-base", named, "HEAD"));
  if (commit) return { name, commit };
  const isShallow = (await line(cwd, "rev-parse", "--is-shallow-repository")) === "true";
  throw new UserError(named ? bases.unrelated(name, isShallow) : bases.unknown(name, isShallow));
}

/** A file of the workspace as the base has it. */
export const readAtBase = (cwd: string, { commit }: Base, path: string): Promise<string | undefined> =>
  askGit(cwd, ["cat-file", "blob", `${commit}:./${path}`]);

/** Makes the base the start of the job, and all that has changed since, or `only` these files, its work. */
export async function startFrom(files: JobFiles, { commit }: Pick<Base, "commit">, only?: string[]): Promise<void> {
  const { root, store } = files;
  const tree: Snapshot = (await line(root, "rev-parse", "--verify", "-q", `${commit}:./`)) ?? EMPTY;
  const paths = (only ?? (await changedSince(root, commit))).filter((path) => !path.endsWith("/"));
  const old = paths.map((path): [string, FileEntry | undefined] => [path, store.entryAt(tree, path)]);
  store.secure(old.map(([, entry]) => entry));
  const { now } = files.state;
  const start = store.edit(
    now,
    old.filter(([, entry]) => !entry || isKept(entry)),
  );
  files.state = { ...files.state, start, accepted: start, own: now };
}

/** Found in the files that the job starts from, so that a change cannot choose its own suite. */
export const suiteAtStart = ({ store, state, root }: JobFiles): string | undefined =>
  findSuite((path) => {
    const entry = store.entryAt(state.start, path);
    return entry && textOf(store, entry);
  }, root);
