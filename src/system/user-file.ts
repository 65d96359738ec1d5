import { readFileSync, statSync } from "node:fs";
import { UserError } from "../text/phrase.ts";
import { decodeText } from "./encoding.ts";
import { causeOf, isMissing, notAFile } from "./file-faults.ts";
import { cannotRead, causes, tooLarge } from "./phrases.ts";

export interface UserFileOptions {
  /** 16 MB unless given. */
  maxBytes?: number;
}

function readBytes(path: string, maxBytes: number): Uint8Array | undefined {
  try {
    const stats = statSync(path);
    const fault = notAFile(stats) ?? (stats.size > maxBytes ? tooLarge(maxBytes) : undefined);
    if (fault) throw new UserError(fault);
    return readFileSync(path);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw new UserError(cannotRead(path, causeOf(error)), { cause: error });
  }
}

/** Like `readUserFile`, but a file that is not there gives undefined. */
export function readUserFileIfAny(path: string, { maxBytes = 16 * 2 ** 20 }: UserFileOptions = {}): string | undefined {
  const bytes = readBytes(path, maxBytes);
  if (!bytes) return undefined;
  const decoded = decodeText(bytes);
  if (!decoded) throw new UserError(cannotRead(path, causes.binary));
  return decoded.text.replace(/^\ufeff+/, "").replace(/\r+\n|\r/g, "\n");
}

/** A file that a person saved, in whatever encoding, as text with no BOM and `\n` line ends. Throws a `UserError`. */
export function readUserFile(path: string, options?: UserFileOptions): string {
  const text = readUserFileIfAny(path, options);
  if (text === undefined) throw new UserError(cannotRead(path, causes.missing));
  return text;
}
