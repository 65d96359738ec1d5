import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { codeOf, UserError } from "../text/phrase.ts";
import { phrases } from "./phrases.ts";
import { conversationsIn } from "./places.ts";
import { peekHeader } from "./read.ts";

export interface JournalFile {
  id: string;
  path: string;
  modifiedAt: number;
}

/** The most recently written first. */
export function listJournals(home: string): JournalFile[] {
  const folder = conversationsIn(home);
  let names: string[];
  try {
    names = readdirSync(folder);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return [];
    throw new UserError(phrases.cannotRead(folder, error), { cause: error });
  }
  const files = names.flatMap((name) => {
    const path = join(folder, name);
    const stat = name.endsWith(".jsonl") ? statSync(path, { throwIfNoEntry: false }) : undefined;
    return stat?.isFile() ? { id: name.slice(0, -".jsonl".length), path, modifiedAt: stat.mtimeMs } : [];
  });
  return files.sort((a, b) => b.modifiedAt - a.modifiedAt);
}

/** Finds a conversation by its id, or by the start or the end of its id where only one fits. */
export function findJournal(home: string, id: string): JournalFile {
  const all = listJournals(home);
  const exact = all.find((file) => file.id === id);
  const [match, other] = exact ? [exact] : all.filter((file) => id && (file.id.startsWith(id) || file.id.endsWith(id)));
  if (!match) throw new UserError(phrases.unknown(id));
  if (other) throw new UserError(phrases.ambiguous(id, [match.id, other.id]));
  return match;
}

/** A journal of a newer format counts too, so that it is refused by name and no older one is opened in its place. */
export function latestJournal(home: string, cwd: string, { hosts = false } = {}): JournalFile {
  const latest = listJournals(home).find(({ path }) => {
    const header = peekHeader(path);
    return header.cwd === cwd && (hosts || header.host === undefined);
  });
  if (!latest) throw new UserError(phrases.noneHere(cwd));
  return latest;
}
