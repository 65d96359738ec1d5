// The user's repository, as far as workers write to it: objects, branches of their own, and worktrees under the home.
import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, join, relative, sep } from "node:path";
import { currentStore, storeFolder } from "../../snapshot/places.ts";
import { createSequence } from "../../system/async.ts";
import { findProgram, isAlive, processMark } from "../../system/processes.ts";
import { keyOf, projectOf } from "../../system/project.ts";
import { UserError } from "../../text/phrase.ts";
import { refusals } from "./phrases.ts";

/** No hook of the user's runs, and nothing is left working in the background. */
const SETTINGS = ["core.hooksPath=/dev/null", "core.fsmonitor=false", "rerere.enabled=false", "gc.auto=0"];
/** Inherited, as in a git hook, these would name another repository or index. */
const PLACES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY|NAMESPACE)$/;
const NOBODY = ["-c", "user.name=Planproof", "-c", "user.email=planproof@localhost"];

interface GitOptions {
  input?: string;
  signal?: AbortSignal;
}

/** Gives what git prints, without its last line end. Throws a `UserError` with git's own words. */
export function git(cwd: string, args: readonly string[], { input, signal }: GitOptions = {}): Promise<string> {
  const program = findProgram("git", process.env.PATH);
  if (!program) return Promise.reject(new UserError(refusals.noGit));
  const inherited = Object.entries(process.env).filter(([name]) => !PLACES.test(name));
  const env = { ...Object.fromEntries(inherited), GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0" };
  const all = ["--literal-pathspecs", ...SETTINGS.flatMap((setting) => ["-c", setting]), ...args];
  return new Promise((resolve, reject) => {
    const child = execFile(program, all, { cwd, env, signal, maxBuffer: 2 ** 30 }, (error, out, why) => {
      if (error) reject(new UserError(refusals.gitFailed(args[0] ?? "", why || out || error.message)));
      else resolve(out.replace(/\n$/, ""));
    });
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** For questions that git answers by failing. */
export const orNothing = (answer: Promise<string>): Promise<string | undefined> => answer.catch(() => undefined);

export interface Worktree {
  top: string;
  /** The folder in it that matches the user's. */
  cwd: string;
}

export interface Repository {
  /** The top of the user's work tree. */
  root: string;
  /** The user's folder, from that top. */
  here: string;
  commitOf(name: string): Promise<string | undefined>;
  /** Makes a commit that no branch holds yet, in the user's name if git knows it. */
  commit(tree: string, parent: string | undefined, message: string): Promise<string>;
  /** Git trips over a worktree that is half made, so commands that read them all take turns with those that make one. */
  inTurn(args: readonly string[], options?: GitOptions): Promise<string>;
  /** The worktree of this name, with the commit's files and nothing else. */
  checkOut(name: string, commit: string): Promise<Worktree>;
  remove(name: string): Promise<void>;
  /** Removes this process's worktrees, and those of processes that have died. */
  clean(): Promise<void>;
}

/** Throws a `UserError` outside a repository, and in one without a commit. */
export async function openRepository(home: string, cwd: string, here: string): Promise<Repository> {
  const { root, identity } = projectOf(cwd);
  const commitOf = (name: string): Promise<string | undefined> =>
    orNothing(git(root, ["rev-parse", "--verify", "-q", "--end-of-options", `${name}^{commit}`]));
  await git(root, ["--version"]);
  if (!(await commitOf("HEAD"))) throw new UserError(refusals.noCommit);
  const author = (await orNothing(git(root, ["var", "GIT_COMMITTER_IDENT"]))) ? [] : NOBODY;
  mkdirSync(join(home, "worktrees", keyOf(identity)), { recursive: true, mode: 0o700 });
  const all = realpathSync(join(home, "worktrees", keyOf(identity)));
  const own = processMark();
  const sequence = createSequence();
  const inTurn: Repository["inTurn"] = (args, options) => sequence(() => git(root, args, options));
  const made = new Set<string>();
  // Tools take a package's name from its folder's.
  const topOf = (name: string): string => join(all, own, name, basename(root));
  const erase = (path: string): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 3 });

  /** `git worktree prune` would also forget the user's own, on a disk that is not mounted. */
  async function removeAt(top: string): Promise<void> {
    made.delete(top);
    await Promise.all([erase(join(top, "..")), erase(storeFolder(home, currentStore(home, join(top, here))))]);
    await orNothing(inTurn(["worktree", "remove", "--force", "--force", top]));
  }

  return {
    root,
    here,
    commitOf,
    inTurn,
    commit: (tree, parent, input) =>
      git(root, [...author, "commit-tree", ...(parent ? ["-p", parent] : []), tree], { input }),
    async checkOut(name, commit): Promise<Worktree> {
      const top = topOf(name);
      const isUsed = made.has(top);
      if (!isUsed) await inTurn(["worktree", "add", "-q", "--detach", "--no-checkout", top, commit]);
      made.add(top);
      await git(top, ["checkout", "-q", "--force", "--detach", "--no-recurse-submodules", commit]);
      if (isUsed) await git(top, ["clean", "-qffdx"]);
      mkdirSync(join(top, here), { recursive: true });
      return { top, cwd: join(top, here) };
    },
    remove: (name) => removeAt(topOf(name)),
    async clean(): Promise<void> {
      const isLeft = (mark = ""): boolean => mark === own || !isAlive(mark);
      const listed = (await inTurn(["worktree", "list", "--porcelain"])).split("\n");
      for (const top of listed.flatMap((line) => /^worktree (.+)/.exec(line)?.[1] ?? []))
        if (top.startsWith(all + sep) && isLeft(relative(all, top).split(sep)[0])) await removeAt(top);
      for (const mark of readdirSync(all)) if (isLeft(mark)) await erase(join(all, mark));
    },
  };
}
