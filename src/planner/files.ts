import type { Found, TestChange } from "../plan/findings.ts";
import { taskInProgress } from "../plan/order.ts";
import { isOpen } from "../plan/task.ts";
import type { Prover, ProverOptions, Seen } from "../proof/prover.ts";
import { type Context, compares, updateTurn } from "./context.ts";
import { observeDrift } from "./drift.ts";

/** A sub-agent answers only for those of its changes that are also changes to the user's files. */
function against<Change extends { path: string }>(context: Context, find: (prover: Prover) => Change[]): Change[] {
  const changes = find(context.prover);
  if (!context.parent || changes.length === 0) return changes;
  return find(context.parent).filter(({ path }) => changes.some((change) => change.path === path));
}

export const testChanges = (context: Context): TestChange[] => against(context, (prover) => prover.testChanges());

/** The tests that flag the job: those that the comparison disputes, or without one, all that look weakened. */
export function flaggedTests(context: Context): TestChange[] {
  const weakened = testChanges(context);
  const disputed = context.prover.comparison?.found.flatMap(
    ({ kind, path }) => (kind === "test_changed" && path) || [],
  );
  // With a person present, a plan that is still open has yet to come to its comparison.
  if (!disputed) return compares(context) && context.attended && context.state.tasks.some(isOpen) ? [] : weakened;
  const changed = filesChanged(context);
  return [...new Set(disputed)].map(
    (path) =>
      weakened.find((each) => each.path === path) ?? {
        path,
        kind: changed.includes(path) ? "lines_lost" : "skip_added",
      },
  );
}

export const filesChanged = ({ prover }: Context): string[] => prover.files?.changes().map(({ path }) => path) ?? [];

export const wasOnlyRefused = (context: Context): boolean =>
  compares(context) &&
  context.state.turn.tries === "refused" &&
  !context.state.turn.review &&
  context.state.tasks.length === 0 &&
  filesChanged(context).length === 0;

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

export async function acceptFile(context: Context, path: string): Promise<void> {
  const { prover } = context;
  (await prover.open()).accept(path);
  const { comparison } = prover;
  const isLifted = (found: Found): boolean => found.kind === "test_changed" && found.path === path;
  if (comparison) prover.comparison = { ...comparison, found: comparison.found.filter((found) => !isLifted(found)) };
  context.emit({ type: "accepted", path });
}
