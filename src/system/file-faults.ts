import type { Stats } from "node:fs";
import { codeOf, type Phrase, phraseOf } from "../text/phrase.ts";
import { causes } from "./phrases.ts";

const CAUSE_OF_CODE: Record<string, Phrase> = {
  ENOENT: causes.missing,
  EISDIR: causes.folder,
  EACCES: causes.denied,
  EPERM: causes.denied,
  ELOOP: causes.linkLoop,
  ENOTDIR: causes.underFile,
  ENAMETOOLONG: causes.longName,
  ENOSPC: causes.diskFull,
  EDQUOT: causes.diskFull,
  EROFS: causes.readOnlyDisk,
};

/** Why a file operation failed, in words. */
export function causeOf(error: unknown): Phrase {
  return CAUSE_OF_CODE[codeOf(error) ?? ""] ?? phraseOf(error);
}

/** What is there in the place of an ordinary file, if it is not one. Opening a pipe could wait for ever. */
export function notAFile(stats: Stats): Phrase | undefined {
  if (stats.isFile()) return undefined;
  return stats.isDirectory() ? causes.folder : causes.special;
}

export const isMissing = (error: unknown): boolean => codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR";
