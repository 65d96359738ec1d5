import { resolve } from "node:path";
import { matchesWildcard } from "../access/permission-rules.ts";
import { isPlanToolName } from "../planner/plan-tools.ts";
import { readUserFile } from "../system/user-file.ts";
import { phraseOf, UserError } from "../text/phrase.ts";
import { readFrontMatter } from "./front-matter.ts";
import { profilePhrases } from "./phrases.ts";
import { ASSISTANT, CODER } from "./wording.ts";

const MAX_BYTES = 256 * 1024;

/** What a journal keeps of a profile. The persona is in its prompt. */
export interface StoredProfile {
  /** `coder`, `assistant` or the file's path. */
  name: string;
  /** Names of tools, in which `*` stands for any text. */
  tools: string[];
}

export interface Profile extends StoredProfile {
  persona: string;
}

const FILES = ["read_file", "list_files", "search", "write_file", "edit_file"];
const COMMON = [...FILES, "web_fetch", "delegate", "load_skill", "save_user_profile", "recall_memory", "mcp__*"];
const coder: Profile = { name: "coder", persona: CODER, tools: [...COMMON, "bash", "process"] };
const assistant: Profile = {
  name: "assistant",
  persona: ASSISTANT,
  tools: [...COMMON, "get_current_time", "calculate"],
};
const BUILT_IN = [coder, assistant];

export const offers = (profile: StoredProfile, tool: string): boolean =>
  profile.tools.some((pattern) => matchesWildcard(pattern, tool));

/** A file that lists no tools gets the assistant's: a shell is had only by asking for one. */
function toolsIn(listed: unknown, ownTools: readonly string[]): string[] {
  if (listed === undefined) return assistant.tools;
  const names: unknown = typeof listed === "string" ? listed.split(/[\s,，、]+/).filter(Boolean) : listed;
  if (!Array.isArray(names) || !names.every((name) => typeof name === "string"))
    throw new UserError(profilePhrases.badTools);
  const known = [...new Set([...BUILT_IN.flatMap((profile) => profile.tools), "ask_user", ...ownTools])];
  const isKnown = (name: string): boolean =>
    name.startsWith("mcp__") || isPlanToolName(name) || known.some((tool) => matchesWildcard(name, tool));
  const unknown = names.find((name) => !isKnown(name));
  if (unknown !== undefined) throw new UserError(profilePhrases.unknownTool(unknown, known));
  return names;
}

async function readProfile(path: string, ownTools: readonly string[]): Promise<Profile> {
  try {
    const { fields, body } = await readFrontMatter(readUserFile(path, { maxBytes: MAX_BYTES }));
    if (!body) throw new UserError(profilePhrases.noPersona);
    return { name: path, persona: body, tools: toolsIn(fields?.tools, ownTools) };
  } catch (error) {
    throw new UserError(profilePhrases.unusable(path, phraseOf(error)), { cause: error });
  }
}

export const profileName = (given: string, cwd: string): string =>
  BUILT_IN.some(({ name }) => name === given) ? given : resolve(cwd, given);

/** Rejects with a `UserError` for a file that cannot be used. */
export async function loadProfile(name: string, ownTools: readonly string[]): Promise<Profile> {
  return BUILT_IN.find((profile) => profile.name === name) ?? readProfile(name, ownTools);
}
