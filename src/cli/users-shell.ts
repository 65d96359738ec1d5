import { createShell, type Shell } from "../workspace/shell.ts";
import type { Settings } from "./settings/load.ts";

const DEFAULT_CHECK_SECONDS = 600;

export const checkTimeoutMs = ({ values }: Settings): number => (values.checkTimeout ?? DEFAULT_CHECK_SECONDS) * 1000;

/** Lends `work` a shell for the commands of a plan file, a workflow or the board. They need no permission. */
export async function withUsersShell<Value>(
  settings: Settings,
  work: (shell: Shell) => Promise<Value>,
): Promise<Value> {
  const { workspace: cwd, secrets, values } = settings;
  if (!values.sandbox) return work(createShell({ cwd, secrets }));
  const [{ openSandbox }, { protectedPaths }] = await Promise.all([
    import("../workspace/sandbox.ts"),
    import("../proof/protected-files.ts"),
  ]);
  const readOnly = (): string[] => protectedPaths(cwd, values.protect ?? []);
  const sandbox = await openSandbox({ cwd, network: values.sandboxNetwork ?? false, readOnly });
  try {
    return await work(createShell({ cwd, secrets, sandbox }));
  } finally {
    await sandbox.close();
  }
}
