import { isUtf8 } from "node:buffer";
import { accessSync, closeSync, constants, openSync, readFileSync, readSync, type Stats, statSync } from "node:fs";
import type { Paths, ResolvedPath } from "../access/paths.ts";
import type { Action } from "../access/permission-rules.ts";
import { writeAtomically } from "../system/atomic-write.ts";
import { detectFormat, type TextFormat } from "../system/encoding.ts";
import { causeOf, notAFile } from "../system/file-faults.ts";
import type { Phrase } from "../text/phrase.ts";
import { brokenJson, isJsonName } from "./lost-text.ts";
import { guessedEncoding } from "./phrases.ts";
import type { SeenFiles } from "./seen-files.ts";
import { unifiedDiff } from "./unified-diff.ts";
import * as wording from "./wording.ts";

/** What the file tools of one agent share. */
export interface Files {
  paths: Paths;
  seen: SeenFiles;
  /** These are masked in what the model reads. */
  secrets: readonly string[];
  /** The last file that was shown with a key masked. */
  masked?: string;
  /** What `--encoding` says. */
  stated?: TextFormat;
  warn(warning: Phrase): void;
}

/** A file up to this size is held in memory whole. A larger one can be read and searched, but not changed. */
export const WHOLE_FILE_BYTES = 16 * 2 ** 20;

function attempt<Result>(file: ResolvedPath, operation: (absolute: string) => Result): Result {
  try {
    return operation(file.absolute);
  } catch (error) {
    throw new Error(wording.unusable(file.relative, causeOf(error).en), { cause: error });
  }
}

/** The ordinary file or folder at this path, if any. A pipe or device is refused unopened. */
function statIfAny(place: ResolvedPath): Stats | undefined {
  const stats = attempt(place, (path) => statSync(path, { throwIfNoEntry: false }));
  const fault = stats && !stats.isDirectory() && notAFile(stats);
  if (fault) throw new Error(wording.unusable(place.relative, fault.en));
  return stats;
}

/** The file or folder at this path, which must exist and be readable. */
export function statReadable(place: ResolvedPath): Stats {
  const stats = statIfAny(place);
  if (!stats) throw new Error(wording.missing(place.relative));
  attempt(place, (path) => accessSync(path, constants.R_OK));
  return stats;
}

export const readBytes = (file: ResolvedPath): Uint8Array => attempt(file, (path) => readFileSync(path));

export function readStart(absolute: string, length: number): Uint8Array {
  const file = openSync(absolute, "r");
  try {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(file, bytes));
  } finally {
    closeSync(file);
  }
}

/** How a file was saved, judged by its first `length` bytes, or undefined where it is binary. */
export function formatOf(absolute: string, length: number, stated: TextFormat | undefined): TextFormat | undefined {
  const start = readStart(absolute, length);
  // A character that the cut divides would pass for damage. A byte below 0x30 is never inside one.
  const end = start.length < length || start.includes(0) ? -1 : start.findLastIndex((byte) => byte < 0x30);
  return detectFormat(end > length / 2 ? start.subarray(0, end) : start, stated);
}

/** The bytes of a file that is about to change, or undefined where it is new. Throws if it may not change. */
export function readForChange(file: ResolvedPath): Uint8Array | undefined {
  const stats = statIfAny(file);
  if (!stats) return undefined;
  if (stats.isDirectory()) throw new Error(wording.isFolder(file.relative));
  // An atomic write renames, which needs no right to the file itself, and root passes every access check.
  if ((stats.mode & 0o222) === 0) throw new Error(wording.isReadOnly(file.relative));
  attempt(file, (path) => accessSync(path, constants.W_OK));
  if (stats.size > WHOLE_FILE_BYTES) throw new Error(wording.tooLargeToChange(file.relative, WHOLE_FILE_BYTES));
  return readBytes(file);
}

/** What reading this place asks of the permissions: nothing, in a folder that was opened for reading. */
export const readAction = (paths: Paths, place: ResolvedPath): Action | undefined =>
  paths.isReadingAllowed(place.absolute) ? undefined : { kind: "read", path: place.relative };

export function resolveReadable(paths: Paths, path: string): ResolvedPath {
  const place = paths.resolve(path, "read");
  statReadable(place);
  return place;
}

/** A change that has been worked out in full and not yet made. */
export interface FileChange {
  file: ResolvedPath;
  /** These two are undefined for a new file. */
  old: Uint8Array | undefined;
  before: string | undefined;
  after: string;
  /** Undefined where the file is already as wanted. */
  bytes?: Uint8Array;
  report: string;
  /** The encoding, where text beyond ASCII is written in one that was guessed. */
  guess?: string;
}

export const guessFor = ({ encoding, isGuess }: TextFormat, written: string): string | undefined =>
  isGuess && /\P{ASCII}/u.test(written) ? encoding : undefined;

/** Programs read JSON as UTF-8, whatever the files around it are, so it takes another encoding only if it has one. */
export const statedFor = ({ stated }: Files, path: string, bytes: Uint8Array | undefined): TextFormat | undefined =>
  isJsonName(path) && (!bytes || isUtf8(bytes)) ? undefined : stated;

export async function editAction({
  file,
  before,
  after,
}: Pick<FileChange, "file" | "before" | "after">): Promise<Action> {
  return { kind: "edit", path: file.relative, diff: await unifiedDiff(file.relative, before, after) };
}

/** Makes the change, and returns what the model is told of it. */
export async function applyChange({ warn }: Files, change: FileChange, signal: AbortSignal): Promise<string> {
  const { file, before, after, bytes, report, guess } = change;
  signal.throwIfAborted();
  if (!bytes) return report;
  writeAtomically(file.absolute, bytes);
  if (guess) warn(guessedEncoding(file.relative, guess));
  const fault = await brokenJson(file.relative, before, after);
  return [report, guess && wording.wroteUnderGuess(guess), fault && wording.notJson(fault)].filter(Boolean).join(" ");
}
