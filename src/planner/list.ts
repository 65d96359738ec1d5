import { TASK_STATUSES, type Task, type TaskStatus } from "../plan/task.ts";
import { oneLine } from "../text/clip.ts";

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

/** The plan as the model sees it. `details` adds each check with its latest verdict. */
export function renderList(tasks: readonly Task[], { details = false } = {}): string {
  const completed = tasks.filter((task) => task.status === "completed").length;
  return [...tasks.map((task) => renderTask(task, details)), `(${completed}/${tasks.length} completed)`].join("\n");
}

export function countByStatus(tasks: readonly Task[]): string {
  return TASK_STATUSES.map((status) => `${tasks.filter((task) => task.status === status).length} ${status}`).join(", ");
}
