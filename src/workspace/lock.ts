import { randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "../text/phrase.ts";

export interface Lock {
  release(): void;
}

/** When the process started, which tells it from a later one with the same id. Only Linux says; elsewhere it is `0`. */
function birthOf(pid: number): string {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return fields[0] === "Z" ? "zombie" : (fields[19] ?? "0");
  } catch {
    return "0";
  }
}

/** Names this process so that `isAlive` can tell later whether it still runs. */
export const processMark = (): string => `${process.pid}-${birthOf(process.pid)}`;

export function isAlive(mark: string): boolean {
  const [id, birth] = mark.split("-");
  const pid = Number(id);
  if (!Number.isInteger(pid) || pid <= 0) return false;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (codeOf(error) !== "EPERM") return false;
  }
  const now = birthOf(pid);
  return now === birth || now === "0";
}

/**
 * Each contender leaves its own mark and then looks for another's. No two can both see none, and since a dead
 * process's mark is only ever ignored or removed, never taken over, a crash opens no race.
 */
function tryLock(folder: string): Lock | { holder: number } {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const own = `${processMark()}-${randomBytes(4).toString("hex")}`;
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
  const deadline = performance.now() + waitMs;
  for (;;) {
    const attempt = tryLock(folder);
    if ("release" in attempt || performance.now() >= deadline) return attempt;
    await sleep(5 + Math.random() * 40, undefined, { signal });
  }
}
