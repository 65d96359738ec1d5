import { oneLine } from "../text/clip.ts";
import type { DriftCause } from "./events.ts";
import type { PlanToolStyle } from "./rules.ts";

export const NOTES_ANNOUNCEMENT =
  "The harness may send you a note such as a <reminder>. Answer it with tool calls, not with a note.";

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
export function statusCall(style: PlanToolStyle, id: number, status: "completed" | "blocked" | "cancelled"): string {
  const needsReason = status !== "completed";
  return style === "list"
    ? `todo_write with #${id} ${status}${needsReason ? " and a reason" : ""}`
    : `todo_update {"task_id":${id},"new_status":"${status}"${needsReason ? ',"reason":"…"' : ""}}`;
}

export const CHECK_PASSED = "The check passed.";

export const DODGE_NOTED =
  "That check had failed, so the run is flagged for the user's review. Completing the task with it clears the flag.";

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
