import { applyEdit } from "../plan/edit.ts";
import { explainFault } from "../plan/phrases.ts";
import { isOpen, type NewTask, type Task } from "../plan/task.ts";
import { UserError } from "../text/phrase.ts";
import { type Context, commitTasks, termsFor, updateTurn } from "./context.ts";
import { PLAN_EDITED, planRejected } from "./wording.ts";

function adoptEditedPlan(context: Context, proposed: readonly Task[], edited: readonly NewTask[]): void {
  const known = context.state.tasks;
  const tasks = applyEdit(known, { kind: "add", tasks: edited }, termsFor(context, "user"));
  if (!Array.isArray(tasks)) throw new UserError(explainFault(tasks));
  const keepUntouched = (task: Task): Task => {
    const same = proposed.find((each) => each.text === task.text && each.check === task.check);
    return same ? { ...task, author: "model", once: same.once, files: same.files } : task;
  };
  commitTasks(context, [...known, ...tasks.slice(known.length).map(keepUntouched)], "user");
}

/** Lets the person see a new plan first. Returns why the model's call does not go through as it was written. */
export async function reviewNewPlan(
  context: Context,
  after: readonly Task[],
  signal: AbortSignal,
): Promise<string | undefined> {
  const before = context.state.tasks;
  const proposed = after.filter((task) => !before.some((old) => old.id === task.id));
  if (!context.reviewPlan || proposed.length === 0 || before.some(isOpen)) return undefined;
  const review = await context.reviewPlan(proposed, signal);
  if (review.answer === "reject") {
    updateTurn(context, { review: "rejected" });
    return planRejected(review.note);
  }
  for (const { check } of review.answer === "edit" ? review.tasks : proposed) if (check) context.permitted.add(check);
  updateTurn(context, { review: review.answer === "edit" ? "edited" : undefined });
  if (review.answer === "accept") return undefined;
  adoptEditedPlan(context, proposed, review.tasks);
  return PLAN_EDITED;
}
