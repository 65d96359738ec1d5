import { createHash } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { realPath } from "./real-path.ts";

/** Where a folder belongs. Outside a git repository, both paths are the folder itself. */
export interface Project {
  /** The top of the work tree that holds the folder. */
  root: string;
  /** The same for every work tree of one repository, and different for each clone. */
  identity: string;
}

/** What follows the prefix in one of git's one-line files. */
function valueIn(file: string, prefix: string): string | undefined {
  try {
    const line = statSync(file).isFile() ? readFileSync(file, "utf8").trim() : undefined;
    return line?.startsWith(prefix) ? line.slice(prefix.length).trim() : undefined;
  } catch {
    return undefined;
  }
}

function pointerIn(file: string, prefix = ""): string | undefined {
  const path = valueIn(file, prefix);
  return path === undefined ? undefined : resolve(dirname(file), path);
}

/** In a linked work tree or a submodule, `.git` is a file that says where the folder is. */
const gitFolderAt = (folder: string): string => pointerIn(join(folder, ".git"), "gitdir:") ?? join(folder, ".git");

function repositoryAt(folder: string): string | undefined {
  const own = gitFolderAt(folder);
  return existsSync(join(own, "HEAD")) ? realPath(pointerIn(join(own, "commondir")) ?? own) : undefined;
}

/** Reads git's own files, so git need not be installed. */
export function projectOf(cwd: string): Project {
  const start = realPath(resolve(cwd));
  for (let root = start; ; root = dirname(root)) {
    const repository = repositoryAt(root);
    // Without the last part, a folder is still the same project after `git init`.
    if (repository) return { root, identity: repository.replace(/\/\.git$/, "") };
    if (dirname(root) === root) return { root: start, identity: start };
  }
}

/** Undefined outside a repository, on a detached head, and where a reftable leaves only `.invalid` in the file. */
export function branchOf(cwd: string): string | undefined {
  const branch = valueIn(join(gitFolderAt(projectOf(cwd).root), "HEAD"), "ref: refs/heads/");
  return branch === ".invalid" ? undefined : branch;
}

/** A file name that stands for a path. */
export const keyOf = (path: string): string => createHash("sha256").update(path).digest("hex").slice(0, 24);
