import { readFileSync } from "node:fs";
import { loadFlawFinder } from "../checks/can-fail.ts";
import type { Task } from "../plan/task.ts";
import { writeAtomically } from "../system/atomic-write.ts";
import { atLine } from "../system/phrases.ts";
import { readUserFile } from "../system/user-file.ts";
import { type Phrase, UserError, type Warn } from "../text/phrase.ts";
import { followItems } from "./follow.ts";
import { type LocatedItem, loadPlanParser, MAX_PLAN_BYTES, type PlanItem, required } from "./parse.ts";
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

/** A plan shows only a task's text, so one that is the same under two headings gets its heading. */
function toldApart(items: readonly LocatedItem[]): LocatedItem[] {
  const lastSections = new Map(items.map(({ text, section }) => [text, section]));
  const shared = new Set(items.flatMap(({ text, section }) => (lastSections.get(text) === section ? [] : text)));
  return items.map((item) =>
    item.section && shared.has(item.text)
      ? { ...item, text: `${item.text} (${item.section.split(" > ").at(-1)})` }
      : item,
  );
}

export async function openMirror(path: string, warn: Warn): Promise<Mirror> {
  const [parse, flawOf] = await Promise.all([loadPlanParser(), loadFlawFinder()]);
  const warnedOf = new Set<string>();
  let last: { text: string; items: LocatedItem[] } | undefined;
  let followed: LocatedItem[] | undefined;

  function warnOnce(warning: Phrase): void {
    if (!warnedOf.has(warning.en)) warn(warning);
    warnedOf.add(warning.en);
  }

  /** A check that cannot fail counts as none, as it does for `verify`. One that cannot run would trap the model. */
  function vetted(item: LocatedItem): LocatedItem {
    const flaw = item.check === undefined ? undefined : flawOf(item.check);
    if (!flaw) return item;
    const fault = atLine(path, item.line, flaw.why);
    if (flaw.kind === "not_bash") throw new UserError(fault);
    warnOnce(fault);
    return { ...item, check: undefined, once: undefined };
  }

  const readText = (): string => readUserFile(path, { maxBytes: MAX_PLAN_BYTES });
  function read(): LocatedItem[] {
    const text = readText();
    if (text !== last?.text)
      last = { text, items: toldApart(required(parse(text, path, warnOnce), path, warnOnce)).map(vetted) };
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
      writeAtomically(path, ticked.bytes);
      last = { text: readText(), items: ticked.items };
      if (followed === items) followed = ticked.items;
    },
    follow(tasks): Task[] {
      const earlier = followed;
      followed = read();
      return followed === earlier ? [...tasks] : followItems(tasks, followed, earlier);
    },
  };
}
