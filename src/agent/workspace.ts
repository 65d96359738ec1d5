import { createPaths, type Paths } from "../access/paths.ts";
import { createPermissions, type Permissions } from "../access/permissions.ts";
import { statedFormat, type TextFormat } from "../system/encoding.ts";
import { providerKeys } from "../system/secrets.ts";
import { createShell, type Sandbox, type ShellWithBackground } from "../system/shell.ts";
import type { SeenFiles } from "../tools/seen-files.ts";
import type { AgentOptions } from "./options.ts";

/** What an agent works with in its workspace. */
export interface Workspace {
  paths: Paths;
  /** Files as the main agent last saw them. */
  seen: SeenFiles;
  /** What `encoding` says. */
  stated?: TextFormat;
  shell: ShellWithBackground;
  permissions: Permissions;
  /** All who redact share this list, and it grows when another model is chosen. */
  readonly secrets: string[];
  close(): Promise<void>;
}

async function sandboxFor(
  options: AgentOptions,
  cwd: string,
  protect: () => readonly string[],
): Promise<Sandbox | undefined> {
  if (!options.sandbox) return undefined;
  const { openProtectingSandbox } = await import("../access/sandbox.ts");
  const network = options.sandbox !== true && options.sandbox.network;
  return openProtectingSandbox({ cwd, network, env: options.env }, protect);
}

/** `protect` gives the globs of the files that a sandbox makes read-only. */
export async function openWorkspace(options: AgentOptions, protect: () => readonly string[]): Promise<Workspace> {
  const { env = process.env, allow, yes, ask } = options;
  const paths = createPaths(options.cwd ?? process.cwd());
  const secrets = [...providerKeys(env), ...(options.secrets ?? [])];
  const stated = options.encoding === undefined ? undefined : await statedFormat(options.encoding);
  const sandbox = await sandboxFor(options, paths.root, protect);
  return {
    paths,
    seen: new Map(),
    stated,
    secrets,
    shell: createShell({ cwd: paths.root, env, secrets, sandbox }),
    permissions: createPermissions({ allow, yes, ask }),
    close: async () => sandbox?.close(),
  };
}
