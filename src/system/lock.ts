import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isAlive, processMark } from "./processes.ts";
import { keyOf, projectOf } from "./project.ts";

export interface Lock {
  release(): void;
}

/**
 * Each contender leaves its own mark and then looks for another's. No two can both see none, and since a dead
 * process's mark is only ever ignored or removed, never taken over, a crash opens no race.
 */
function tryLock(folder: string): Lock | { holder: number } {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const own = `${processMark()}-${Math.random().toString(36).slice(2)}`;
  const remove = (mark: string): void => rmSync(join(folder, mark), { force: true });
  writeFileSync(join(folder, own), "", { mode: 0o600 });
  for (const mark of readdirSync(folder)) {
    if (mark === own) continue;
    if (isAlive(mark)) {
      remove(own);
      return { holder: Number.parseInt(mark, 10) };
    }
    remove(mark);
  }
  return { release: () => remove(own) };
}

/**
 * Takes the lock that `folder` stands for, or gives the id of the live process that still holds it after `waitMs`.
 * The default wait only lets two contenders that arrived together sort themselves out.
 */
export async function acquireLock(
  folder: string,
  { waitMs = 200, signal }: { waitMs?: number; signal?: AbortSignal } = {},
): Promise<Lock | { holder: number }> {
  const deadline = Date.now() + waitMs;
  for (;;) {
    const attempt = tryLock(folder);
    if ("release" in attempt || Date.now() >= deadline) return attempt;
    await sleep(5 + Math.random() * 40, undefined, { signal });
  }
}

/** A wait shorter than this is not worth a message. */
const SILENT_WAIT_MS = 500;

/**
 * The folder for `acquireLock` that lets one agent write in `cwd` at a time. The subfolders of a git work tree share
 * it, since an agent at the top writes in them too. Each linked work tree has its own.
 */
export const writerLockOf = (home: string, cwd: string): string => join(home, "writers", keyOf(projectOf(cwd).root));

interface Waiting {
  signal: AbortSignal;
  /** Called at most once. */
  onWait(holder: number): void;
}

/** Waits for `writerLock`, for as long as it takes, and holds it during `work`. An abort of the wait rejects. */
export async function inWritersTurn<Value>(
  writerLock: string,
  { signal, onWait }: Waiting,
  work: () => Promise<Value>,
): Promise<Value> {
  signal.throwIfAborted();
  let lock = await acquireLock(writerLock, { signal, waitMs: SILENT_WAIT_MS });
  if ("holder" in lock) onWait(lock.holder);
  while ("holder" in lock) lock = await acquireLock(writerLock, { signal, waitMs: Number.POSITIVE_INFINITY });
  try {
    return await work();
  } finally {
    lock.release();
  }
}
