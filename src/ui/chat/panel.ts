import { visibleWidth } from "@earendil-works/pi-tui";
import { isOpen, proofOf, type Task } from "../../plan/task.ts";
import { PROOF_TONES, TASK_MARKS } from "../../report/marks.ts";
import { PROOF_WORDS, phrases as shared } from "../../report/phrases.ts";
import type { Look } from "../../text/style.ts";
import { brief, cut, wrap } from "./layout.ts";
import { phrases } from "./phrases.ts";

const BAR_WIDTH = 20;

export interface Panel {
  tasks: readonly Task[];
  goal: readonly string[];
  /** The task whose check is running, and for how long. */
  checking?: { taskId: number; elapsed: string };
  /** Shows each task's check too. */
  detailed?: boolean;
}

/** A cancelled task counts neither as done nor as left to do. */
function heading(tasks: readonly Task[], width: number, { style, language }: Look): string {
  const total = tasks.filter((task) => task.status !== "cancelled").length;
  const done = tasks.filter((task) => task.status === "completed").length;
  const share = total === 0 ? 0 : done / total;
  const title = shared.plan[language];
  const figures = `${Math.floor(share * 100)}% ${done}/${total}`;
  const size = Math.max(0, Math.min(BAR_WIDTH, width - visibleWidth(title) - figures.length - 2));
  const filled = Math.floor(share * size);
  const bar = style("green", "█".repeat(filled)) + style("dim", "░".repeat(size - filled));
  return cut(`${style("bold", title)} ${bar} ${figures}`, width);
}

function tagOf(task: Task, { tasks, checking }: Panel, { style, language }: Look): string {
  if (checking?.taskId === task.id) return style("cyan", `[${phrases.checking[language]} ${checking.elapsed}]`);
  const proof = proofOf(task);
  const isPlainTick = proof === "unproven" && !tasks.some((each) => each.check);
  return proof === "open" || isPlainTick ? "" : style(PROOF_TONES[proof], `[${PROOF_WORDS[proof][language]}]`);
}

/** A task that needs more than `maxRows` is cut short, but keeps its tag. */
function taskRows(task: Task, panel: Panel, width: number, maxRows: number, look: Look): string[] {
  const { style, language } = look;
  const { mark, tone } = TASK_MARKS[task.status];
  const digits = String(panel.tasks.reduce((most, { id }) => Math.max(most, id), 0)).length;
  const lead = `${style(tone, mark)} ${style("dim", `#${task.id}`.padEnd(digits + 1))} `;
  const words = brief(task.text);
  const text =
    task.status === "in_progress" ? style("bold", words) : task.status === "cancelled" ? style("dim", words) : words;
  const reason = task.reason ? style("dim", phrases.why(brief(task.reason))[language]) : "";
  const tag = tagOf(task, panel, look);
  const tail = tag && ` ${tag}`;
  const all = wrap(text + reason, width, { lead });
  const indent = " ".repeat(digits + 4);
  if (visibleWidth((all.at(-1) ?? "") + tail) > width) all.push(indent.slice(1));
  const rows = all.slice(0, maxRows);
  const last = `${rows.pop()}${all.length > maxRows ? "…" : ""}`;
  rows.push(cut(cut(last, Math.max(1, width - visibleWidth(tail))) + tail, width));
  if (!panel.detailed || !task.check) return rows;
  const check = shared.byAuthor[task.author][language] + phrases.colon[language] + brief(task.check);
  return [...rows, ...wrap(style("dim", check), width, { lead: indent })];
}

/** The tasks round the current one that fit in `room` rows, with a row at each end for those that do not. */
function folded(tasks: readonly Task[], rowsOf: (task: Task) => string[], room: number, look: Look): string[] {
  const places = [tasks.findIndex((task) => task.status === "in_progress"), tasks.findIndex(isOpen)];
  const current = places.find((place) => place >= 0) ?? tasks.length - 1;
  const fold = (arrow: string, count: number): string[] =>
    count > 0 ? [look.style("dim", `${arrow} ${phrases.more(count)[look.language]}`)] : [];
  const span = (from: number, to: number): string[] => [
    ...fold("↑", from),
    ...tasks.slice(from, to).flatMap(rowsOf),
    ...fold("↓", tasks.length - to),
  ];
  let [from, to] = [current, current + 1];
  for (let size = 0; size < to - from; ) {
    size = to - from;
    if (to < tasks.length && span(from, to + 1).length <= room) to++;
    if (from > 0 && span(from - 1, to).length <= room) from--;
  }
  const rows = span(from, to);
  return rows.length <= room ? rows : tasks.slice(current, current + 1).flatMap(rowsOf);
}

/** No line is wider than `width`. There are at most `maxRows` of them, where that is 3 or more. */
export function renderPanel(panel: Panel, width: number, maxRows: number, look: Look): string[] {
  const { tasks, goal } = panel;
  const { style, language } = look;
  const goals = goal.length > 0 ? [style("dim", shared.goal[language] + goal.map(brief).join(" · "))] : [];
  if (tasks.length === 0) return [cut([style("dim", phrases.noPlan[language]), ...goals].join("  "), width)];
  const room = Math.max(1, maxRows - 1 - goals.length);
  const whole = tasks.length <= room ? tasks.flatMap((task) => taskRows(task, panel, width, room + 1, look)) : [];
  const rowsEach = Math.max(1, Math.min(3, room - 2));
  const rows =
    whole.length > 0 && whole.length <= room
      ? whole
      : folded(tasks, (task) => taskRows(task, panel, width, rowsEach, look), room, look);
  return [heading(tasks, width, look), ...rows, ...goals].map((line) => cut(line, width));
}
