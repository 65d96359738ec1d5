import { existsSync, mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Host } from "./host.ts";

/** The folder that the settings would name. A hook has no time to load them. */
export async function homeOf(env: NodeJS.ProcessEnv): Promise<string> {
  const home = env.PLANPROOF_HOME || "~/.planproof";
  if (!/^~(\/|$)/.test(home)) return resolve(home);
  return resolve(env.HOME || (await import("node:os")).homedir(), home.slice(2));
}

/** It ends in the host's own id, so that `planproof report` finds a conversation by that. */
export const conversationId = (host: Host, session: string): string =>
  `${host}-${session.replace(/[^a-zA-Z0-9-]/g, (character) => `_${character.charCodeAt(0).toString(16)}_`)}`;

export const sessionOf = (host: string, id: string): string =>
  id
    .slice(host.length + 1)
    .replace(/_([\da-f]+)_/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));

export const statePath = (home: string, id: string): string => join(home, "hosts", "conversations", `${id}.json`);

const markPath = (home: string, id: string): string => join(home, "hosts", "by-project", id);

/** A host runs the user's hooks and the project's side by side. Where both are installed, the project's rule. */
export function markAsProjects(home: string, id: string): void {
  mkdirSync(dirname(markPath(home, id)), { recursive: true, mode: 0o700 });
  writeFileSync(markPath(home, id), "");
}

export const isProjects = (home: string, id: string): boolean => existsSync(markPath(home, id));

/** Codex may be started anywhere below the folder that holds its project settings. */
function codexProject(folder: string, userFolder: string | undefined): string | undefined {
  if (folder !== userFolder && existsSync(join(folder, ".codex", "hooks.json"))) return folder;
  return existsSync(join(folder, ".git")) || dirname(folder) === folder
    ? undefined
    : codexProject(dirname(folder), userFolder);
}

/** The workspace of a conversation that begins now. It leaves that only for another work tree. */
export function workspaceOf(host: Host, cwd: string, env: NodeJS.ProcessEnv): string {
  const project = host === "codex" ? codexProject(cwd, env.HOME) : env.CLAUDE_PROJECT_DIR;
  const folder = project || cwd;
  // A model that deletes the folder it stands in has not thereby left its conversation's gates.
  return existsSync(folder) ? realpathSync.native(folder) : resolve(folder);
}
