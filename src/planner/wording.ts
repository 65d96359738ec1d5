import type { Found, TestChange } from "../plan/findings.ts";
import { nextTask } from "../plan/order.ts";
import { reasons } from "../plan/phrases.ts";
import type { Fault } from "../plan/rules.ts";
import { type Evidence, isOpen, TASK_STATUSES, type Task, type TaskStatus } from "../plan/task.ts";
import { oneLine } from "../text/clip.ts";
import type { DriftCause } from "./options.ts";
import type { PlanToolStyle } from "./rules.ts";

const BOXES: Record<TaskStatus, string> = {
  pending: "[ ]",
  in_progress: "[>]",
  completed: "[x]",
  cancelled: "[-]",
  blocked: "[!]",
};

function renderTask(task: Task, details: boolean): string {
  const isOut = task.status === "blocked" || task.status === "cancelled";
  const reason = task.reason ? `: ${oneLine(task.reason, 200)}` : "";
  const line = `${BOXES[task.status]} #${task.id}: ${task.text}${isOut ? ` (${task.status}${reason})` : ""}`;
  if (!details || !task.check) return line;
  const traits = [task.author === "user" && "the user's", task.once && "once", task.evidence?.verdict].filter(Boolean);
  return `${line}\n    check${traits.length > 0 ? ` (${traits.join(", ")})` : ""}: ${oneLine(task.check)}`;
}

const LONG_PLAN = 50;
const [TASKS_BEHIND, TASKS_AHEAD] = [3, 17];

/** Every plan result repeats the list, so that of a long plan keeps to the present place and the model's own tasks. */
function shownOf(tasks: readonly Task[]): readonly Task[] {
  if (tasks.length <= LONG_PLAN) return tasks;
  const next = nextTask(tasks) ?? tasks.find(isOpen);
  const present = next ? tasks.indexOf(next) : tasks.length;
  const isNear = (place: number): boolean => place >= present - TASKS_BEHIND && place < present + TASKS_AHEAD;
  return tasks.filter(
    (task, place) => isNear(place) || task.status === "in_progress" || (task.author === "model" && isOpen(task)),
  );
}

/** The plan as the model sees it. `details` gives every task, and each check with its latest verdict. */
export function renderList(tasks: readonly Task[], { details = false } = {}): string {
  const completed = tasks.filter((task) => task.status === "completed").length;
  const shown = details ? tasks : shownOf(tasks);
  const left = shown.length < tasks.length ? [`(${tasks.length - shown.length} other tasks are not shown)`] : [];
  return [...shown.map((task) => renderTask(task, details)), ...left, `(${completed}/${tasks.length} completed)`].join(
    "\n",
  );
}

export function countByStatus(tasks: readonly Task[]): string {
  return TASK_STATUSES.map((status) => `${tasks.filter((task) => task.status === status).length} ${status}`).join(", ");
}

export const NOTES_ANNOUNCEMENT =
  "The harness may send a note such as a <reminder>. Answer it with tool calls, not with a note.";

export const PLAN_FIRST = {
  auto: "You need a plan to change a second file.",
  required: "You need an open plan to change a file or run a command.",
  advisory: "",
};

export const EXAMPLES = {
  create: 'todo_create {"tasks":[{"text":"First step"},{"text":"Second step"}]}',
  update: 'todo_update {"task_id":1,"new_status":"in_progress"}',
  write: 'todo_write {"todos":[{"content":"First step","status":"in_progress"}]}',
  todo: 'todo {"items":[{"text":"First step","status":"in_progress"}]}',
};

export const toolNames = (style: PlanToolStyle): { create: string; update: string } =>
  style === "list" ? { create: "todo_write", update: "todo_write" } : { create: "todo_create", update: "todo_update" };

/** A call that gives a task this status, in the style that the model was offered. */
function statusCall(style: PlanToolStyle, id: number, status: "completed" | "blocked" | "cancelled"): string {
  const needsReason = status !== "completed";
  return style === "list"
    ? `todo_write with #${id} ${status}${needsReason ? " and a reason" : ""}`
    : `todo_update {"task_id":${id},"new_status":"${status}"${needsReason ? ',"reason":"…"' : ""}}`;
}

export const PLANNED_ALREADY =
  "Those tasks are in the plan already, so nothing was added. Do the first open one now, with your other tools.";

