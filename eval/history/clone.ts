// The clone whose commits are judged. They are checked out in place, since its dependencies may name its folder.
import { spawnSync } from "node:child_process";
import { realpathSync, statSync } from "node:fs";

export interface Clone {
  folder: string;
  /** The branch, or else the commit, that the clone was on. */
  home: string;
  git(...args: string[]): string;
  /**
   * Puts the files of `commit` in place. Returns why not, if that would touch or expose what the clone ignores. `base`
   * is what it will be compared with, by default its parent.
   */
  checkOut(commit: string, base?: string): string | undefined;
  putBack(): void;
}

export const fieldsOf = (output: string): string[] => output.split("\0").filter(Boolean);

/** Throws unless `path` is the top of a clone that has nothing to lose. */
export function openClone(path: string): Clone {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${path} is not a folder.`);
  const folder = realpathSync(path);
  function git(...args: string[]): string {
    const settings = ["--literal-pathspecs", "-c", "core.hooksPath=/dev/null", "-c", "submodule.recurse=false"];
    // In a process group of its own, so that Ctrl-C cannot stop it half-way through the files.
    const options = { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28, detached: true } as const;
    const { status, stdout, stderr, error } = spawnSync("git", [...settings, ...args], options);
    if (status !== 0) throw new Error(`git ${args[0]} failed in ${folder}: ${error?.message ?? stderr.trim()}`);
    return stdout;
  }
  const changes = (): string => git("status", "--porcelain", "--untracked-files=normal");
  if (git("rev-parse", "--show-prefix").trim()) throw new Error(`${folder} is not the top folder of its repository.`);
  const isHidden = fieldsOf(git("ls-files", "-zv")).some((entry) => !entry.startsWith("H"));
  if (changes() || isHidden)
    throw new Error(`${folder} has uncommitted changes, or files that git does not watch. Use a fresh clone.`);

  const branch = git("branch", "--show-current").trim();
  const home = branch || git("rev-parse", "HEAD").trim();
  // Another commit may track these, or lack the rule that ignores them.
  const ignored = fieldsOf(git("status", "--porcelain", "-z", "--untracked-files=normal", "--ignored=matching")).map(
    (entry) => entry.slice(3).replace(/\/$/, ""),
  );
  const spared = ignored.map((name) => `--exclude=/${name.replace(/[\\*?[ ]/g, "\\$&")}`);
  const overlaps = (a: string, b: string): boolean => `${a}/`.startsWith(`${b}/`) || `${b}/`.startsWith(`${a}/`);
  function moveTo(...target: string[]): void {
    git("clean", "-fdq", ...spared);
    git("switch", "-q", "--discard-changes", ...target);
  }

  return {
    folder,
    home,
    git,
    checkOut(commit, base = `${commit}^`): string | undefined {
      const tracked = [commit, base].flatMap((it) => fieldsOf(git("ls-tree", "-r", "-z", "--name-only", it)));
      const clash = ignored.find((name) => tracked.some((each) => overlaps(name, each)));
      if (clash) return `it tracks ${clash}, which the clone ignores`;
      moveTo("--detach", commit);
      git("clean", "-fdq", ...spared);
      const exposed = changes().split("\n", 1).join().slice(3);
      return exposed ? `it does not ignore ${exposed}` : undefined;
    },
    putBack: () => moveTo(...(branch ? [] : ["--detach"]), home),
  };
}
