import { type Evidence, proofOf } from "../plan/task.ts";
import { PROOF_TONES, STATUS_TONES, TASK_MARKS } from "../report/marks.ts";
import { PROOF_WORDS, phrases, STATUS_WORDS, TASK_STATUS_WORDS, VERDICT_WORDS } from "../report/phrases.ts";
import { tail } from "../text/clip.ts";
import type { Phrase } from "../text/phrase.ts";
import { plain, plainLine } from "../text/plain.ts";
import type { Look } from "../text/style.ts";
import { idsShown } from "../work/board/phrases.ts";
import type { BoardTask } from "../work/board/task.ts";
import type { WorkOutcome } from "../work/board/work.ts";
import { boardWords } from "./phrases.ts";

/** Most text needs no cleaning, and a list has tens of thousands of fields. */
const line = (text: string, limit = Number.POSITIVE_INFINITY): string =>
  text.length <= limit && !/[\p{C}\p{Zl}\p{Zp}]/u.test(text) ? text : plainLine(text, limit);

const indented = (text: string, margin: string): string => plain(text).replaceAll("\n", `\n${margin}`);

function stateOf(task: BoardTask, isReady: boolean | undefined): Phrase {
  if (task.status === "completed") return PROOF_WORDS[proofOf(task)];
  if (task.status !== "pending" || isReady === undefined) return TASK_STATUS_WORDS[task.status];
  return isReady ? boardWords.ready : boardWords.waiting;
}

export function headline(task: BoardTask, { style, language }: Look, isReady?: boolean): string {
  const { mark, tone } = TASK_MARKS[task.status];
  const state = style(PROOF_TONES[proofOf(task)], `[${stateOf(task, isReady)[language]}]`);
  return `${style(tone, mark)} #${task.id} ${line(task.text)}  ${state}`;
}

/** One line a task, so that `grep` finds all of it. */
export function renderList(tasks: readonly BoardTask[], ready: ReadonlySet<number>, look: Look): string[] {
  const { style, language } = look;
  return tasks.map((task) => {
    const facts = [
      task.section && `(${line(tail(task.section, 80))})`,
      task.owner && boardWords.owner[language] + line(task.owner),
      task.after.length > 0 && boardWords.after[language] + idsShown(task.after),
      task.check && phrases.check[language] + line(task.check, 80),
      task.reason && boardWords.reason[language] + line(task.reason, 120),
    ].filter(Boolean);
    const head = headline(task, look, ready.has(task.id));
    return facts.length > 0 ? `${head}  ${style("dim", facts.join("  "))}` : head;
  });
}

function evidenceLines({ verdict, exitCode, time, output }: Evidence, { style, language }: Look): string[] {
  const word = style(verdict === "passed" ? "green" : "red", VERDICT_WORDS[verdict][language]);
  const facts = [word, exitCode && phrases.exitCode(exitCode)[language], line(time)].filter(Boolean);
  const shown = output ? [style("dim", `  │ ${indented(output, "  │ ")}`)] : [];
  return [boardWords.lastRun[language] + facts.join(", "), ...shown];
}

/** All that the board knows of a task. */
export function renderTask(task: BoardTask, look: Look, isReady?: boolean): string[] {
  const { language } = look;
  const field = (label: Phrase, value: string | undefined): string[] =>
    value ? [label[language] + indented(value, "  ")] : [];
  const checkLabel = phrases.byAuthor[task.author];
  const details = [
    ...(task.section ? [`(${line(task.section)})`] : []),
    ...(task.notes ? [`│ ${indented(task.notes, "│ ")}`] : []),
    ...field({ en: `${checkLabel.en}: `, zh: `${checkLabel.zh}：` }, task.check),
    ...field(boardWords.folder, task.folder === "." ? undefined : task.folder),
    ...field(boardWords.after, task.after.map((id) => `#${id}`).join(", ")),
    ...field(boardWords.owner, task.owner),
    ...field(boardWords.branch, task.branch),
    ...field(boardWords.commit, task.commit),
    ...field(boardWords.reason, task.reason),
    ...(task.evidence ? evidenceLines(task.evidence, look) : []),
    ...(task.conversation ? [phrases.toReview(line(task.conversation))[language]] : []),
  ];
  return [headline(task, look, isReady), ...details.map((each) => `  ${each.replaceAll("\n", "\n  ")}`)];
}

/** The closing account of a worker. */
export function renderWork({ status, reasons, attempts }: WorkOutcome, look: Look): string[] {
  const { style, language } = look;
  const title =
    status === "idle"
      ? boardWords.idle[language]
      : phrases.status[language] + style(STATUS_TONES[status], STATUS_WORDS[status][language]);
  return [
    style("bold", title),
    ...reasons.map((reason) => `  - ${plain(reason).replaceAll("\n", "\n    ")}`),
    ...attempts.toSorted((a, b) => a.task.id - b.task.id).map(({ task }) => `  ${headline(task, look)}`),
  ];
}
