import { join } from "node:path";
import { keyOf, projectOf } from "./project.ts";

/**
 * The folder for `acquireLock` that lets one agent write in `cwd` at a time. The subfolders of a git work tree share
 * it, since an agent at the top writes in them too. Each linked work tree has its own.
 */
export const writerLockOf = (home: string, cwd: string): string => join(home, "writers", keyOf(projectOf(cwd).root));
