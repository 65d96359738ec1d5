import { completeTask } from "../../board/claims.ts";
import type { CheckResult } from "../../plan/task.ts";
import { interruptible } from "../interrupt.ts";
import type { Settings } from "../settings/load.ts";
import type { Desk } from "./desk.ts";
import { said } from "./phrases.ts";

const DEFAULT_TIMEOUT_S = 600;

async function runAsSet(command: string, settings: Settings, signal: AbortSignal): Promise<CheckResult> {
  const { workspace: cwd, secrets, values } = settings;
  const [{ runCheck }, { createShell }] = await Promise.all([
    import("../../proof/check.ts"),
    import("../../workspace/shell.ts"),
  ]);
  const sandbox = values.sandbox
    ? await (await import("../../workspace/sandbox.ts")).openSandbox({ cwd, network: values.sandboxNetwork ?? false })
    : undefined;
  try {
    const timeoutMs = (values.checkTimeout ?? DEFAULT_TIMEOUT_S) * 1000;
    return await runCheck(command, { shell: createShell({ cwd, secrets, sandbox }), timeoutMs, signal });
  } finally {
    await sandbox?.close();
  }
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