export const PLAN_CHANGED = "Plan updated.";

export const CHECK_PASSED = "The check passed.";

export const NO_WITNESS =
  "It would pass without this job's changes too, so it does not prove the task. A test of the new behaviour would.";

export const NO_TEST_RAN = "[No test ran. Check the names and filters in the command.]";

export const REPLACING_FLAGS = " Replacing this check or cancelling the task would flag the run for the user's review.";

export const MAY_REPLACE =
  " All that fails here failed before your changes too. If it is no part of the job, you may replace the check with a narrower one, without a flag.";

export const DODGE_NOTED =
  "The task's earlier check had failed, so the run is flagged for the user's review. Only completing the task with that earlier check clears the flag.";

export const PLAN_EDITED =
  "The user edited your plan, and the list below is now the plan. Start on its first open task.";

export const HELD_BACK = {
  edited:
    "Not run, because the user has just edited the plan. Read the new list, then send the call again if it still fits.",
  rejected: "Not run, because the user turned the plan down. Propose another plan, or ask what they want.",
};

export const planRejected = (note: string | undefined): string =>
  `The user turned this plan down${note ? `: ${note}` : "."}\nPropose another plan, or ask what they want.`;

export const timedOut = (timeoutMs: number): string => `Timed out after ${timeoutMs / 1000} s.`;

export function observation(cause: DriftCause, subject: string, taskId: number | undefined): string {
  switch (cause) {
    case "check_keeps_failing":
      return `The check of task #${taskId} has failed three times running: ${oneLine(subject, 200)}`;
    case "call_repeats":
      return `The same ${subject} call got the same result three times running.`;
    case "outside_files":
      return `You changed ${subject}, which is outside the files that task #${taskId} declared.`;
  }
}

export const noSuchTool = (name: string, tools: readonly { name: string }[]): string =>
  `There is no tool named ${JSON.stringify(oneLine(name, 80))}. Call one of: ${tools.map((tool) => tool.name).join(", ")}.`;

export const PLAN_ONLY =
  "Not run. The user wants only a plan for now: read what you need, add the tasks, leave them pending, and stop.";

export const NO_SHELL = "You have no shell here, so your tasks can have no checks.";

export const describeCheckRules = (allow: readonly string[]): string =>
  allow.length === 0
    ? "No check of your own is permitted here: use only a check that the user gave, or none."
    : `Every part of a check must match one of: ${allow.map((rule) => `\`${oneLine(rule)}\``).join(", ")}.`;

const planExample = (style: PlanToolStyle): string => (style === "list" ? EXAMPLES.write : EXAMPLES.create);

export function describeFault(fault: Fault, style: PlanToolStyle): string {
  const { create, update } = toolNames(style);
  switch (fault.kind) {
    case "unknown_task":
      return `There is no task #${fault.id}. Use an id from the list below, or call ${create} with only the tasks to add.`;
    case "out_of_turn": {
      const { id, author } = fault.blocker;
      const otherWay = author === "model" ? `, or drop it with ${statusCall(style, id, "cancelled")}` : "";
      return `Task #${fault.task.id} must wait for #${id}. Do that one and call ${statusCall(style, id, "completed")}${otherWay}.`;
    }
    case "two_in_progress":
      return "Only one task can be in_progress. Call todo_write again with the others pending.";
    case "too_many":
      return `That makes ${fault.open} open tasks, and the limit is ${fault.limit}. Call ${create} with fewer, larger tasks.`;
    case "bad_text":
      return `A task needs 1 to ${fault.limit} characters of text, not ${fault.length}. A valid call: ${planExample(style)}`;
    case "long_check":
      return `A check has at most ${fault.limit} characters. Put it in a script, and call ${update} with a check that runs it.`;
    case "needs_reason":
      return fault.move === "replace_check"
        ? `Replacing the check of #${fault.task.id} needs a reason. Call ${update} again with "reason".`
        : `That needs a reason. Call ${statusCall(style, fault.task.id, fault.move === "block" ? "blocked" : "cancelled")}.`;
    case "omitted":
      return `The list leaves out the open task #${fault.task.id}. Call todo_write with it included, or with a "reason" to cancel it.`;
    case "users_task":
      return `The user wrote task #${fault.task.id}, so you cannot change, move or cancel it. Do it as written, or call ${statusCall(style, fault.task.id, "blocked")}.`;
  }
}

