import { accessSync, constants, existsSync, type Stats } from "node:fs";
import { dirname } from "node:path";
import { isRecord } from "../text/json.ts";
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

/** Node.js reports nearly any failure to make nested folders as ENOENT. The nearest folder that exists knows why. */
function realFault(error: unknown): unknown {
  if (!isRecord(error) || error.code !== "ENOENT" || error.syscall !== "mkdir") return error;
  let folder = String(error.path);
  while (!existsSync(folder) && dirname(folder) !== folder) folder = dirname(folder);
  try {
    accessSync(folder, constants.W_OK);
    return error;
  } catch (fault) {
    return fault;
  }
}

/** Why a file operation failed, in words. */
export function causeOf(error: unknown): Phrase {
  return CAUSE_OF_CODE[codeOf(realFault(error)) ?? ""] ?? phraseOf(error);
}

/** What is there in the place of an ordinary file, if it is not one. Opening a pipe could wait for ever. */
export function notAFile(stats: Stats): Phrase | undefined {
  if (stats.isFile()) return undefined;
  return stats.isDirectory() ? causes.folder : causes.special;
}

export const isMissing = (error: unknown): boolean => codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR";
