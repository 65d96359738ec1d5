import type { TestChange } from "../plan/findings.ts";
import { taskInProgress } from "../plan/order.ts";
import type { Prover, ProverOptions, Seen } from "../proof/prover.ts";
import { type Context, updateTurn } from "./context.ts";
import { observeDrift } from "./drift.ts";

/** A sub-agent answers only for those of its changes that are also changes to the user's files. */
function against<Change extends { path: string }>(context: Context, find: (prover: Prover) => Change[]): Change[] {
  const changes = find(context.prover);
  if (!context.parent || changes.length === 0) return changes;
  return find(context.parent).filter(({ path }) => changes.some((change) => change.path === path));
}

export const testChanges = (context: Context): TestChange[] => against(context, (prover) => prover.testChanges());

export const protectedChanges = (context: Context): ReturnType<Prover["protectedChanges"]> =>
  against(context, (prover) => prover.protectedChanges());

export async function matchesAny(globs: readonly string[], path: string): Promise<boolean> {
  return globs.length > 0 && (await import("../system/glob.ts")).globMatcher(globs)(path);
}

/** Puts what tools have changed down to the task in progress. */
async function onSeen(context: Context, { aimedAt, ...seen }: Seen): Promise<void> {
  const task = taskInProgress(context.state.tasks);
  updateTurn(context, { sendBacks: 0 });
  context.emit({ type: "files_changed", ...seen, taskId: task?.id });
  if (!task?.files) return;
  for (const path of aimedAt.filter((each) => seen.paths.includes(each))) {
    if (!(await matchesAny(task.files, path))) observeDrift(context, "outside_files", path, task.id);
  }
}

/** How a planner follows its prover. */
export const proverCallbacks = (context: () => Context): Partial<ProverOptions> => ({
  isBusy: () => context().isBusy?.() ?? context().state.turn.ranCommand === true,
  task: () => taskInProgress(context().state.tasks)?.id,
  onSeen: (seen) => onSeen(context(), seen),
  onStart({ isPartial }): void {
    if (isPartial) context().emit({ type: "watch_partial" });
  },
});
