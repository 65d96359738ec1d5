import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { statsOf } from "../system/file-state.ts";

const isFolder = (path: string): boolean => statsOf(path)?.isDirectory() === true;

/** The git folders under `modules` or `worktrees`. A submodule's name may hold slashes. */
function gitFoldersUnder(folder: string): string[] {
  if (!isFolder(folder)) return [];
  return readdirSync(folder).flatMap((name) => {
    const inner = join(folder, name);
    return existsSync(join(inner, "HEAD")) ? [inner] : gitFoldersUnder(inner);
  });
}

function controlsIn(git: string): string[] {
  const own = existsSync(join(git, "config")) ? ["config", "hooks"] : ["commondir"];
  const inner = ["modules", "worktrees"].flatMap((kind) => gitFoldersUnder(join(git, kind)));
  return [...[...own, "config.worktree"].map((name) => join(git, name)), ...inner.flatMap(controlsIn)];
}

function submodulesOf(tree: string): string[] {
  const list = join(tree, ".gitmodules");
  const text = statsOf(list)?.isFile() ? readFileSync(list, "utf8") : "";
  return [...text.matchAll(/^[ \t]*path[ \t]*=[ \t]*"?([^"\r\n]*)/gim)]
    .map(([, path = ""]) => join(tree, path.trim()))
    .filter((folder) => folder.startsWith(join(tree, "/")) && folder !== join(tree, "/") && isFolder(folder));
}

/**
 * The settings and hooks of a working tree and its submodules, and the files that point at them. Git runs what these
 * name, and would do so later, outside the sandbox. Some of the paths may not exist.
 */
export function gitControls(tree: string): string[] {
  const git = join(tree, ".git");
  return [...(existsSync(join(git, "config")) ? controlsIn(git) : [git]), ...submodulesOf(tree).flatMap(gitControls)];
}
