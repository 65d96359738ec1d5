import { closeSync, existsSync, fdatasyncSync, fstatSync, ftruncateSync, openSync, readSync, writeSync } from "node:fs";
import { writeAtomically } from "../system/atomic-write.ts";
import { acquireLock, type Lock } from "../system/lock.ts";
import { isRecord, parseJson } from "../text/json.ts";
import { UserError } from "../text/phrase.ts";
import { phrases } from "./phrases.ts";
import { belongingsOf, journalPath } from "./places.ts";
import { JOURNAL_FORMAT, JOURNAL_VERSION, type JournalHeader, readHeader } from "./read.ts";

const NEWLINE = 0x0a;
const CHUNK_BYTES = 65_536;

/** A failed write throws a `UserError` and leaves the file whole. Its line is kept and goes out with the next. */
export interface Journal {
  /** The format that it began in. */
  readonly version: number;
  /** In bytes. While it is the same, nobody has written. */
  size(): number;
  /** Once it returns, the line outlives the process. */
  append(line: string): void;
  /** Once it returns, all lines outlive the machine. */
  sync(): void;
  close(): void;
}

/** Where the line starts that ends just before `end`. */
function startOfLine(file: number, end: number): number {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  for (let to = end; to > 0; to -= CHUNK_BYTES) {
    const from = Math.max(0, to - CHUNK_BYTES);
    const found = chunk.subarray(0, readSync(file, chunk, 0, to - from, from)).lastIndexOf(NEWLINE);
    if (found >= 0) return from + found + 1;
  }
  return 0;
}

/** The size of the file without a last line that a crash left half-written. */
function soundSize(file: number): number {
  const size = fstatSync(file).size;
  const finished = startOfLine(file, size);
  if (finished < size) return finished;
  const start = startOfLine(file, size - 1);
  const line = Buffer.allocUnsafe(size - start);
  readSync(file, line, 0, line.length, start);
  return start === 0 || isRecord(parseJson(line.toString())) ? size : start;
}

function appendTo(path: string, lock: Lock): Journal {
  const { version } = readHeader(path);
  const file = openSync(path, "a+");
  let size = soundSize(file);
  if (size < fstatSync(file).size) ftruncateSync(file, size);
  let unwritten = "";

  function flush(then?: () => void): void {
    const bytes = Buffer.from(unwritten);
    try {
      for (let done = 0; done < bytes.length; ) done += writeSync(file, bytes, done);
      size += bytes.length;
      unwritten = "";
      then?.();
    } catch (error) {
      ftruncateSync(file, size);
      throw new UserError(phrases.cannotWrite(path, error), { cause: error });
    }
  }

  return {
    version,
    size: () => size,
    append(line): void {
      unwritten += `${line}\n`;
      flush();
    },
    sync: () => flush(() => fdatasyncSync(file)),
    close(): void {
      closeSync(file);
      lock.release();
    },
  };
}

/** Opens a conversation's journal for this process alone, and creates it if there is none. */
export async function openJournal(
  home: string,
  about: Pick<JournalHeader, "id" | "cwd" | "host">,
  wait?: { waitMs: number },
): Promise<Journal> {
  const path = journalPath(home, about.id);
  let lock: Lock | undefined;
  try {
    const attempt = await acquireLock(belongingsOf(home, about.id).lock, wait);
    if ("holder" in attempt) throw new UserError(phrases.inUse(about.id, attempt.holder));
    lock = attempt;
    const header = { format: JOURNAL_FORMAT, version: JOURNAL_VERSION, ...about, time: new Date().toISOString() };
    if (!existsSync(path)) writeAtomically(path, `${JSON.stringify(header)}\n`, { mode: 0o600 });
    return appendTo(path, lock);
  } catch (error) {
    lock?.release();
    throw error instanceof UserError ? error : new UserError(phrases.cannotWrite(path, error), { cause: error });
  }
}
