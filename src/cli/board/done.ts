import { runCheck } from "../../checks/check.ts";
import type { CheckResult } from "../../plan/task.ts";
import type { Settings } from "../../settings/load.ts";
import { completeTask } from "../../work/board/claims.ts";
import { interruptible } from "../interrupt.ts";
import { checkTimeoutMs, withUsersShell } from "../users-shell.ts";
import type { Desk } from "./desk.ts";
import { said } from "./phrases.ts";

function runAsSet(command: string, settings: Settings, signal: AbortSignal): Promise<CheckResult> {
  return withUsersShell(settings, (shell) => runCheck(command, { shell, timeoutMs: checkTimeoutMs(settings), signal }));
}

export function finishTask({ board, settings, printTask, fail }: Desk, id: number, owner: string): Promise<void> {
  return interruptible(async ({ signal, exitCode }) => {
    const completion = completeTask(board, id, owner, (command) => runAsSet(command, settings, signal));
    const task = await completion.catch((error: unknown) => {
      if (!signal.aborted) throw error;
      return board.read((tasks) => tasks.get(id));
    });
    if (task.status === "completed") return printTask(task);
    const why = signal.aborted ? said.interrupted(id) : said.notCompleted(id);
    printTask(task, { reasons: [why[settings.language]] });
    fail(why, exitCode() ?? 2);
  });
}
