import { accessSync, constants } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Where a program that the harness itself runs is installed. Never in the workspace's own packages. */
export function findProgram(name: string, folders: string | undefined): string | undefined {
  return (folders ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !folder.includes("node_modules"))
    .map((folder) => join(folder, name))
    .find(isExecutable);
}

export const findBash = (env: NodeJS.ProcessEnv): string => findProgram("bash", env.PATH) ?? "/bin/bash";
