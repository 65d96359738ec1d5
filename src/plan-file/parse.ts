import type { NewTask } from "../plan/task.ts";
import { atLine } from "../system/phrases.ts";
import { readUserFile } from "../system/user-file.ts";
import { type Phrase, UserError } from "../text/phrase.ts";
import { faults, noTasks } from "./phrases.ts";
import { type Piece, type ProseLine, piecesOf } from "./pieces.ts";
import {
  allOf,
  type Box,
  boxOf,
  commandsIn,
  isUnfinished,
  type Label,
  labelOf,
  readText,
  splitOffCheck,
} from "./syntax.ts";

export const MAX_PLAN_BYTES = 2 * 2 ** 20;

/** A task of a plan file. */
export interface PlanItem extends Omit<NewTask, "files"> {
  /** The box is ticked, which is only a claim. */
  completed: boolean;
  /** Counts from 1. */
  line: number;
}

export interface LocatedItem extends PlanItem {
  /** The places in the line between which the box's mark stands. */
  mark: { start: number; end: number };
}

/** Takes text with `\n` line ends. `name` is what errors call the file. Throws a `UserError` that names the line. */
export type PlanParser = (text: string, name: string) => LocatedItem[];

interface Draft {
  at: ProseLine;
  box: Box;
  lines: string[];
  checks: { commands: string[]; once: boolean }[];
}

type Fail = (line: number, fault: Phrase) => never;

const isPlainProse = (piece: Piece | undefined): piece is ProseLine =>
  piece?.kind === "prose" && !boxOf(piece.content) && !labelOf(piece.content);

/** Takes the lines that belong to a check off `upcoming`, whose next piece is its last. */
function takeCommands(label: Label, at: ProseLine, upcoming: Piece[], fail: Fail): string[] {
  const take = (first: string, line: number): string[] => {
    let source = first;
    for (let next = upcoming.at(-1); next?.kind === "prose" && next.continues; next = upcoming.at(-1)) {
      if (!isUnfinished(source)) break;
      source += `\n${next.content}`;
      upcoming.pop();
    }
    const commands = commandsIn(source);
    return Array.isArray(commands) ? commands : fail(line, commands);
  };
  if (label.rest) return take(label.rest, at.line);
  const commands: string[] = [];
  for (let next = upcoming.at(-1); next; next = upcoming.at(-1)) {
    const isCode = next.kind === "code" && commands.length === 0 && next.content.trim() !== "";
    const isBelow = isPlainProse(next) && (next.continues || next.indent >= at.indent);
    const isCommand = next.content.startsWith("`") || next.indent > at.indent || commands.length === 0;
    if (!isCode && !(isBelow && isCommand)) break;
    upcoming.pop();
    if (isCode) return [next.content.trim()];
    commands.push(...take(next.content, next.line));
  }
  return commands.length > 0 ? commands : fail(at.line, faults.noCommand);
}

function draftsOf(pieces: readonly Piece[], fail: Fail): Draft[] {
  const upcoming = pieces.toReversed();
  const drafts: Draft[] = [];
  /** The tasks that a check could still belong to, from the outermost in. */
  let open: Draft[] = [];
  let inText: Draft | undefined;
  const addCheck = (owner: Draft, label: Label, at: ProseLine): void => {
    owner.checks.push({ commands: takeCommands(label, at, upcoming, fail), once: label.once });
    inText = undefined;
  };
  const addText = (draft: Draft, source: string, at: ProseLine): void => {
    const { text, label } = splitOffCheck(source);
    draft.lines.push(text);
    inText = draft;
    if (label) addCheck(draft, label, at);
  };
  for (let piece = upcoming.pop(); piece; piece = upcoming.pop()) {
    const { indent } = piece;
    const outer = open.filter((draft) => draft.at.indent < indent);
    const box = piece.kind === "prose" ? boxOf(piece.content) : undefined;
    const label = piece.kind === "prose" ? labelOf(piece.content) : undefined;
    if (piece.kind === "prose" && box) {
      const draft: Draft = { at: piece, box, lines: [], checks: [] };
      drafts.push(draft);
      open = [...outer, draft];
      addText(draft, box.rest, piece);
    } else if (piece.kind === "prose" && label && !isTitle(label, outer, upcoming.at(-1))) {
      addCheck(outer.at(-1) ?? open.at(-1) ?? fail(piece.line, faults.noOwner), label, piece);
    } else if (piece.kind === "prose" && piece.continues) {
      if (inText) addText(inText, piece.content, piece);
    } else {
      open = outer;
      inText = undefined;
    }
  }
  return drafts;
}

/** "Checks:" above a checklist is that list's title. */
const isTitle = (label: Label, outer: readonly Draft[], next: Piece | undefined): boolean =>
  label.rest === "" && outer.length === 0 && next?.kind === "prose" && boxOf(next.content) !== undefined;

function itemOf({ at, box, lines, checks }: Draft, fail: Fail): LocatedItem[] {
  const text = readText(lines.join(" "));
  // Editors leave an empty box at the end of a list.
  if (text === "") return checks.length === 0 ? [] : fail(at.line, faults.noText);
  const once = checks.some((check) => check.once);
  if (once && !checks.every((check) => check.once)) fail(at.line, faults.mixedOnce);
  return [
    {
      text,
      ...(checks.length > 0 && { check: allOf(checks.flatMap((check) => check.commands)) }),
      ...(once && { once }),
      completed: box.ticked,
      line: at.line,
      mark: { start: at.offset + box.start, end: at.offset + box.end },
    },
  ];
}

/** For those who must parse without waiting. This parser also accepts a text with no tasks. */
export async function loadPlanParser(): Promise<PlanParser> {
  const { fromMarkdown } = await import("mdast-util-from-markdown");
  return (text, name) => {
    const fail: Fail = (line, fault) => {
      throw new UserError(atLine(name, line, fault));
    };
    const pieces = piecesOf(text, fromMarkdown, (line) => labelOf(line) !== undefined);
    return draftsOf(pieces, fail).flatMap((draft) => itemOf(draft, fail));
  };
}

/** The tasks of a checklist, in the order of their lines. Throws a `UserError` for a mistake, and if there are none. */
export async function parsePlan(text: string, name: string): Promise<PlanItem[]> {
  const items = (await loadPlanParser())(text, name);
  if (items.length === 0) throw new UserError(noTasks(name));
  return items.map(({ mark: _, ...item }) => item);
}

export const readPlanFile = async (path: string): Promise<PlanItem[]> =>
  parsePlan(readUserFile(path, { maxBytes: MAX_PLAN_BYTES }), path);
