import type { Phrase } from "../text/phrase.ts";
import { acquireLock } from "./lock.ts";

/** A wait shorter than this is not worth a message. */
const SILENT_WAIT_MS = 500;

export const waitingForWriter = (holder: number): Phrase => ({
  en: `Another agent (process ${holder}) is writing in this folder. Waiting for it.`,
  zh: `另一个智能体（进程 ${holder}）正在写入此文件夹，等待它结束。`,
});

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
