import { listOfSkills } from "../assistant/skills/tool.ts";
import type { Prompt } from "../loop/thread.ts";
import type { FullPlanner } from "../planner/planner.ts";
import type { Phrase } from "../text/phrase.ts";
import type { Tool } from "../tools/tool.ts";
import { readGuidance } from "./guidance.ts";
import type { SessionParts } from "./session.ts";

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

export function promptOf({ options, workbench, equipment }: SessionParts, role: Role): Prompt {
  const { persona, hasShell, planner, tools } = role;
  const servers = equipment.servers.filter((server) => server.tools.some(({ name }) => tools.has(name)));
  const sections = [
    hasShell ? `${persona}\n${workbench.permissions.describe()}` : persona,
    planner.guide,
    options.instructions,
    ...readGuidance(workbench.paths.root, role.warn),
    tools.has("load_skill") && equipment.skills.length > 0 && listOfSkills(equipment.skills),
    ...servers.map((server) => server.instructions),
    role.aboutUser,
  ];
  const offered = [...tools.values(), ...planner.tools];
  return {
    system: sections.filter(Boolean).join("\n\n"),
    tools: offered.map(({ name, description, parameters }) => ({ name, description, parameters })),
  };
}
