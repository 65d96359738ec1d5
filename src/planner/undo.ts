// The user's view of a job's changes, and taking them back together with their tasks.

import { revise } from "../plan/edit.ts";
import type { Task } from "../plan/task.ts";
import type { JobFiles } from "../proof/job-files.ts";
import { undoing } from "../proof/phrases.ts";
import { type Undone, undo } from "../proof/undo.ts";
import { patchOf } from "../snapshot/patch.ts";
import { storeDamaged } from "../snapshot/phrases.ts";
import type { Change } from "../snapshot/store.ts";
import { UserError } from "../text/phrase.ts";
import { type Context, commitTasks, update } from "./context.ts";

/** `reopened` are the ids of tasks. */
export type UndoOutcome = Undone & { reopened: number[] };

async function openJob({ prover }: Context): Promise<JobFiles> {
  const files = await prover.open();
  if (files.state.isJobLost) throw new UserError(storeDamaged(files.store.folder));
  return files;
}

/** The latest job's plan, from the task `id` on. */
function tasksFrom({ state }: Context, { state: { job } }: JobFiles, id: number): [earlier: Task[], rest: Task[]] {
  const plan = job?.isOver || state.tasks.length === 0 ? (state.finishedPlan ?? []) : state.tasks;
  const place = job?.steps.some(({ task }) => task) ? plan.findIndex((task) => task.id === id) : -1;
  if (place < 0) throw new UserError(undoing.noSuchTask(id));
  return [plan.slice(0, place), plan.slice(place)];
}

/** What the latest job changed, or one task of it, as a patch. What checks made is left out. */
export async function diffJob(
  context: Context,
  taskId?: number,
  isInTurn = false,
): Promise<{ paths: string[]; patch: string }> {
  // A look between a tool's gate and its work would make that work pass for the user's.
  if (!isInTurn) await context.prover.catchUp();
  const files = await openJob(context);
  const { store, state } = files;
  if (taskId !== undefined) tasksFrom(context, files, taskId);
  const whole = state.job ? [{ before: state.job.start, after: state.job.end }] : [];
  const steps = taskId === undefined ? whole : (state.job?.steps.filter(({ task }) => task === taskId) ?? []);
  const isShown = ({ path }: Change): boolean => !store.entryAt(state.made, path);
  const changes = steps.flatMap(({ before, after }) => store.changes(before, after)).filter(isShown);
  return { paths: [...new Set(changes.map(({ path }) => path))], patch: await patchOf(store, changes) };
}

/** How a test or a protected file differs from what the user last accepted. */
export async function diffFile({ prover }: Context, path: string): Promise<string> {
  const { store, state, peek } = await prover.open();
  return patchOf(store, [{ path, before: store.entryAt(state.accepted, path), after: peek(path) }]);
}

/** Goes back to before the latest job, or before its task `taskId`. Straight after an undo, it takes that back. */
export async function undoJob(context: Context, taskId?: number): Promise<UndoOutcome> {
  const { prover } = context;
  await prover.look();
  await prover.handOver();
  const files = await openJob(context);
  const { job } = files.state;
  const { tasks, undone } = context.state;
  const isRedo = taskId === undefined && job?.undo !== undefined;
  const [earlier, rest] = taskId === undefined ? [[], job?.isOver ? [] : tasks] : tasksFrom(context, files, taskId);
  const first = job?.steps.findIndex((step) => rest.some(({ id }) => id === step.task)) ?? -1;
  // A plan that came after the job is not given up for the job's.
  const reopened = isRedo || (job?.isOver && tasks.length > 0) ? [] : rest.filter(({ status }) => status !== "pending");
  const reopen = (task: Task): Task => ({ ...revise(task, { status: "pending" }), evidence: undefined });

  const result = await undo(
    files,
    taskId === undefined ? undefined : first < 0 ? job?.steps.length : first,
    ({ paths }) => {
      update(context, { undone: { tasks, paths: [...new Set([...(undone?.paths ?? []), ...paths])] } });
      prover.forgetPasses();
      if (isRedo && undone) commitTasks(context, undone.tasks, "user");
      if (reopened.length > 0) commitTasks(context, [...earlier, ...rest.map(reopen)], "user");
      context.emit({ type: "undone", paths, taskId, isRedo });
    },
  );
  return { ...result, reopened: result.action === "undone" ? reopened.map(({ id }) => id) : [] };
}
