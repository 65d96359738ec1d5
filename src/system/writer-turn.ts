import { join } from "node:path";
import { acquireLock } from "./lock.ts";
import { keyOf, projectOf } from "./project.ts";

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
