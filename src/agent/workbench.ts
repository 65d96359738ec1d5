import { isPlanToolName } from "../planner/plan-tools.ts";
import { UserError } from "../text/phrase.ts";
import { askUserTool } from "../tools/ask-user.ts";
import { bashTool } from "../tools/bash.ts";
import { fileTools } from "../tools/file-tools.ts";
import type { Tool } from "../tools/tool.ts";
import { createPaths, type Paths } from "../workspace/paths.ts";
import { createPermissions, type Permissions } from "../workspace/permissions.ts";
import type { Sandbox } from "../workspace/sandbox.ts";
import { providerKeys } from "../workspace/secrets.ts";
import { createShell, type Shell } from "../workspace/shell.ts";
import type { AgentOptions } from "./options.ts";
import { phrases } from "./phrases.ts";

/** What an agent works with in its workspace. */
export interface Workbench {
  paths: Paths;
  shell: Shell;
  permissions: Permissions;
  secrets: readonly string[];
  close(): Promise<void>;
}

async function sandboxFor(
  options: AgentOptions,
  cwd: string,
  protect: () => readonly string[],
): Promise<Sandbox | undefined> {
  if (!options.sandbox) return undefined;
  const [{ openSandbox }, { protectedPaths }] = await Promise.all([
    import("../workspace/sandbox.ts"),
    import("../proof/watch.ts"),
  ]);
  const network = options.sandbox !== true && options.sandbox.network;
  return openSandbox({ cwd, network, env: options.env, readOnly: () => protectedPaths(cwd, protect()) });
}

/** `protect` gives the globs of the files that a sandbox makes read-only. */
export async function openWorkbench(options: AgentOptions, protect: () => readonly string[]): Promise<Workbench> {
  const { env = process.env, allow, yes, ask } = options;
  const paths = createPaths(options.cwd ?? process.cwd());
  const secrets = [...providerKeys(env), ...(options.secrets ?? [])];
  const sandbox = await sandboxFor(options, paths.root, protect);
  return {
    paths,
    secrets,
    shell: createShell({ cwd: paths.root, env, secrets, sandbox }),
    permissions: createPermissions({ allow, yes, ask }),
    close: async () => sandbox?.close(),
  };
}

export function toolsOf(
  workbench: Workbench,
  own: readonly Tool[],
  onQuestion: (question: string) => void,
): Map<string, Tool> {
  const taken = own.find(
    ({ name }, index) => isPlanToolName(name) || own.findIndex((tool) => tool.name === name) !== index,
  );
  if (taken) throw new UserError(phrases.takenToolName(taken.name));
  const all = [...fileTools(workbench.paths), bashTool(workbench.shell), askUserTool(onQuestion), ...own];
  return new Map(all.map((tool) => [tool.name, tool]));
}
