import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import type { Paths } from "../../access/paths.ts";
import { causeOf, isMissing } from "../../system/file-faults.ts";
import { realPath } from "../../system/real-path.ts";
import { readUserFile } from "../../system/user-file.ts";
import { oneLine } from "../../text/clip.ts";
import { phraseOf, UserError, type Warn } from "../../text/phrase.ts";
import { readFrontMatter } from "../front-matter.ts";
import { phrases } from "./phrases.ts";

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
    if (!isMissing(error)) warn(phrases.skipped(folder, causeOf(error)));
    return [];
  }
}

/** Gives nothing for a skill that asks not to be offered to a model. */
async function readSkill(path: string, opensFolder: boolean): Promise<Skill | undefined> {
  const { fields, body } = await readFrontMatter(readUserFile(path, { maxBytes: MAX_BYTES }));
  if (!fields) throw new UserError(phrases.noFrontMatter);
  const { name = basename(dirname(path)), description } = fields;
  if (typeof name !== "string" || !/^[^/\\\p{Cc}]{1,64}$/u.test(name.trim())) throw new UserError(phrases.badName);
  if (typeof description !== "string" || !description.trim()) throw new UserError(phrases.noDescription);
  if (fields["disable-model-invocation"] === "true") return undefined;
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
    throw new UserError(phrases.leadsOutside);
  }
}

/** The workspace's skills, then those in the user's own folders. Of two with one name, the first counts. */
export async function findSkills(paths: Paths, usersFolders: readonly string[], warn: Warn): Promise<Skill[]> {
  const usersFiles = usersFolders.flatMap((folder) => skillFilesIn(folder, warn));
  const usersOwn = new Set(usersFiles.map((path) => realPath(dirname(path))));
  const files = [...skillFoldersIn(paths.root).flatMap((folder) => skillFilesIn(folder, warn)), ...usersFiles];
  const skills = new Map<string, Skill>();
  const seen = new Set<string>();
  for (const path of files) {
    if (skills.size === MAX_SKILLS) {
      warn(phrases.tooMany(MAX_SKILLS));
      break;
    }
    const folder = realPath(dirname(path));
    if (seen.has(folder)) continue;
    seen.add(folder);
    try {
      const skill = await readSkill(path, usersOwn.has(folder) || isAmongSkills(paths, path));
      if (skill && !skills.has(skill.name)) skills.set(skill.name, skill);
    } catch (error) {
      warn(phrases.skipped(path.startsWith(paths.root + sep) ? relative(paths.root, path) : path, phraseOf(error)));
    }
  }
  return [...skills.values()];
}
