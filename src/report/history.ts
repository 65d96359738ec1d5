import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { isEvent } from "../agent/stored.ts";
import { type JournalFile, listJournals } from "../journal/find.ts";
import { JOURNAL_VERSION, peekHeader, readHeader } from "../journal/read.ts";
import { head } from "../text/clip.ts";
import { isRecord, parseJson, versionOf } from "../text/json.ts";
import { SIGNS_OF_A_TURN, type TurnStatus } from "./report.ts";

const FIRST_WINDOW_BYTES = 16_384;
const MAX_REQUEST = 1000;

export interface HistoryEntry {
  id: string;
  /** When the journal was last written. */
  time: string;
  status: TurnStatus | "damaged" | "newer" | "unreadable";
  /** The start of the first request. */
  request: string | null;
  folder: string | null;
  host: string | null;
}

/**
 * Offers the finished lines to `look`, from one end of the file, until it has an answer. It reads a window that grows,
 * so the middle of a long journal is never touched.
 */
function scan<Answer>(
  file: number,
  from: "start" | "end",
  look: (line: string, isLast: boolean) => Answer | undefined,
): Answer | undefined {
  const { size } = fstatSync(file);
  for (let window = FIRST_WINDOW_BYTES; ; window *= 4) {
    const bytes = Buffer.allocUnsafe(Math.min(window, size));
    const offset = from === "start" ? 0 : size - bytes.length;
    const pieces = bytes.toString("utf8", 0, readSync(file, bytes, 0, bytes.length, offset)).split("\n");
    // The first piece is the header or the end of a line, and the last is a line that is not finished.
    const lines = pieces.slice(1, -1);
    for (const [index, line] of (from === "start" ? lines : lines.reverse()).entries()) {
      const answer = look(line, from === "end" && index === 0 && pieces.at(-1) === "");
      if (answer !== undefined) return answer;
    }
    if (bytes.length === size) return undefined;
  }
}

function statusIn(line: string, isLast: boolean): HistoryEntry["status"] | undefined {
  const record = parseJson(line);
  if (!isRecord(record)) return isLast || line.trim() === "" ? undefined : "damaged";
  if (record.type === "turn_ended")
    return isEvent(record) && record.type === "turn_ended" ? record.outcome.status : "damaged";
  return SIGNS_OF_A_TURN.some((type) => type === record.type) ? "unfinished" : undefined;
}

/** Null once the work has begun without one. */
function requestIn(line: string): string | null | undefined {
  const record = /"type":\s*"(request|reply|tool_started)"/.test(line) ? parseJson(line) : undefined;
  if (!isRecord(record)) return undefined;
  if (record.type === "request" && typeof record.text === "string") return head(record.text, MAX_REQUEST);
  return record.type === "reply" || record.type === "tool_started" ? null : undefined;
}

function glance(path: string): Pick<HistoryEntry, "status" | "request"> {
  const file = openSync(path, "r");
  try {
    return { status: scan(file, "end", statusIn) ?? "unfinished", request: scan(file, "start", requestIn) ?? null };
  } finally {
    closeSync(file);
  }
}

const textOr = (value: unknown): string | null => (typeof value === "string" ? value : null);

function entryOf({ id, path, modifiedAt }: JournalFile, folder: string | undefined): HistoryEntry | undefined {
  const time = new Date(modifiedAt).toISOString();
  const entry: HistoryEntry = { id, time, status: "unreadable", request: null, folder: null, host: null };
  try {
    const header = peekHeader(path);
    entry.folder = textOr(header.cwd);
    entry.host = textOr(header.host);
    // A journal that does not say where it belongs may well belong here.
    if (folder !== undefined && entry.folder !== null && entry.folder !== folder) return undefined;
    entry.status = versionOf(header) > JOURNAL_VERSION ? "newer" : "damaged";
    readHeader(path);
    return { ...entry, ...glance(path) };
  } catch {
    // The status that was reached says how far the journal could be read.
    return entry;
  }
}

/** The conversations of one folder, or of all, the most recently written first. */
export const listHistory = (home: string, folder?: string): HistoryEntry[] =>
  listJournals(home).flatMap((file) => entryOf(file, folder) ?? []);
