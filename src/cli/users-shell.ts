import type { CheckResult } from "../plan/task.ts";
import { DEFAULT_CHECK_SECONDS } from "../planner/rules.ts";
import { createProver, type Prover } from "../proof/prover.ts";
import type { Settings } from "../settings/load.ts";
import { createShell, type Shell } from "../system/shell.ts";

export const checkTimeoutMs = ({ values }: Settings): number => (values.checkTimeout ?? DEFAULT_CHECK_SECONDS) * 1000;

/** Lends `work` a shell for the commands of a plan file, a workflow or the board. They need no permission. */
export async function withUsersShell<Value>(
  settings: Settings,
  work: (shell: Shell) => Promise<Value>,
): Promise<Value> {
  const { workspace: cwd, secrets, values } = settings;
  if (!values.sandbox) return work(createShell({ cwd, secrets }));
  const { openProtectingSandbox } = await import("../access/sandbox.ts");
  const network = values.sandboxNetwork ?? false;
  const sandbox = await openProtectingSandbox({ cwd, network }, () => values.protect ?? []);
  try {
    return await work(createShell({ cwd, secrets, sandbox }));
  } finally {
    await sandbox.close();
  }
}

/** A prover for the same commands. It only has to see that files changed, so it keeps nothing. */
export const usersProver = ({ workspace, home }: Settings): Prover =>
  createProver({ cwd: workspace, protect: [], exclude: [home], keeps: false });

export async function runUsersCheck(command: string, settings: Settings, signal: AbortSignal): Promise<CheckResult> {
  const { runCheck } = await import("../checks/run.ts");
  return withUsersShell(settings, (shell) => runCheck(command, { shell, timeoutMs: checkTimeoutMs(settings), signal }));
}
