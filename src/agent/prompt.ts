import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { createPaths } from "../access/paths.ts";
import { listOfSkills } from "../assistant/skills.ts";
import { estimateTokens, fitText } from "../loop/history.ts";
import type { Prompt } from "../loop/thread.ts";
import type { FullPlanner } from "../planner/planner.ts";
import { readUserFile } from "../system/user-file.ts";
import { type Phrase, phraseOf, type Warn } from "../text/phrase.ts";
import type { Tool } from "../tools/tool.ts";
import { phrases } from "./phrases.ts";
import type { SessionParts } from "./session.ts";
import { projectGuidance, usersMessages } from "./wording.ts";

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

/** What differs between an agent and its sub-agents. */
interface Role {
  persona: string;
  hasShell: boolean;
  planner: FullPlanner;
  tools: ReadonlyMap<string, Tool>;
  /** It comes last, because it changes most often and a provider's cache holds only up to the first change. */
  aboutUser?: string;
  warn(warning: Phrase): void;
}

export function promptOf({ options, workspace, capabilities }: SessionParts, role: Role): Prompt {
  const { persona, hasShell, planner, tools } = role;
  const servers = capabilities.servers.filter((server) => server.tools.some(({ name }) => tools.has(name)));
  const sections = [
    hasShell ? `${persona}\n${workspace.permissions.describe()}` : persona,
    planner.guide,
    options.instructions,
    ...readGuidance(workspace.paths.root, role.warn),
    tools.has("load_skill") && capabilities.skills.length > 0 && listOfSkills(capabilities.skills),
    ...servers.map((server) => server.instructions),
    role.aboutUser,
  ];
  const offered = [...tools.values(), ...planner.tools];
  return {
    system: sections.filter(Boolean).join("\n\n"),
    tools: offered.map(({ name, description, parameters }) => ({ name, description, parameters })),
  };
}

/** The first message sets the job, and the latest ones steer it. The summary has those between. */
const LATEST_MESSAGES = 8;

/**
 * What the harness itself puts back after a summary: the user's messages in this job, then the planner's brief.
 * The plan is never cut. Short messages stay whole, and the long ones share what room is left.
 */
export function recapOf(requests: readonly string[], brief: string, maxTokens: number): string {
  const kept = requests.filter((_, index) => index === 0 || index >= requests.length - LATEST_MESSAGES);
  const sizes = kept.map(estimateTokens).sort((a, b) => a - b);
  let room = Math.max(maxTokens - estimateTokens(brief), maxTokens / 2);
  let share = room;
  for (const [index, size] of sizes.entries()) {
    share = room / (sizes.length - index);
    if (size > share) break;
    room -= size;
  }
  return `${usersMessages(kept.map((text) => fitText(text, share)))}\n${brief}`.trim();
}
