import { readFileSync } from "node:fs";
import { loadFlawFinder } from "../checks/can-fail.ts";
import type { Task } from "../plan/task.ts";
import { writeAtomically } from "../system/atomic-write.ts";
import { byteLocator, decodeText } from "../system/encoding.ts";
import { atLine } from "../system/phrases.ts";
import { readUserFile } from "../system/user-file.ts";
import { type Phrase, UserError, type Warn } from "../text/phrase.ts";
import { followItems, pair } from "./follow.ts";
import { type LocatedItem, loadPlanParser, MAX_PLAN_BYTES, type PlanItem, required } from "./parse.ts";
import { noTasks } from "./phrases.ts";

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

/** The line ends of `readUserFile`, whose text the items were read from. */
const LINE_END = /\r+\n|\r|\n/g;

const flipped = (item: LocatedItem): LocatedItem => ({
  ...item,
  completed: !item.completed,
  mark: { start: item.mark.start, end: item.mark.start + 1 },
});

/**
 * The file with each box as its task's status has it, and its items as they then are. Undefined where no box need
 * change. Every other byte stays.
 */
function tickBoxes(
  bytes: Uint8Array,
  items: readonly LocatedItem[],
  tasks: readonly Task[],
): { bytes: Uint8Array; items: LocatedItem[] } | undefined {
  const wrong = [...pair(items, tasks)].filter(([item, task]) => item.completed !== (task.status === "completed"));
  const decoded = wrong.length > 0 ? decodeText(bytes) : undefined;
  if (!decoded) return undefined;
  const { text, encoding } = decoded;
  const lineStarts = [
    text.search(/[^\ufeff]/),
    ...[...text.matchAll(LINE_END)].map((end) => end.index + end[0].length),
  ];
  const locate = byteLocator(bytes, decoded);
  const parts: Uint8Array[] = [];
  let kept = 0;
  for (const [{ line, mark, completed }] of wrong) {
    const lineStart = lineStarts[line - 1] ?? 0;
    const code = (completed ? " " : "x").charCodeAt(0);
    const unit = encoding === "utf-16le" ? [code, 0] : encoding === "utf-16be" ? [0, code] : [code];
    parts.push(bytes.subarray(kept, locate(lineStart + mark.start)), Uint8Array.from(unit));
    kept = locate(lineStart + mark.end);
  }
  const changed = new Set(wrong.map(([item]) => item));
  return {
    bytes: Buffer.concat([...parts, bytes.subarray(kept)]),
    items: items.map((item) => (changed.has(item) ? flipped(item) : item)),
  };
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
