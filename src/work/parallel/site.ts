// What attempts and merges work with on one machine, whichever engine asks for them.
import type { AgentEvent } from "../../agent/events.ts";
import type { AgentSetup } from "../../agent/options.ts";
import { fieldsOf } from "../../snapshot/git.ts";
import type { Shell } from "../../system/shell.ts";
import type { BoardTask } from "../board/task.ts";
import type { Branch, History } from "./branch.ts";
import type { Failure } from "./coordinate.ts";
import { failures } from "./phrases.ts";
import { git, type Repository, type Worktree } from "./repository.ts";

const SETUP_TIMEOUT_MS = 3_600_000;

export type TaskState = "preparing" | "working" | "queued" | "merging" | "sent_back";

export type Progress =
  | { type: "task_state"; task: BoardTask; state: TaskState; reasons?: string[]; worker?: string }
  | { type: "agent"; task: BoardTask; event: AgentEvent };

/** This machine's own settings. None of them travels. */
export interface Means {
  /** What each task's agent is made from. */
  setup: AgentSetup;
  /** The command that makes a fresh worktree ready. */
  prepare?: string;
  checkTimeoutMs: number;
  /** Lends a shell for the user's commands. */
  withShell<Value>(cwd: string, work: (shell: Shell) => Promise<Value>): Promise<Value>;
  onProgress(progress: Progress): void;
}

export interface Site extends Means {
  repository: Repository;
  branch: Branch;
  history: History;
  signal: AbortSignal;
}

export async function prepare(site: Site, { cwd }: Worktree): Promise<Failure | undefined> {
  const { prepare: command, signal } = site;
  if (command === undefined) return undefined;
  const { exitCode, output } = await site.withShell(cwd, (shell) =>
    shell.run(command, { signal, timeoutMs: SETUP_TIMEOUT_MS, maxOutput: 2000, cleanUpOnFailure: true }),
  );
  return exitCode === 0 ? undefined : failures.setup(command, output);
}

/** Adds a commit's change to the worktree and its index. Gives the files that conflict, which then hold markers. */
export async function applyCommit({ top }: Worktree, commit: string): Promise<string[]> {
  try {
    await git(top, ["cherry-pick", "--no-commit", commit]);
    return [];
  } catch (error) {
    const conflicts = fieldsOf(await git(top, ["diff", "--name-only", "-z", "--diff-filter=U"]));
    if (conflicts.length === 0) throw error;
    await git(top, ["cherry-pick", "--quit"]);
    return conflicts;
  }
}
