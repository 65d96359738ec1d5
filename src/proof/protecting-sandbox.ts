import { openSandbox, type SandboxOptions } from "../access/sandbox.ts";
import type { Sandbox } from "../system/shell.ts";
import { protectedPaths } from "./protected-files.ts";

/** A sandbox in which the files that match the globs of `protect`, as they are at each command, are read-only. */
export const openProtectingSandbox = (
  options: Omit<SandboxOptions, "readOnly">,
  protect: () => readonly string[],
): Promise<Sandbox> => openSandbox({ ...options, readOnly: () => protectedPaths(options.cwd, protect()) });
