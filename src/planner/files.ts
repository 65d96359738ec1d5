import type { TestChange } from "../plan/findings.ts";
import { voidPasses } from "../plan/ledger.ts";
import { taskInProgress } from "../plan/order.ts";
import type { Watch } from "../proof/watch.ts";
import { type Context, update, updateTurn } from "./context.ts";
import { observeDrift } from "./drift.ts";
import { NOTHING_UNSEEN } from "./state.ts";

/** The watch on the workspace. The first call takes the baseline, so a job that changes nothing never pays for one. */
export async function openWatch(context: Context): Promise<Watch> {
  if (!context.watch) {
    const { createWatch } = await import("../proof/watch.ts");
    const { cwd, folder, exclude, state } = context;
    context.watch = createWatch({ ...state.rules, cwd, folder, exclude, state: state.watch });
    if (!state.watch && context.watch.isPartial()) context.emit({ type: "watch_partial" });
  }
  return context.watch;
}

/** The watch, if a baseline was ever taken. Without one, no tool has changed anything. */
export async function existingWatch(context: Context): Promise<Watch | undefined> {
  return context.watch ?? (context.state.watch && openWatch(context));
}

/** A sub-agent answers only for those of its changes that are also changes to the user's files. */
function against<Change extends { path: string }>(context: Context, find: (watch: Watch) => Change[]): Change[] {
  const changes = context.watch ? find(context.watch) : [];
  const parents = changes.length > 0 ? context.parent?.watch() : undefined;
  return parents ? find(parents).filter(({ path }) => changes.some((change) => change.path === path)) : changes;
}

export const testChanges = (context: Context): TestChange[] => against(context, (watch) => watch.testChanges());

export const protectedChanges = (context: Context): ReturnType<Watch["protectedChanges"]> =>
  against(context, (watch) => watch.protectedChanges());

export function voidAllPasses(context: Context): void {
  const { ledger } = context.state;
  if (ledger.some((record) => record.pass)) update(context, { ledger: voidPasses(ledger) });
}

export async function matchesAny(globs: readonly string[], path: string): Promise<boolean> {
  return globs.length > 0 && (await import("../system/glob.ts")).globMatcher(globs)(path);
}

async function look(context: Context, only: readonly string[] | undefined): Promise<void> {
  const written = context.state.unseen.paths;
  const paths = (await existingWatch(context))?.look("tools", only) ?? [];
  update(context, { unseen: NOTHING_UNSEEN });
  if (paths.length === 0) return;
  const task = taskInProgress(context.state.tasks);
  voidAllPasses(context);
  updateTurn(context, { sendBacks: 0 });
  context.emit({ type: "files_changed", paths, taskId: task?.id });
  if (!task?.files) return;
  for (const path of written.filter((each) => paths.includes(each))) {
    if (!(await matchesAny(task.files, path))) observeDrift(context, "outside_files", path, task.id);
  }
}

/** Finds what changing tools have done since the last look, and puts it down to the task in progress. */
export async function catchUp(context: Context): Promise<void> {
  const { paths, anywhere } = context.state.unseen;
  if (anywhere || paths.length > 0) await look(context, anywhere ? undefined : paths);
}

/** Looks at every file, since a background process can change one without any tool. Do so before trusting a pass. */
export const lookEverywhere = (context: Context): Promise<void> => look(context, undefined);

/** Puts what changes while `run` runs down to a check, and not to the model. */
export async function asCheck<Value>(context: Context, run: () => Promise<Value>): Promise<Value> {
  await catchUp(context);
  const watch = await openWatch(context);
  // Should the process die during the check, what the check did must not pass for the user's edits.
  update(context, { unseen: { paths: [], anywhere: true } });
  try {
    return await run();
  } finally {
    // A check's own output is no change, but a check that alters the work may have broken what another one proved.
    if (watch.look("check").length > 0) voidAllPasses(context);
    update(context, { unseen: NOTHING_UNSEEN });
  }
}
