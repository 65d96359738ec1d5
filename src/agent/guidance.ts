import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { createPaths } from "../access/paths.ts";
import { isHidden } from "../access/permission-rules.ts";
import type { Thread } from "../loop/thread.ts";
import { redact } from "../system/secrets.ts";
import { readUserFile } from "../system/user-file.ts";
import { phraseOf, type Warn } from "../text/phrase.ts";
import { phrases } from "./phrases.ts";
import { folderGuidance, projectGuidance } from "./wording.ts";

const MAX_BYTES = 256 * 1024;
/** The first of these that a folder has is its guidance. */
const NAMES = ["AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md"];

/** From the root of the git repository down to the workspace, or the workspace alone outside a repository. */
function foldersDownTo(workspace: string): string[] {
  const folders: string[] = [];
  for (let folder = workspace; !folders.includes(folder); folder = dirname(folder)) {
    folders.unshift(folder);
    if (existsSync(join(folder, ".git"))) return folders;
  }
  return [workspace];
}

function guidanceIn(folders: readonly string[], workspace: string, warn: Warn): { name: string; text: string }[] {
  return folders.flatMap((folder) => {
    const path = NAMES.map((name) => join(folder, name)).find((each) => existsSync(each));
    if (!path) return [];
    const name = relative(workspace, path);
    try {
      // In a cloned repository the file may be a link to a secret, so it is resolved as a file tool's path is.
      const { absolute } = createPaths(foldersDownTo(workspace)[0] ?? workspace).resolve(path, "read");
      const text = readUserFile(absolute, { maxBytes: MAX_BYTES }).trim();
      return text ? { name, text } : [];
    } catch (error) {
      warn(phrases.guidanceSkipped(name, phraseOf(error)));
      return [];
    }
  });
}

/** The guidance of the workspace and the folders above it, as sections of the system prompt. */
export const readGuidance = (workspace: string, warn: Warn): string[] =>
  guidanceIn(foldersDownTo(workspace), workspace, warn).map(({ name, text }) => projectGuidance(name, text));

/** The folders below the workspace that lead to a path. What a dependency tells its own developers is not the user's word. */
function foldersOnTheWayTo(path: string): string[] {
  const names = path.split("/").slice(0, -1);
  const end = names.findIndex((name) => name === "node_modules" || isHidden(name));
  return names.slice(0, end < 0 ? undefined : end).map((_, index) => names.slice(0, index + 1).join("/"));
}

export interface FolderGuide {
  /** `path` is from the workspace. */
  touch(path: string): void;
  /** The guidance of the folders touched since the last call, as far as the model does not have it. */
  take(): string[];
}

/** The history says what the model has, so nothing comes twice after a resume, and all comes again after a summary. */
export function createFolderGuide(
  workspace: string,
  { history, language, emit }: Thread,
  secrets: readonly string[],
): FolderGuide {
  const touched = new Set<string>();
  const warned = new Set<string>();
  const warn: Warn = ({ [language]: message }) => {
    if (!warned.has(message)) emit({ type: "warning", message });
    warned.add(message);
  };
  return {
    touch(path): void {
      for (const folder of foldersOnTheWayTo(path)) touched.add(join(workspace, folder));
    },
    take(): string[] {
      const found = guidanceIn([...touched], workspace, warn);
      touched.clear();
      const isNew = (notice: string): boolean =>
        !history.messages.some(({ role, text }) => role === "user" && text.includes(notice));
      return found.map(({ name, text }) => redact(folderGuidance(name, text), secrets)).filter(isNew);
    },
  };
}
