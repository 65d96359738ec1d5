import { nextTask } from "../plan/order.ts";
import type { TestChange } from "../plan/outcome.ts";
import { reasons } from "../plan/phrases.ts";
import { type Evidence, isOpen, type Task } from "../plan/task.ts";
import { renderList } from "./list.ts";
import { describeRun } from "./refusal-wording.ts";
import type { PlanToolStyle } from "./rules.ts";
import { statusCall, toolNames } from "./wording.ts";

const MAX_LISTED = 30;

/** What holds the finish. */
export interface Unfinished {
  open: Task[];
  failingGoals: Evidence[];
  protectedChanges: { path: string; restore: string }[];
}

const note = (tag: string, ...lines: (string | false | undefined)[]): string =>
  `<${tag}>\n${lines.filter(Boolean).join("\n")}\n</${tag}>`;

const firstFew = (lines: readonly string[]): string[] =>
  lines.length > MAX_LISTED ? [...lines.slice(0, MAX_LISTED), `and ${lines.length - MAX_LISTED} more`] : [...lines];

const failure = ({ id, evidence }: Task): string[] =>
  evidence && evidence.verdict !== "passed" ? [`The check of #${id}, ${describeRun(evidence)}`] : [];

export const reminder = (tasks: readonly Task[], style: PlanToolStyle): string =>
  note(
    "reminder",
    `Keep the plan true: if a task is done or has changed, say so with ${toolNames(style).update}.`,
    renderList(tasks),
  );

export const reminderOfNoPlan = (tasks: readonly Task[], style: PlanToolStyle): string =>
  note(
    "reminder",
    `No task is open. If several steps remain, plan them with ${toolNames(style).create}; otherwise carry on.`,
    tasks.length > 0 && renderList(tasks),
  );

export const replan = (observations: readonly string[], tasks: readonly Task[], style: PlanToolStyle): string =>
  note(
    "replan",
    ...observations,
    `Work out why. Then plan what you will do differently with ${toolNames(style).create}, or mark the task blocked.`,
    tasks.length > 0 && renderList(tasks),
  );

export const testsChanged = (changes: readonly TestChange[]): string =>
  note(
    "notice",
    ...firstFew(changes.map((change) => reasons.testChanged(change).en)),
    "This changes what your work is judged by, so the run is flagged for the user's review. Undoing it clears the flag. If the change is right, keep it and explain it in your answer.",
  );

export function sendBack(left: Unfinished, tasks: readonly Task[], style: PlanToolStyle, canAskUser: boolean): string {
  const next = left.open.length > 0 ? nextTask(tasks) : undefined;
  const ask = canAskUser ? " If you need the user, call ask_user." : "";
  return note(
    "notice",
    "You have not finished.",
    ...firstFew(
      left.protectedChanges.map(
        ({ path, restore }) => `${path} is protected and has changed. Undo that with: ${restore}`,
      ),
    ),
    ...left.failingGoals.map((evidence) => `The user's goal ${describeRun(evidence)}`),
    ...left.open.flatMap(failure),
    next
      ? `Do task #${next.id} now, then call ${statusCall(style, next.id, "completed")}. If it cannot be done, call ${statusCall(style, next.id, "blocked")}.${ask}`
      : `Words change no file: call a tool now to find the cause or to fix it.${ask} If it cannot be done honestly, say why.`,
    left.open.length > 0 && renderList(tasks),
  );
}

export const planWanted = (style: PlanToolStyle): string =>
  note("notice", `The user wants a plan, and there is none yet. Write it with ${toolNames(style).create}.`);

/** What the user demands of every turn, or `""`. */
export function terms(goal: readonly string[], protect: readonly string[]): string {
  return [
    ...goal.map((command) => `Goal: \`${command}\` must pass. The harness runs it when you stop.`),
    ...(protect.length > 0 ? [`Do not change these protected files: ${protect.join(", ")}`] : []),
  ].join("\n");
}

export const TERMS_LIFTED = "The user has lifted the goal.";

export function briefing(
  usersTerms: string,
  tasks: readonly Task[],
  changedFiles: readonly string[],
): string | undefined {
  const open = tasks.filter(isOpen);
  if (!usersTerms && open.length === 0 && changedFiles.length === 0) return undefined;
  return note(
    "notice",
    usersTerms,
    changedFiles.length > 0 && `Files that you have changed so far: ${firstFew(changedFiles).join(", ")}`,
    ...open.flatMap(failure),
    open.length > 0 && `This plan is open:\n${renderList(tasks, { details: true })}`,
  );
}
