import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { createPaths } from "../access/paths.ts";
import { readUserFile } from "../system/user-file.ts";
import { phraseOf, type Warn } from "../text/phrase.ts";
import { phrases } from "./phrases.ts";
import { projectGuidance } from "./wording.ts";

const MAX_BYTES = 256 * 1024;

/** From the root of the git repository down to the workspace, or the workspace alone outside a repository. */
function foldersOf(workspace: string): string[] {
  const folders: string[] = [];
  for (let folder = workspace; !folders.includes(folder); folder = dirname(folder)) {
    folders.unshift(folder);
    if (existsSync(join(folder, ".git"))) return folders;
  }
  return [workspace];
}

/** The project's `AGENTS.md` files, as sections of the system prompt. */
export function readGuidance(workspace: string, warn: Warn): string[] {
  const folders = foldersOf(workspace);
  const project = createPaths(folders[0] ?? workspace);
  return folders.flatMap((folder) => {
    const path = join(folder, "AGENTS.md");
    if (!existsSync(path)) return [];
    const name = relative(workspace, path);
    try {
      // In a cloned repository the file may be a link to a secret, so it is resolved as a file tool's path is.
      const text = readUserFile(project.resolve(path, "read").absolute, { maxBytes: MAX_BYTES }).trim();
      return text ? projectGuidance(name, text) : [];
    } catch (error) {
      warn(phrases.guidanceSkipped(name, phraseOf(error)));
      return [];
    }
  });
}
