import { randomBytes } from "node:crypto";
import { join } from "node:path";

export const conversationsIn = (home: string): string => join(home, "conversations");

export const journalPath = (home: string, id: string): string => join(conversationsIn(home), `${id}.jsonl`);

/** What belongs to a conversation besides its journal: its lock, and the index and copies that version 1 kept of files. */
export const belongingsOf = (home: string, id: string): { lock: string; files: string } => ({
  lock: join(conversationsIn(home), id, "lock"),
  files: join(conversationsIn(home), id, "files"),
});

/** Such as `20261225-3fa9c1d2`: the day in UTC, and enough chance to be unique. */
export const newConversationId = (): string =>
  `${new Date().toISOString().slice(0, 10).replaceAll("-", "")}-${randomBytes(4).toString("hex")}`;
