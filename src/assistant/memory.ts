import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { phrases as agentPhrases } from "../agent/phrases.ts";
import { type JournalFile, listJournals } from "../journal/find.ts";
import { belongingsOf } from "../journal/places.ts";
import { readHeader } from "../journal/read.ts";
import { writeAtomically } from "../system/atomic-write.ts";
import { redact } from "../system/secrets.ts";
import { readUserFileIfAny } from "../system/user-file.ts";
import { head } from "../text/clip.ts";
import { phraseOf, type Warn } from "../text/phrase.ts";
import { memoryPhrases } from "./phrases.ts";
import { aboutTheUser, REST_LEFT_OUT } from "./wording.ts";

/** The profile is in every request. */
export const MAX_PROFILE_CHARACTERS = 16_000;
const MAX_PROFILE_BYTES = 2 ** 20;

/** What one conversation may remember. */
export interface Memory {
  home: string;
  /** Its own id: it has that conversation before it already. */
  conversation: string;
  /** Where set, only conversations that were held in this workspace are recalled. */
  workspace?: string;
  secrets: readonly string[];
}

export const profilePath = ({ home }: Memory): string => join(home, "USER.md");

/** Throws a `UserError` for a file that cannot be read. */
export const readProfile = (path: string): string =>
  (readUserFileIfAny(path, { maxBytes: MAX_PROFILE_BYTES }) ?? "").trim();

/** For those who go on without a profile that cannot be read, since the start of the conversation has warned of it. */
export function profileIfReadable(memory: Memory): string {
  try {
    return readProfile(profilePath(memory));
  } catch {
    return "";
  }
}

/** The profile as a section of the system prompt. */
export function profileForPrompt(memory: Memory, warn: Warn): string | undefined {
  const path = profilePath(memory);
  try {
    const profile = redact(readProfile(path), memory.secrets);
    if (profile.length <= MAX_PROFILE_CHARACTERS) return profile ? aboutTheUser(profile) : undefined;
    warn(memoryPhrases.tooLong(path, MAX_PROFILE_CHARACTERS));
    return aboutTheUser(`${head(profile, MAX_PROFILE_CHARACTERS)}\n${REST_LEFT_OUT}`);
  } catch (error) {
    warn(agentPhrases.guidanceSkipped(path, phraseOf(error)));
    return undefined;
  }
}

/** A file of its own, so that what can be recalled is known without reading any journal past its first line. */
const markOf = (home: string, id: string): string => join(dirname(belongingsOf(home, id).files), "no-memory");

export const keepOutOfMemory = (home: string, id: string): void =>
  writeAtomically(markOf(home, id), "", { mode: 0o600 });

/** The journals that may be recalled, latest first. One that is damaged at its start, or of a newer format, is not. */
export function recallable({ home, conversation, workspace }: Memory): JournalFile[] {
  return listJournals(home).filter(({ id, path }) => {
    if (id === conversation || existsSync(markOf(home, id))) return false;
    try {
      const { cwd, host } = readHeader(path);
      return host === undefined && (workspace === undefined || cwd === workspace);
    } catch {
      return false;
    }
  });
}
