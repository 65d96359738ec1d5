import { existsSync, readFileSync, rmSync } from "node:fs";
import { writeAtomically } from "../../system/atomic-write.ts";
import { byteOrderMark, decodeText, encodeText } from "../../system/encoding.ts";
import { readUserFileIfAny } from "../../system/user-file.ts";
import { UserError } from "../../text/phrase.ts";
import { phrases } from "./phrases.ts";

/** Claude Code's ~/.claude.json grows with use. */
const MAX_BYTES = 256 * 2 ** 20;

export interface HostFile {
  path: string;
  exists: boolean;
  /** With its own line ends, and `""` where there is no file. */
  text: string;
  /** The bytes of another text, in this file's encoding. */
  encode(text: string): Promise<Uint8Array>;
}

/** Without `text`, the file is deleted. */
export interface FileChange {
  file: HostFile;
  text: string | undefined;
}

export async function readHostFile(path: string): Promise<HostFile> {
  const exists = readUserFileIfAny(path, { maxBytes: MAX_BYTES }) !== undefined;
  const bytes = exists ? readFileSync(path) : Buffer.alloc(0);
  const format = decodeText(bytes) ?? { text: "", encoding: "utf-8", bom: false };
  const encode = async (text: string): Promise<Uint8Array> =>
    Buffer.concat([byteOrderMark(format), await encodeText(text, format)]);
  if (!bytes.equals(await encode(format.text))) throw new UserError(phrases.damagedText(path));
  return { path, exists, text: format.text, encode };
}

async function write({ file, text }: FileChange): Promise<void> {
  if (text !== undefined) writeAtomically(file.path, await file.encode(text));
  else if (existsSync(file.path)) rmSync(file.path);
}

/** All or nothing: hooks without their server would refuse edits and name a tool that is not there. */
export async function applyChanges(changes: readonly FileChange[]): Promise<void> {
  const done: HostFile[] = [];
  try {
    for (const change of changes) {
      await write(change);
      done.push(change.file);
    }
  } catch (error) {
    for (const file of done) await write({ file, text: file.exists ? file.text : undefined });
    throw error;
  }
}
