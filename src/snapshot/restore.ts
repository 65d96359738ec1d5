// Carrying a change over to other files, and putting a snapshot's files on disk.
import { chmodSync, mkdirSync, renameSync, rmdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { causeOf } from "../system/file-faults.ts";
import { statsOf } from "../system/file-state.ts";
import { cannotWrite } from "../system/phrases.ts";
import { processMark } from "../system/processes.ts";
import { sharedEnds } from "../text/clip.ts";
import { UserError } from "../text/phrase.ts";
import { type Change, type FileEntry, isKept, isSame, LINK, type Store } from "./store.ts";
import { isSecretFile } from "./take.ts";

/** Where lines repeat, a merge takes time with the square of the stretch that differs. */
const MAX_MERGED_LINES = 20_000;

/** Latin-1 gives each byte back as it was, whatever the encoding. */
const linesOf = (bytes: Buffer): string[] => bytes.toString("latin1").split(/(?<=\n)/);

async function mergeBytes(base: Buffer, ours: Buffer, theirs: Buffer): Promise<Buffer | undefined> {
  if (base.includes(0)) return undefined;
  const [old, a, b] = [linesOf(base), linesOf(ours), linesOf(theirs)];
  const [lead, trail] = sharedEnds(old, a, b);
  const middle = (lines: string[]): string[] => lines.slice(lead, lines.length - trail);
  if (middle(old).length > MAX_MERGED_LINES) return undefined;
  const regions = (await import("node-diff3")).diff3Merge(middle(a), middle(old), middle(b));
  if (regions.some((region) => region.conflict)) return undefined;
  const merged = [...old.slice(0, lead), ...regions.flatMap(({ ok }) => ok ?? []), ...old.slice(old.length - trail)];
  return Buffer.from(merged.join(""), "latin1");
}

/** What `onto` becomes when the change is made to it as well. Undefined where the two overlap. */
export async function carryOver(
  store: Store,
  { path, before, after }: Change,
  onto: FileEntry | undefined,
): Promise<{ entry: FileEntry | undefined } | undefined> {
  if (isSame(onto, before) || isSame(onto, after)) return { entry: after };
  if (!before || !after || !onto || [before, after, onto].some((entry) => entry.mode === LINK || !isKept(entry)))
    return undefined;
  const mode = onto.mode === before.mode ? after.mode : onto.mode;
  if (onto.id === before.id || before.id === after.id)
    return { entry: { mode, id: onto.id === before.id ? after.id : onto.id } };
  const [base, ours, theirs] = [before, onto, after].map(store.read);
  const merged = base && ours && theirs && (await mergeBytes(base, ours, theirs));
  return merged && { entry: { mode, id: store.put(merged, isSecretFile(path)) } };
}

function removeEmptyFolders(root: string, path: string): void {
  try {
    for (let folder = path; folder !== "."; folder = dirname(folder)) rmdirSync(join(root, folder));
  } catch {
    // The first that holds something ends it.
  }
}

/**
 * Puts a file or a link at `path` in one step, in place of whichever is there. Without an entry it removes that, and
 * the folders that this leaves empty. Throws a `UserError`, and then the path holds what it did.
 */
export function writeEntry(root: string, path: string, entry: FileEntry | undefined, bytes: Buffer | undefined): void {
  const target = join(root, path);
  const part = join(dirname(target), `.planproof-${processMark()}-restore.tmp`);
  try {
    if (!entry || !bytes) {
      rmSync(target, { force: true });
      removeEmptyFolders(root, dirname(path));
      return;
    }
    mkdirSync(dirname(target), { recursive: true });
    if (entry.mode === LINK) symlinkSync(bytes, part);
    else {
      writeFileSync(part, bytes, { mode: 0o600 });
      chmodSync(part, entry.mode & 0o777);
    }
    if (statsOf(target)?.isDirectory()) rmdirSync(target);
    renameSync(part, target);
  } catch (error) {
    if (statsOf(part)) rmSync(part);
    throw new UserError(cannotWrite(path, causeOf(error)), { cause: error });
  }
}
