// Suites call git. The copy gets a repository of its own, which reads the user's objects and can change nothing of theirs.
import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { statsOf } from "../../system/file-state.ts";
import { realPathOrSame } from "../../system/real-path.ts";

const SHARED = /^(?:refs|packed-refs|reftable|shallow|info)$/;
const OF_WORK_TREE = /^(?:HEAD|index|sharedindex\..*)$/;
/** These would lead git back to the user's folder, or run the user's programs. */
const LEADS_OUT = /^\s*(?:worktree|bare|hookspath|fsmonitor)\s*=.*$/gim;

const textOf = (path: string): string | undefined =>
  statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, "utf8") : undefined;

/** Where the user's objects are, and the path in the work tree under which the copy's repository looks for them. */
export interface Borrowed {
  objects: string;
  at: string;
}

/** With `links` false, the objects are left for the caller to mount. Undefined where `.git` is no repository. */
export function copyRepository(from: string, to: string, links: boolean): Borrowed | undefined {
  const pointer = textOf(join(from, ".git"))?.replace("gitdir:", "").trim();
  const own = realPathOrSame(resolve(from, pointer ?? ".git"));
  const shared = resolve(own, textOf(join(own, "commondir"))?.trim() ?? ".");
  if (!statsOf(join(own, "HEAD")) || !statsOf(join(shared, "objects")) || !statsOf(to)?.isDirectory()) return undefined;
  const git = join(to, ".git");
  mkdirSync(join(git, "objects/info"), { recursive: true });
  const copyFrom = (folder: string, wanted: RegExp): void => {
    for (const name of readdirSync(folder).filter((name) => wanted.test(name)))
      cpSync(join(folder, name), join(git, name), { recursive: true, dereference: true, preserveTimestamps: true });
  };
  copyFrom(shared, SHARED);
  copyFrom(own, OF_WORK_TREE);
  writeFileSync(join(git, "config"), (textOf(join(shared, "config")) ?? "").replace(LEADS_OUT, ""));
  writeFileSync(join(git, "objects/info/alternates"), "../borrowed\n");
  const objects = realPathOrSame(join(shared, "objects"));
  if (links) symlinkSync(objects, join(git, "borrowed"));
  else mkdirSync(join(git, "borrowed"));
  return { objects, at: join(from, ".git/borrowed") };
}
