import { listOfSkills } from "../assistant/skills.ts";
import { estimateTokens, fitText } from "../loop/history.ts";
import type { Prompt } from "../loop/thread.ts";
import type { FullPlanner } from "../planner/planner.ts";
import { branchOf } from "../system/project.ts";
import type { Phrase } from "../text/phrase.ts";
import type { Tool } from "../tools/tool.ts";
import { topOfTree } from "./file-tree.ts";
import { readGuidance } from "./guidance.ts";
import type { SessionParts } from "./session.ts";
import { circumstances, fileTree, usersMessages } from "./wording.ts";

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
    circumstances(new Date(), branchOf(workspace.paths.root)),
    hasShell && tools.has("list_files") && fileTree(topOfTree(workspace.paths.root)),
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
