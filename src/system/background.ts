import { setTimeout as sleep } from "node:timers/promises";
import type { Output } from "./command-output.ts";
import { processesOf } from "./processes.ts";
import { GRACE_MS, type Supervised } from "./supervisor.ts";

/** A command that has returned and left processes behind, such as `npm start &`. */
export interface BackgroundCommand {
  /** Counted from 1. */
  id: number;
  command: string;
  /** Its live processes. Empty once they have all ended. */
  pids: number[];
}

export interface Background {
  list(): BackgroundCommand[];
  /** What they have written since the command returned: all of it, or both ends. */
  output(id: number): string;
  /** The same since the last call of this, so that a person who looks takes nothing from the model. */
  takeUnread(id: number): string;
  /** Sends SIGTERM, and SIGKILL to what outlives it by a second. */
  stop(id: number): Promise<void>;
}

interface Entry {
  command: string;
  owner: string;
  all: Output;
  unread: Output;
}

const POLL_MS = 50;

function signalAll(owner: string, signal: NodeJS.Signals): void {
  for (const { pid } of processesOf(owner)) {
    try {
      process.kill(pid, signal);
    } catch {
      // It has just ended.
    }
  }
}

async function hasEnded(owner: string): Promise<boolean> {
  for (let waited = 0; processesOf(owner).length > 0; waited += POLL_MS) {
    if (waited >= GRACE_MS) return false;
    await sleep(POLL_MS);
  }
  return true;
}

/** `adopt` takes over a command that has returned, and gives its id if it has left anything running. */
export function createBackground(
  newOutput: () => Output,
): Background & { adopt(command: string, owner: string, job: Supervised): number | undefined } {
  const entries: Entry[] = [];
  return {
    adopt(command, owner, job): number | undefined {
      if (processesOf(owner).length === 0) return void job.release();
      const entry = { command, owner, all: newOutput(), unread: newOutput() };
      job.release((chunk) => {
        entry.all.add(chunk);
        entry.unread.add(chunk);
      });
      return entries.push(entry);
    },
    list: () =>
      entries.map(({ command, owner }, index) => ({
        id: index + 1,
        command,
        pids: processesOf(owner).map(({ pid }) => pid),
      })),
    output: (id) => entries[id - 1]?.all.text() ?? "",
    takeUnread(id): string {
      const entry = entries[id - 1];
      const text = entry?.unread.text() ?? "";
      if (entry) entry.unread = newOutput();
      return text;
    },
    async stop(id): Promise<void> {
      const owner = entries[id - 1]?.owner;
      if (owner === undefined) return;
      for (const signal of ["SIGTERM", "SIGKILL"] as const) {
        signalAll(owner, signal);
        if (await hasEnded(owner)) return;
      }
    },
  };
}
