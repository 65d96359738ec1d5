import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import * as z from "zod/mini";
import type { Paths } from "../access/paths.ts";
import type { AgentEvent } from "../agent/events.ts";
import { causeOf, isMissing } from "../system/file-faults.ts";
import { realPath } from "../system/real-path.ts";
import { readUserFile } from "../system/user-file.ts";
import { oneLine } from "../text/clip.ts";
import { phraseOf, UserError, type Warn } from "../text/phrase.ts";
import { defineTool } from "../tools/arguments.ts";
import type { Tool } from "../tools/tool.ts";
import { readFrontMatter } from "./front-matter.ts";
import { skillPhrases } from "./phrases.ts";
import { skillText } from "./wording.ts";

const MAX_BYTES = 256 * 1024;
const MAX_SKILLS = 300;
const MAX_DESCRIPTION = 1024;

export interface Skill {
  name: string;
  description: string;
  /** Its `SKILL.md`. */
  path: string;
  body: string;
  /** The real path of the folder that holds it. */
  folder: string;
  /** Whether loading it makes that folder readable. */
  opensFolder: boolean;
}

export const skillFoldersIn = (folder: string): string[] =>
  [".agents", ".claude"].map((owner) => join(folder, owner, "skills"));

function skillFilesIn(folder: string, warn: Warn): string[] {
  try {
    return readdirSync(folder)
      .sort()
      .flatMap((name) => ["SKILL.md", "skill.md"].map((file) => join(folder, name, file)).find(existsSync) ?? []);
  } catch (error) {
    if (!isMissing(error)) warn(skillPhrases.skipped(folder, causeOf(error)));
    return [];
  }
}

type Caller = "model" | "person";

/** Gives nothing for a skill that asks not to be offered to this caller. */
async function readSkill(path: string, opensFolder: boolean, caller: Caller): Promise<Skill | undefined> {
  const { fields, body } = await readFrontMatter(readUserFile(path, { maxBytes: MAX_BYTES }));
  if (!fields) throw new UserError(skillPhrases.noFrontMatter);
  const { name = basename(dirname(path)), description } = fields;
  if (typeof name !== "string" || !/^[^/\\\p{Cc}]{1,64}$/u.test(name.trim())) throw new UserError(skillPhrases.badName);
  if (typeof description !== "string" || !description.trim()) throw new UserError(skillPhrases.noDescription);
  if (caller === "model" ? fields["disable-model-invocation"] === "true" : fields["user-invocable"] === "false")
    return undefined;
  const folder = realPath(dirname(path));
  return { name: name.trim(), description: oneLine(description, MAX_DESCRIPTION), path, body, folder, opensFolder };
}

/**
 * A cloned repository chooses where its links lead. So its skill must lie inside the workspace, and opens its folder
 * only if that is truly among the skills: a link to the root or to `.ssh` would otherwise open those.
 */
function isAmongSkills(paths: Paths, path: string): boolean {
  try {
    paths.resolve(path, "read");
    const { absolute } = paths.resolve(dirname(path), "read");
    return skillFoldersIn(paths.root).some((folder) => absolute.startsWith(folder + sep));
  } catch {
    throw new UserError(skillPhrases.leadsOutside);
  }
}

/** The workspace's skills, then those in the user's own folders. Of two with one name, the first counts. */
export async function findSkills(
  paths: Paths,
  usersFolders: readonly string[],
  warn: Warn,
  caller: Caller = "model",
): Promise<Skill[]> {
  const usersFiles = usersFolders.flatMap((folder) => skillFilesIn(folder, warn));
  const usersOwn = new Set(usersFiles.map((path) => realPath(dirname(path))));
  const files = [...skillFoldersIn(paths.root).flatMap((folder) => skillFilesIn(folder, warn)), ...usersFiles];
  const skills = new Map<string, Skill>();
  const seen = new Set<string>();
  for (const path of files) {
    if (skills.size === MAX_SKILLS) {
      warn(skillPhrases.tooMany(MAX_SKILLS));
      break;
    }
    const folder = realPath(dirname(path));
    if (seen.has(folder)) continue;
    seen.add(folder);
    try {
      const skill = await readSkill(path, usersOwn.has(folder) || isAmongSkills(paths, path), caller);
      if (skill && !skills.has(skill.name)) skills.set(skill.name, skill);
    } catch (error) {
      warn(
        skillPhrases.skipped(path.startsWith(paths.root + sep) ? relative(paths.root, path) : path, phraseOf(error)),
      );
    }
  }
  return [...skills.values()];
}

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
      if (skill) return skillText(skill.folder, skill.body);
      const names = skills.map((each) => each.name).join(", ");
      throw new Error(
        `There is no skill named ${JSON.stringify(oneLine(name, 80))}. Call load_skill with one of: ${names}.`,
      );
    },
  });
