import { byId, hasOtherCheck } from "../plan/changes.ts";
import { applyEdit, type PlanEdit } from "../plan/edit.ts";
import { type Dodge, dodgesIn } from "../plan/ledger.ts";
import { explainFault } from "../plan/phrases.ts";
import { isOpen, type NewTask, type Task } from "../plan/task.ts";
import { messageOf, UserError } from "../text/phrase.ts";
import { refusal, type ToolResult } from "../tools/tool.ts";
import { permitCheck, prove } from "./checks.ts";
import { mayReplace, remarkOnFailure, remarkOnPass, weighPass } from "./comparing.ts";
import { type Context, commitTasks, compares, noteTry, termsFor, update, updateRound, updateTurn } from "./context.ts";
import type { PlanToolName } from "./plan-tools.ts";
import { isEnforced } from "./rules.ts";
import {
  CHECK_PASSED,
  checkFailed,
  checkRefused,
  countByStatus,
  DODGE_NOTED,
  describeFault,
  HELD_BACK,
  PLAN_CHANGED,
  PLAN_EDITED,
  PLAN_ONLY,
  PLANNED_ALREADY,
  planRejected,
  renderList,
} from "./wording.ts";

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
async function reviewNewPlan(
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

type CheckedTask = Task & { check: string };

/** The tasks with a check for which `isNew` holds, given the task as it was before the edit. */
function checkedTasks(
  context: Context,
  after: readonly Task[],
  isNew: (task: Task, old?: Task) => boolean,
): CheckedTask[] {
  if (!isEnforced(context.state.rules)) return [];
  const old = byId(context.state.tasks);
  return after.filter((task): task is CheckedTask => task.check !== undefined && isNew(task, old.get(task.id)));
}

const hasNewCheck = (task: Task, old?: Task): boolean => task.check !== old?.check;

const needsProof = (task: Task, old?: Task): boolean =>
  task.status === "completed" && (old?.status !== "completed" || hasOtherCheck(old, task));

/** Returns why the new checks of an edit, or a new plan as a whole, cannot be accepted. */
async function vet(
  context: Context,
  tool: PlanToolName,
  after: readonly Task[],
  signal: AbortSignal,
): Promise<string | undefined> {
  const written = checkedTasks(context, after, hasNewCheck).filter((task) => !context.functions.has(task.check));
  for (const { check } of written) {
    const flaw = await (await import("../checks/can-fail.ts")).whyCheckIsNoProof(check);
    if (flaw) return checkRefused(check, flaw, tool);
  }
  if (context.planOnly)
    return after.some((task) => task.status !== "pending" && task.status !== "cancelled") ? PLAN_ONLY : undefined;
  const objection = await reviewNewPlan(context, after, signal);
  if (objection) return objection;
  for (const { check } of written) {
    const denied = await permitCheck(context, check, signal, [...after]);
    if (denied) return checkRefused(check, denied, tool);
  }
  return undefined;
}

/** Whether an edit only adds what is open already. With a place, it may mean a step that is needed twice. */
function isRepeat(before: readonly Task[], planEdit: PlanEdit, after: readonly Task[]): boolean {
  if (planEdit.kind !== "add" || planEdit.before !== undefined) return false;
  const isPlanned = (task: Task): boolean =>
    before.some((old) => isOpen(old) && old.text === task.text && old.check === task.check);
  return after.length > before.length && after.slice(before.length).every(isPlanned);
}

/** Applies an edit whole or not at all. Its result does not yet end with the list. */
async function edit(
  context: Context,
  tool: PlanToolName,
  planEdit: PlanEdit,
  signal: AbortSignal,
): Promise<ToolResult> {
  const { style } = context.state.rules;
  const proposed = applyEdit(context.state.tasks, planEdit, termsFor(context, "model"));
  if (!Array.isArray(proposed)) return refusal(describeFault(proposed, style));
  if (compares(context) && isRepeat(context.state.tasks, planEdit, proposed))
    return refusal(context.planOnly ? PLAN_ONLY : PLANNED_ALREADY);
  const objection = await vet(context, tool, proposed, signal);
  if (objection) return refusal(objection);

  const completing = checkedTasks(context, proposed, needsProof);
  const mayReuse = completing.some((task) => context.prover.passOf(task.check));
  await (mayReuse ? context.prover.look() : context.prover.catchUp());
  const passes = new Map<number, Task["evidence"]>();
  const remarks: string[] = [];
  for (const { id, check, author, once } of completing) {
    const evidence = await prove(context, { command: check, author, purpose: "completion", taskId: id }, signal);
    if (evidence.verdict !== "passed")
      return refusal(checkFailed(id, evidence, style) + (await remarkOnFailure(context, evidence, signal)));
    const pass = once ? evidence : await weighPass(context, evidence, signal);
    passes.set(id, pass);
    remarks.push(...remarkOnPass(pass));
  }

  const { tasks: before, dodges } = context.state;
  const current = byId(before);
  // Running the checks may have renewed the evidence of tasks that the edit leaves alone.
  const withEvidence = (task: Task): Task => ({
    ...task,
    evidence: passes.get(task.id) ?? (task.evidence && current.get(task.id)?.evidence),
  });
  const newDodges = dodgesIn(before, proposed, context.prover.state.ledger, dodges);
  if (newDodges.length > 0) update(context, { dodges: [...dodges, ...newDodges] });
  if (commitTasks(context, proposed.map(withEvidence), "model", planEdit.reason))
    updateRound(context, { planChanged: true });
  const flagged: Dodge[] = [];
  for (const dodge of newDodges) if (!(await mayReplace(context, dodge.command, signal))) flagged.push(dodge);
  for (const dodge of flagged) context.emit({ type: "check_dodged", ...dodge });
  const lines = [
    ...(passes.size > 0 ? [CHECK_PASSED] : []),
    ...new Set(remarks),
    ...(flagged.length > 0 ? [DODGE_NOTED] : []),
  ];
  return { text: lines.join("\n"), isError: false };
}

async function answer(context: Context, name: PlanToolName, input: unknown, signal: AbortSignal): Promise<ToolResult> {
  if (name === "todo_list") return { text: countByStatus(context.state.tasks), isError: false };
  updateTurn(context, { touchedPlan: true });
  if (context.state.turn.review === "edited") return refusal(HELD_BACK.edited);
  const { readEdit } = await import("./read-edit.ts");
  let planEdit: PlanEdit;
  try {
    planEdit = readEdit(name, input);
  } catch (error) {
    return refusal(messageOf(error));
  }
  return edit(context, name, planEdit, signal);
}

/** Answers a call to a plan tool. The answer ends with the list, unless it is a success and `listFollows`. */
export async function callPlanTool(
  context: Context,
  name: PlanToolName,
  input: unknown,
  signal: AbortSignal,
  listFollows = false,
): Promise<ToolResult> {
  const { text, isError } = await answer(context, name, input, signal);
  if (name !== "todo_list") noteTry(context, !isError);
  if (listFollows && !isError && name !== "todo_list") return { text: text || PLAN_CHANGED, isError };
  const list = renderList(context.state.tasks, { details: name === "todo_list" });
  return { text: text ? `${text}\n${list}` : list, isError };
}
