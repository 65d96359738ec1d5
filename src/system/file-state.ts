import { lstatSync, type Stats } from "node:fs";

/** What is at a path, without following a link; undefined where there is nothing, or nothing that can be reached. */
export function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** A positive number that moves with every write. It takes in ctime, which `touch` cannot set back. */
export function stampOf(stats: Stats): number {
  const rest = Math.imul(stats.size, 0x9e3779b1) ^ Math.imul(stats.ino, 0x85ebca6b) ^ stats.mtimeMs;
  return Math.round(stats.ctimeMs * 1000) + (rest >>> 0) + 1;
}

/**
 * Whether a second write could still land in the same tick of the file system's clock and leave the stamp as it is.
 * Whole seconds betray a coarse clock, such as FAT's.
 */
export function isRacy(stats: Stats, now: number): boolean {
  return Math.abs(now - stats.ctimeMs) < (stats.ctimeMs % 1000 === 0 ? 2500 : 30);
}
