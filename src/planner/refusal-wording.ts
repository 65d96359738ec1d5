import type { Fault } from "../plan/fault.ts";
import type { Evidence } from "../plan/task.ts";
import { oneLine } from "../text/clip.ts";
import type { PlanToolStyle } from "./rules.ts";
import { EXAMPLES, statusCall, toolNames } from "./wording.ts";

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
export function describeRun({ command, verdict, exitCode, output }: Evidence): string {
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
