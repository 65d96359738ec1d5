import type { NewTask } from "../plan/task.ts";
import { groupBy } from "../system/group-by.ts";
import { atLine } from "../system/phrases.ts";
import { readUserFile } from "../system/user-file.ts";
import { head, oneLine, tail } from "../text/clip.ts";
import { type Phrase, UserError, type Warn } from "../text/phrase.ts";
import { type Draft, draftsOf } from "./drafts.ts";
import { type Doubt, doubted, faults, noTasks } from "./phrases.ts";
import { piecesOf, type Report } from "./pieces.ts";
import { allOf, readText } from "./syntax.ts";

export const MAX_PLAN_BYTES = 2 * 2 ** 20;
const MAX_SECTION_LENGTH = 400;

/** None of these decides what is prose, code or comment, and some take time with the square of a line. */
const UNNEEDED = ["attention", "labelStartImage", "labelStartLink", "labelEnd", "autolink", "characterReference"];

/** A task of a plan file. */
export interface PlanItem extends Omit<NewTask, "files"> {
  /** The box is ticked, which is only a claim. */
  completed: boolean;
  /** Counts from 1. */
  line: number;
  /** Nothing waits for it, and a plan is complete without it. */
  optional?: boolean;
  /** The headings and tasks that it is under, from the outermost in. */
  section?: string;
  /** What else the file says about it, as Markdown. */
  notes?: string;
  /** Its `after:` lines, as they were typed. */
  after?: { line: number; names: string; source: string }[];
}

export interface LocatedItem extends PlanItem {
  /** The places in the line between which the box's mark lies. */
  mark: { start: number; end: number };
}

/**
 * Takes text with `\n` line ends. `name` is what messages call the file. Throws a `UserError` that names the line, and
 * warns of lines that look like a task or a check and are not read as one.
 */
export type PlanParser = (text: string, name: string, warn?: Warn) => LocatedItem[];

/** Of too much, the innermost titles are kept. */
export function sectionOf(titles: readonly string[]): string | undefined {
  const short = titles.flatMap((title) => oneLine(head(title, MAX_SECTION_LENGTH)) || []);
  return tail(short.join(" > "), MAX_SECTION_LENGTH).trim() || undefined;
}

function itemOf(draft: Draft, { fail }: Report): LocatedItem[] {
  const { at, box, lines, checks, after } = draft;
  const text = readText(lines.join(" "));
  // Editors leave an empty box at the end of a list.
  if (text === "") return checks.length === 0 ? [] : fail(at.line, faults.noText);
  const once = checks.some((check) => check.once);
  if (once && !checks.every((check) => check.once)) fail(at.line, faults.mixedOnce);
  const section = sectionOf(draft.titles);
  const notes = draft.notes.join("").trim();
  return [
    {
      text,
      ...(checks.length > 0 && { check: allOf(checks.flatMap((check) => check.commands)) }),
      ...(once && { once }),
      completed: box.ticked,
      line: at.line,
      ...(box.optional && { optional: true }),
      ...(section && { section }),
      ...(notes && { notes }),
      ...(after.length > 0 && { after }),
      mark: { start: at.offset + box.start, end: at.offset + box.end },
    },
  ];
}

/** For those who must parse without waiting. This parser also accepts a text with no tasks. */
export async function loadPlanParser(): Promise<PlanParser> {
  const { fromMarkdown } = await import("mdast-util-from-markdown");
  const options = { extensions: [{ disable: { null: UNNEEDED } }] };
  return (text, name, warn) => {
    const doubts: { line: number; doubt: Doubt }[] = [];
    const report: Report = {
      fail(line: number, fault: Phrase): never {
        throw new UserError(atLine(name, line, fault));
      },
      doubt: (line, doubt) => void doubts.push({ line, doubt }),
    };
    const pieces = piecesOf(text, (part) => fromMarkdown(part, options), report);
    const items = draftsOf(pieces, text.split("\n"), report).flatMap((draft) => itemOf(draft, report));
    for (const [doubt, alike] of groupBy(doubts, (each) => each.doubt)) {
      const lines = alike.map(({ line }) => line);
      warn?.(doubted(name, lines, doubt));
    }
    return items;
  };
}

/** The tasks of a checklist, in the order of their lines. Throws a `UserError` for a mistake, and if there are none. */
export async function parsePlan(text: string, name: string, warn?: Warn): Promise<PlanItem[]> {
  const items = (await loadPlanParser())(text, name, warn);
  if (items.length === 0) throw new UserError(noTasks(name));
  return items.map(({ mark: _, ...item }) => item);
}

/** The tasks that a plan needs to be complete. One that has only optional tasks needs those. */
export function required<Item extends PlanItem>(items: readonly Item[], name: string, warn?: Warn): Item[] {
  const isSpare = (item: Item): boolean => item.optional === true && !item.completed;
  const spare = items.filter(isSpare).map((item) => item.line);
  if (spare.length === 0 || spare.length === items.length) return [...items];
  warn?.(doubted(name, spare, "optional"));
  return items.filter((item) => !isSpare(item));
}

/** The tasks that a checklist is judged by. */
export const readPlanFile = async (path: string, warn?: Warn): Promise<PlanItem[]> =>
  required(await parsePlan(readUserFile(path, { maxBytes: MAX_PLAN_BYTES }), path, warn), path, warn);
