import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import * as z from "zod/mini";
import { withKeys } from "../system/secrets.ts";
import { isRecord, parseJson, versionOf } from "../text/json.ts";
import { UserError } from "../text/phrase.ts";
import { phrases } from "./phrases.ts";

export const JOURNAL_FORMAT = "planproof-journal";
export const JOURNAL_VERSION = 2;

const MAX_HEADER_BYTES = 16_384;
const NEWLINE = 0x0a;

const headerSchema = z.object({
  format: z.literal(JOURNAL_FORMAT),
  version: z.number(),
  id: z.string(),
  /** The real path of the workspace. */
  cwd: z.string(),
  time: z.string(),
  /** The other agent whose conversation this is. Such a journal can be reported on, but not resumed. */
  host: z.optional(z.string()),
});

export type JournalHeader = z.infer<typeof headerSchema>;

function reading<Value>(path: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw new UserError(phrases.cannotRead(path, error), { cause: error });
  }
}

function readFirstLine(path: string): string {
  return reading(path, () => {
    const file = openSync(path, "r");
    try {
      const buffer = Buffer.allocUnsafe(MAX_HEADER_BYTES);
      const start = buffer.subarray(0, readSync(file, buffer));
      return start.toString("utf8", 0, start.includes(NEWLINE) ? start.indexOf(NEWLINE) : undefined);
    } finally {
      closeSync(file);
    }
  });
}

/** Whatever fields the header has, also where it is damaged or of a newer format. */
export function peekHeader(path: string): Record<string, unknown> {
  const value = parseJson(readFirstLine(path).replace(/^\ufeff/, ""));
  return isRecord(value) ? value : {};
}

export function readHeader(path: string): JournalHeader {
  const value = peekHeader(path);
  if (versionOf(value) > JOURNAL_VERSION) throw new UserError(phrases.newer(path, versionOf(value), JOURNAL_VERSION));
  const header = headerSchema.safeParse(value);
  if (!header.success) throw new UserError(phrases.damaged(path, 1));
  return header.data;
}

/** Whether any record may have a field of this name. No record is parsed to find out. */
export const mayHaveField = (path: string, field: string): boolean =>
  reading(path, () => readFileSync(path)).includes(`"${field}"`);

/**
 * Hands each record to `take`, which returns false for one that it cannot read. A last line that was never finished
 * was never acknowledged either, so it is passed over. Damage anywhere else is a `UserError`.
 */
export function readJournal(
  path: string,
  take: (record: Record<string, unknown>) => boolean,
  secrets: readonly string[] = [],
): JournalHeader {
  const header = readHeader(path);
  const bytes = reading(path, () => readFileSync(path));
  let start = bytes.indexOf(NEWLINE) + 1;
  for (let line = 2, end = bytes.indexOf(NEWLINE, start); end >= 0; line++, end = bytes.indexOf(NEWLINE, start)) {
    const text = bytes.toString("utf8", start, end);
    const record = parseJson(withKeys(text, secrets));
    start = end + 1;
    const isSound = isRecord(record) ? take(record) : start === bytes.length || text.trim() === "";
    if (!isSound) throw new UserError(phrases.damaged(path, line));
  }
  return header;
}
