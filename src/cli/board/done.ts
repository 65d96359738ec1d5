import { completeTask } from "../../board/claims.ts";
import type { CheckResult } from "../../plan/task.ts";
import type { Sandbox } from "../../workspace/sandbox.ts";
import { interruptible } from "../interrupt.ts";
import type { Settings } from "../settings/load.ts";
import type { Desk } from "./desk.ts";
import { said } from "./phrases.ts";

const DEFAULT_TIMEOUT_S = 600;

async function sandboxFor({ workspace: cwd, values }: Settings): Promise<Sandbox | undefined> {
  if (!values.sandbox) return undefined;
  const { openSandbox } = await import("../../workspace/sandbox.ts");
  const { protectedPaths } = await import("../../proof/watch.ts");
  const readOnly = (): string[] => protectedPaths(cwd, values.protect ?? []);
  return openSandbox({ cwd, network: values.sandboxNetwork ?? false, readOnly });
}

async function runAsSet(command: string, settings: Settings, signal: AbortSignal): Promise<CheckResult> {
  const { workspace: cwd, secrets, values } = settings;
  const { runCheck } = await import("../../proof/check.ts");
  const { createShell } = await import("../../workspace/shell.ts");
  const sandbox = await sandboxFor(settings);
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
