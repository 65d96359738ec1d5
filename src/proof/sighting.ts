import { closeSync, constants, openSync, readlinkSync, readSync, type Stats } from "node:fs";
import { isRacy, stampOf } from "../system/file-state.ts";
import { digestOf, nameOf, newDigest } from "./watch-store.ts";

/** The id of a path that holds no file. */
export const ABSENT = "-";
/** The id of a file that is known by its stamp alone. */
export const UNREAD = "";
/** The largest file that is held in memory whole, to be copied or compared. */
export const MAX_COPY_BYTES = 64 << 20;

/**
 * A file at one moment. An id is a digest of the content, after `f` for a file, `x` for an executable or `l` for a
 * link. A stamp of 0 matches nothing, so the file is read again next time.
 */
export type Sighting = { stamp: number; id: string; bytes?: Buffer };

export const isFileOrLink = (stats: Stats | undefined): stats is Stats =>
  stats !== undefined && (stats.isFile() || stats.isSymbolicLink());

function contentOf(path: string, stats: Stats): Omit<Sighting, "stamp"> {
  if (stats.isSymbolicLink()) {
    const bytes = readlinkSync(path, "buffer");
    return { id: `l${digestOf(bytes)}`, bytes };
  }
  const kind = stats.mode & 0o100 ? "x" : "f";
  // The flags keep a file that has just been swapped for a pipe or a link from blocking or misleading the read.
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
  try {
    const isWhole = stats.size <= MAX_COPY_BYTES;
    const buffer = Buffer.allocUnsafe(isWhole ? stats.size : 1 << 20);
    const digest = newDigest();
    let done = 0;
    while (done < stats.size) {
      const start = isWhole ? done : 0;
      const count = readSync(file, buffer, start, buffer.length - start, null);
      if (count === 0) break;
      digest.update(buffer.subarray(start, start + count));
      done += count;
    }
    return { id: kind + nameOf(digest), bytes: isWhole ? buffer.subarray(0, done) : undefined };
  } finally {
    closeSync(file);
  }
}

/** Reads a file. One that cannot be read is known by its stamp. */
export function sight(path: string, stats: Stats | undefined): Sighting {
  if (!isFileOrLink(stats)) return { stamp: 0, id: ABSENT };
  try {
    const stamp = isRacy(stats, Date.now()) ? 0 : stampOf(stats);
    const { id, bytes } = contentOf(path, stats);
    return { stamp, id, bytes };
  } catch {
    return { stamp: stampOf(stats), id: UNREAD };
  }
}

/** Tells, file by file, whether one scan can still afford to read it. */
export function createBudget(files: number, bytes: number): (stats: Stats) => boolean {
  let filesLeft = files;
  let bytesLeft = bytes;
  return ({ size }) => {
    if (filesLeft === 0 || size > Math.min(bytesLeft, bytes / 4)) return false;
    filesLeft -= 1;
    bytesLeft -= size;
    return true;
  };
}
