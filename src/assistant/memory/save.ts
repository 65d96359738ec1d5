import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeAtomically } from "../../system/atomic-write.ts";
import { decodeText, spliceText } from "../../system/encoding.ts";
import { acquireLock } from "../../system/lock.ts";
import { usualLineEnd, withNewlines } from "../../tools/line-ends.ts";
import { MAX_PROFILE_CHARACTERS, readProfile } from "./memory.ts";
import { asBody, findSection, spliceFor, tidyTitle } from "./sections.ts";
import * as wording from "./wording.ts";

const LOCK_WAIT_MS = 10_000;

export interface Saved {
  section: string;
  content: string;
  /** What the section said before. */
  previous: string;
}

async function replaceSection(path: string, section: string, content: string): Promise<Saved> {
  // This refuses, by name, whatever is no text file of a sensible size.
  readProfile(path);
  const isNew = !existsSync(path);
  const bytes = isNew ? Buffer.alloc(0) : readFileSync(path);
  const decoded = decodeText(bytes);
  if (!decoded) throw new Error(wording.BUSY);
  const { text } = decoded;
  const splice = spliceFor(text, section, content, usualLineEnd(text) ?? "\n");
  const growth = splice.text.length - (splice.end - splice.start);
  if (growth > 0 && text.length + growth > MAX_PROFILE_CHARACTERS)
    throw new Error(wording.profileFull(MAX_PROFILE_CHARACTERS));
  const old = findSection(text, section);
  if (!old && !content) throw new Error(wording.nothingToRemove(section));
  writeAtomically(path, await spliceText(bytes, decoded, [splice]), isNew ? { mode: 0o600 } : {});
  return { section, content, previous: old ? withNewlines(text.slice(old.bodyStart, old.end)).trim() : "" };
}

/** Replaces one section of the profile at `path`. Every other byte stays, also while other processes save. */
export async function saveSection(path: string, title: string, content: string, signal: AbortSignal): Promise<Saved> {
  const section = tidyTitle(title);
  if (!section) throw new Error(wording.NO_TITLE);
  const lock = await acquireLock(join(dirname(path), "locks", "user-profile"), { waitMs: LOCK_WAIT_MS, signal });
  if ("holder" in lock) throw new Error(wording.BUSY);
  try {
    return await replaceSection(path, section, asBody(section, content));
  } finally {
    lock.release();
  }
}
