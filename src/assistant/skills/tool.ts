import * as z from "zod/mini";
import type { Paths } from "../../access/paths.ts";
import type { AgentEvent } from "../../agent/events.ts";
import { oneLine } from "../../text/clip.ts";
import { defineTool } from "../../tools/arguments.ts";
import type { Tool } from "../../tools/tool.ts";
import type { Skill } from "./find.ts";

/** In characters. The more skills there are, the shorter each description gets. */
const ROOM_FOR_DESCRIPTIONS = 24_000;

/** The part of the system prompt that names the skills. */
export function listOfSkills(skills: readonly Skill[]): string {
  const room = Math.floor(ROOM_FOR_DESCRIPTIONS / skills.length);
  const lines = skills.map(({ name, description }) => `- ${name}: ${oneLine(description, room)}`);
  return ["# Skills", "When one fits the job, call load_skill before you start.", ...lines].join("\n");
}

function open(skills: readonly Skill[], name: string, paths: Paths): Skill | undefined {
  const wanted = name.trim();
  const skill =
    skills.find((each) => each.name === wanted) ??
    skills.find((each) => each.name.toLowerCase() === wanted.toLowerCase());
  if (skill?.opensFolder) paths.allowReading(skill.folder);
  return skill;
}

/** A resumed conversation has read these skills already, and will go straight to their files. */
export function reopenSkills(skills: readonly Skill[], earlier: readonly AgentEvent[], paths: Paths): void {
  for (const event of earlier)
    if (event.type === "tool_finished" && event.name === "load_skill" && !event.isError)
      open(skills, event.subject, paths);
}

export const loadSkillTool = (skills: readonly Skill[], paths: Paths): Tool =>
  defineTool({
    name: "load_skill",
    description: "Get a skill's instructions.",
    effect: "read",
    input: z.object({ name: z.string() }),
    example: { name: skills[0]?.name ?? "" },
    run({ name }): string {
      const skill = open(skills, name, paths);
      if (skill) return `The skill's own files are in ${skill.folder}/ and its paths start there.\n\n${skill.body}`;
      const names = skills.map((each) => each.name).join(", ");
      throw new Error(
        `There is no skill named ${JSON.stringify(oneLine(name, 80))}. Call load_skill with one of: ${names}.`,
      );
    },
  });
