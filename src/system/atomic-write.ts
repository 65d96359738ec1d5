import {
  closeSync,
  fchmodSync,
  fchownSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { codeOf, UserError } from "../text/phrase.ts";
import { causeOf, notAFile } from "./file-faults.ts";
import { statsOf } from "./file-state.ts";
import { cannotWrite } from "./phrases.ts";
import { isAlive, processMark } from "./processes.ts";
import { realPath } from "./real-path.ts";

/** Only root may give a file away, and some file systems know no owners or modes. The content matters more. */
function wherePossible(change: () => void): void {
  try {
    change();
  } catch (error) {
    if (!["EPERM", "EINVAL", "ENOTSUP", "ENOSYS"].includes(codeOf(error) ?? "")) throw error;
  }
}

function fill(file: number, data: string | Uint8Array, old: Stats | undefined, mode: number | undefined): void {
  try {
    writeFileSync(file, data);
    if (old) {
      wherePossible(() => fchownSync(file, -1, old.gid));
      wherePossible(() => fchownSync(file, old.uid, -1));
    }
    // After the owner, since changing that clears the set-user-ID bit.
    if (mode !== undefined) wherePossible(() => fchmodSync(file, mode & 0o7777));
  } finally {
    closeSync(file);
  }
}

function replace(target: string, data: string | Uint8Array, wantedMode: number | undefined): void {
  const old = statSync(target, { throwIfNoEntry: false });
  const fault = old && notAFile(old);
  if (fault) throw new UserError(fault);
  if (!old) mkdirSync(dirname(target), { recursive: true });
  const mode = wantedMode ?? old?.mode;
  const temporary = join(dirname(target), `.planproof-${processMark()}-${Math.random().toString(36).slice(2)}.tmp`);
  const file = openSync(temporary, "wx", mode === undefined ? 0o666 : 0o600);
  try {
    fill(file, data, old, mode);
    renameSync(temporary, target);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/**
 * Readers see the old content or the new, never a part. Makes missing folders, writes through a symbolic link, and
 * keeps the owner and, unless `mode` is given, the mode. Throws a `UserError`, and then the file is as it was.
 */
export function writeAtomically(path: string, data: string | Uint8Array, options: { mode?: number } = {}): void {
  try {
    replace(realPath(resolve(path)), data, options.mode);
  } catch (error) {
    throw new UserError(cannotWrite(path, causeOf(error)), { cause: error });
  }
}

/** Removes the temporary files that a killed process left while it wrote in this folder. */
export function removeLeftovers(folder: string): void {
  for (const name of statsOf(folder)?.isDirectory() ? readdirSync(folder) : []) {
    const writer = /^\.planproof-(\d+-\d+)-\w*\.tmp$/.exec(name)?.[1];
    if (writer && !isAlive(writer)) rmSync(join(folder, name), { force: true });
  }
}

/** For Planproof's own records: only the user can read the file, or a folder that is made for it. */
export function writePrivately(path: string, data: string | Uint8Array): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeAtomically(path, data, { mode: 0o600 });
}