export const checkRefused = (check: string, why: string, tool: string): string =>
  `The check \`${oneLine(check, 200)}\` is refused, and the plan is unchanged. ${why} Call ${tool} again now, with another check or with none.`;

/** How a check ended, and the end of its output. */
function describeRun({ command, verdict, exitCode, output }: Evidence): string {
  const how = verdict === "failed" ? "failed" : "could not run";
  return `\`${oneLine(command, 300)}\` ${how}${exitCode === null ? "" : ` (exit code ${exitCode})`}:\n${output.trim() || "(no output)"}`;
}

export function checkFailed(id: number, evidence: Evidence, style: PlanToolStyle): string {
  const isReplaceable = evidence.verdict === "could_not_run" && evidence.author === "model";
  const otherWay = isReplaceable
    ? `If the command is wrong, call ${toolNames(style).update} with another check and a reason.`
    : `If it cannot be done, call ${statusCall(style, id, "blocked")}.`;
  return `Task #${id} is not completed. Its check ${describeRun(evidence)}\nFix the cause, then call ${statusCall(style, id, "completed")}. ${otherWay}`;
}

export function planFirst(style: PlanToolStyle, firstFile?: string): string {
  const why = firstFile ? `Changing another file besides ${firstFile} needs a plan.` : "This needs an open plan.";
  return `Not run. ${why} List the steps that remain, as in ${planExample(style)}, then send this call again.`;
}

export const fileIsProtected = (path: string): string =>
  `The user has protected ${path}, so it cannot be changed. You can read it; make your change in another file.`;

const MAX_LISTED = 30;

/** What holds the finish. */
export interface Unfinished {
  open: Task[];
  failingGoals: Evidence[];
  findings: Found[];
  protectedChanges: { path: string; restore(): string }[];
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

export const testsAccepted = (paths: readonly string[]): string =>
  note(
    "notice",
    `The user has seen and accepted your change to ${firstFew(paths).join(", ")}. It is not flagged: keep it.`,
  );

export const testsEdited = (changes: readonly TestChange[]): string =>
  note(
    "notice",
    `You changed what the work is judged by: ${firstFew(changes.map(({ path }) => path)).join(", ")}`,
    "The originals will be run on your final code. If one fails, or a test is newly skipped, the user is asked to review. Where the request changes what a test expects, keep your edit and say so in your answer.",
  );

const TO_MEND: Partial<Record<Found["kind"], string>> = {
  no_witness:
    " The user requires proof: add a test that runs the new behaviour, and a task with it as the check if the project has no suite.",
  untested_change: " Add a test of what it does, or remove it if nothing needs it.",
  refuted: "\nMake it pass. If it misreads the request, leave the code and say why: the user will decide.",
  refused: " Read the refusals, and make the calls as they say.",
};

export function sendBack(left: Unfinished, tasks: readonly Task[], style: PlanToolStyle, canAskUser: boolean): string {
  const next = left.open.length > 0 ? nextTask(tasks) : undefined;
  const ask = canAskUser ? " If you need the user, call ask_user." : "";
  return note(
    "notice",
    "You have not finished.",
    ...firstFew(
      left.protectedChanges.map(
        ({ path, restore }) => `${path} is protected and has changed. Undo that with: ${restore()}`,
      ),
    ),
    ...left.failingGoals.map((evidence) => `The user's goal ${describeRun(evidence)}`),
    ...firstFew(left.findings.map(({ kind, phrase }) => `${phrase.en}${TO_MEND[kind] ?? ""}`)),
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
export function terms(goal: readonly string[], protect: readonly string[], suites: readonly string[]): string {
  return [
    ...goal.map((command) => `Goal: \`${command}\` must pass. The harness runs it when you stop.`),
    ...suites.flatMap((command) =>
      goal.includes(command)
        ? []
        : `When you stop, the harness runs \`${command}\` and tells you if anything broke. Let a new test show that your change works.`,
    ),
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

export const userUndid = (paths: readonly string[]): string =>
  note("notice", `The user ran an undo, so these files are not as you left them: ${firstFew(paths).join(", ")}`);
