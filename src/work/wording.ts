import { clipMiddle, oneLine } from "../text/clip.ts";
import { type BoardTask, wayTo } from "./board/task.ts";
import type { Failure } from "./parallel/coordinate.ts";

const MAX_EARLIER_TASKS = 10;
const MAX_NOTES_LENGTH = 30_000;

/** The request that a worker's agent gets. The planner tells it of the goal. */
export function requestFor(task: BoardTask, earlier: readonly BoardTask[], here: string): string {
  const way = wayTo(task, here);
  const done = earlier.filter((each) => each.status === "completed").slice(-MAX_EARLIER_TASKS);
  const notes = [
    `This is task #${task.id} of the project's board. Do this task only: the board is updated for you.`,
    way && `It was written in the folder ${way}, so its paths start there.`,
    done.length > 0 && `It follows these completed tasks:\n${done.map((each) => `- ${each.text}`).join("\n")}`,
  ];
  const details = task.notes && `The plan says:\n${clipMiddle(task.notes, MAX_NOTES_LENGTH)}`;
  const parts = [
    task.text,
    task.section && `It is part of: ${task.section}`,
    details,
    notes.filter(Boolean).join("\n"),
  ];
  return parts.filter(Boolean).join("\n\n");
}

export function taskLine(task: BoardTask): string {
  const facts = [
    task.status,
    task.section && `under: ${oneLine(task.section, 200)}`,
    task.owner && `owner: ${task.owner}`,
    task.after.length > 0 && `after: ${oneLine(task.after.join(","), 200)}`,
    task.check && `check: ${oneLine(task.check, 200)}`,
    task.reason && `reason: ${oneLine(task.reason, 200)}`,
  ];
  return `#${task.id}: ${task.text} (${facts.filter(Boolean).join("; ")})`;
}

export const LIST_DESCRIPTION =
  "List the project's board: tasks that outlive this conversation. Gives the open ones unless all is true.";

export const ADD_DESCRIPTION =
  "Put a task on the project's board for a later agent, which will see only its text. Not for your own plan. check: a command that fails until it is done. after: board ids it waits for.";

export const NO_TASKS = "The board has no such tasks.";

export const moreTasks = (left: number, offset: number): string =>
  `(${left} more. Call board_list again with offset ${offset}.)`;

export const added = (task: BoardTask): string => `Added to the board: ${taskLine(task)}`;

export const CHECK_HOLDS_KEY = "The check holds a key, and the board keeps none. Have the check read it from a file.";

export const notAdded = (why: string): string =>
  `${why} Nothing was added. board_list shows the ids. A valid call: board_add {"text":"Add a parser","check":"npm test"}`;

export const GO_ON = "The run was cut off. Go on with the job.";

export const tryAgain = (reason: string): string =>
  `The job is not done yet:\n${reason}\nFind the cause, and finish it.`;

/**
 * For the agent whose work the branch did not take. `conflicts` are the files that it has had to resolve, and
 * `ownChecks` are those that proved a task which has no check of the user's.
 */
export function notMerged(
  failures: readonly Failure[],
  conflicts: readonly string[],
  ownChecks: readonly string[],
): string {
  const why = failures.flatMap(({ kind, phrase, output }) =>
    kind === "merge_conflict" ? [] : [[phrase.en, output?.trim()].filter(Boolean).join("\n")],
  );
  return [
    "Your change was not merged. The files here are now the branch as other tasks have left it, with your change applied.",
    ...why,
    ...(conflicts.length > 0
      ? [`There was a merge conflict in: ${conflicts.join(", ")}. Resolve it, and leave no conflict markers.`]
      : []),
    ...(ownChecks.length > 0
      ? [`Prove it again on these files, with a new plan. Your checks were:\n${ownChecks.join("\n")}`]
      : []),
    "Finish your task so that the other tasks' work is kept and their checks pass. Do not commit.",
  ].join("\n\n");
}
