import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { causeOf } from "../system/file-faults.ts";
import { isInside, realPath } from "../system/real-path.ts";
import { oneLine } from "../text/clip.ts";

export interface ResolvedPath {
  /** The real target, with no symbolic link left in it. */
  absolute: string;
  /** The same from the root, with `/`. The root itself is `.`. */
  relative: string;
}

export interface Paths {
  /** The real path of the workspace. */
  readonly root: string;
  /** Throws a message for the model where the path leaves the workspace or is closed. It need not exist. */
  resolve(path: string, access: "read" | "write"): ResolvedPath;
  /** Makes a folder outside the workspace, or a hidden one, readable without asking. Secrets in it stay closed. */
  allowReading(folder: string): void;
  /** Whether `allowReading` covers this real path. */
  isReadingAllowed(absolute: string): boolean;
}

const isSecretName = (name: string): boolean =>
  /^\.env/i.test(name) && !/[._-](example|sample|template|tmpl|dist)$/i.test(name);

// Windows drives under WSL ignore dots and spaces at the end of a name.
const isGitName = (name: string): boolean => /^\.git[. ]*$/i.test(name);

/** Whether a file or folder of this name is closed to the file tools. */
export const isClosedName = (name: string): boolean => isSecretName(name) || isGitName(name);

function refuseClosed(path: string, route: string): void {
  const names = route.split(sep);
  if (names.some(isGitName)) throw new Error(`${path} is closed to file tools, like all of .git. Use git commands.`);
  if (names.some(isSecretName))
    throw new Error(
      `${path} is closed to file tools: .env files hold secrets. Use .env.example, or ask the user to make the change.`,
    );
}

function follow(path: string, typed: string): string {
  if (path.includes("\0")) throw new Error("a path cannot hold a NUL character. Give one such as src/main.py.");
  try {
    return realPath(typed);
  } catch (error) {
    throw new Error(`${oneLine(path, 200)} cannot be used: ${causeOf(error).en}. Find a path with list_files.`);
  }
}

/** Models invent a home folder for the project. This is the longest end of such a path that exists in the workspace. */
function lookalike(root: string, absolute: string): string | undefined {
  const names = absolute.split(sep).filter(Boolean);
  const ends = isInside(root, absolute) ? [] : names.map((_, start) => names.slice(start).join("/"));
  return ends.find((end) => !end.split("/").some(isClosedName) && existsSync(resolve(root, end)));
}

export function createPaths(workspace: string): Paths {
  const root = realPath(resolve(workspace));
  const readable = new Set<string>();
  const isReadingAllowed = (absolute: string): boolean => [...readable].some((folder) => isInside(folder, absolute));
  return {
    root,
    isReadingAllowed,
    allowReading(folder): void {
      readable.add(realPath(resolve(root, folder)));
    },
    resolve(path, access): ResolvedPath {
      // Or a write would make the folder again, empty but for that file.
      if (!existsSync(root))
        throw new Error(`the workspace ${root} has been moved or removed. Stop, and tell the user.`);
      const typed = /^~(\/|$)/.test(path) ? resolve(homedir(), `.${path.slice(1)}`) : resolve(root, path);
      const absolute = follow(path, typed);
      if (!isInside(root, absolute) && !(access === "read" && isReadingAllowed(absolute))) {
        const how = isInside(root, typed) ? "leads through a symbolic link to a place" : "is";
        const meant = isAbsolute(path) ? lookalike(root, typed) : undefined;
        const wayOn = meant
          ? `If you meant ${meant}, call the tool again with that path.`
          : "Give a path relative to it, such as src/main.py.";
        throw new Error(`${path} ${how} outside the workspace, so nothing was done. ${wayOn}`);
      }
      const route = relative(root, absolute);
      refuseClosed(path, route);
      refuseClosed(path, relative(root, typed));
      return { absolute, relative: route.split(sep).join("/") || "." };
    },
  };
}
