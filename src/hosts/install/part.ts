import type { Host } from "../hooks/host.ts";

/** What an installation starts, and how long the host must wait for it. */
export interface Launch {
  server: { command: string; args: string[] };
  /** A shell command. */
  hook: string;
  timeoutSeconds: number;
}

/**
 * Planproof's share of one of a host's files. Methods throw a `UserError` for text that they cannot merge into. A file
 * that does not exist is `""`.
 */
export interface Part {
  path: string;
  /** Earlier versions installed here. Installing takes that out, as uninstalling does. */
  isFormer?: boolean;
  /** The arguments of the server that is installed here, if one is. */
  serverArgs?(text: string): string[] | undefined;
  /** Before a first installation: names for what is here already, and what `remove` would otherwise take for its own. */
  usersOwn(text: string): string[];
  add(text: string, launch: Launch): string;
  remove(text: string, usersOwn: readonly string[]): string;
}

export interface Target {
  host: Host;
  /** The project's folder, or undefined for the user's own settings. */
  project: string | undefined;
  userFolder: string;
  env: NodeJS.ProcessEnv;
}

/** The arguments of a server's entry, if an installation wrote it. */
export function installedArgs(args: unknown): string[] | undefined {
  const words = Array.isArray(args) ? args.filter((word) => typeof word === "string") : [];
  const at = words.indexOf("mcp");
  return at >= 0 && words[at + 1] === "--host" ? words.slice(at + 1) : undefined;
}
