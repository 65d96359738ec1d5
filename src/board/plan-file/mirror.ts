import { readFileSync } from "node:fs";
import type { Task } from "../../plan/task.ts";
import { UserError } from "../../text/phrase.ts";
import { writeAtomically } from "../../workspace/atomic-write.ts";
import { readUserFile } from "../../workspace/user-file.ts";
import { followItems } from "./follow.ts";
import { type LocatedItem, loadPlanParser, MAX_PLAN_BYTES, type PlanItem } from "./parse.ts";
import { noTasks } from "./phrases.ts";
import { tickBoxes } from "./tick.ts";

/** Keeps a plan and its file in step. Each call reads the file anew, and throws a `UserError` if it cannot. */
export interface Mirror {
  /** What the file held when it was opened. */
  items: readonly PlanItem[];
  tick(tasks: readonly Task[]): void;
  /** The plan with what the user has changed in the file since the last call. */
  follow(tasks: readonly Task[]): Task[];
}

export async function openMirror(path: string): Promise<Mirror> {
  const parse = await loadPlanParser();
  let last: { text: string; items: LocatedItem[] } | undefined;
  let followed: LocatedItem[] | undefined;

  function read(): LocatedItem[] {
    const text = readUserFile(path, { maxBytes: MAX_PLAN_BYTES });
    if (text !== last?.text) last = { text, items: parse(text, path) };
    return last.items;
  }

  const opened = read();
  if (opened.length === 0) throw new UserError(noTasks(path));
  return {
    items: opened,
    tick(tasks): void {
      const items = read();
      const ticked = tickBoxes(readFileSync(path), items, tasks);
      if (!ticked) return;
      writeAtomically(path, ticked);
      if (followed === items) followed = read();
    },
    follow(tasks): Task[] {
      const earlier = followed;
      followed = read();
      return followed === earlier ? [...tasks] : followItems(tasks, followed, earlier);
    },
  };
}
