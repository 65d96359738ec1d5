import type { Outcome } from "../agent/events.ts";
import { endsTheJob } from "../plan/outcome.ts";
import { proofOf } from "../plan/task.ts";
import type { PlanOutcome, TaskOutcome } from "../planner/interface.ts";
import type { Language } from "../text/phrase.ts";
import { plainLine } from "../text/plain.ts";
import type { Style } from "../text/style.ts";
import { type Group, type GroupLimits, groupsOf } from "./groups.ts";
import { PROOF_TONES, STATUS_TONES, TASK_MARKS } from "./marks.ts";
import { PROOF_WORDS, phrases, STATUS_WORDS, VERDICT_WORDS } from "./phrases.ts";

const MAX_FILES_SHOWN = 20;
const LIMITS: GroupLimits = { items: 6, detailed: 3, line: 1000 };
const DOCUMENT = /\.(?:md|markdown|txt|rst|adoc|org|tex|csv|tsv|ics|eml)$/i;

export const line = (text: string): string => plainLine(text, 300);

function taskLines(task: TaskOutcome, style: Style, language: Language): string[] {
  const { mark, tone } = TASK_MARKS[task.status];
  const proof = proofOf(task);
  const head = `  ${style(tone, mark)} #${task.id} ${line(task.text)}  ${style(PROOF_TONES[proof], `[${PROOF_WORDS[proof][language]}]`)}`;
  return task.check
    ? [head, style("dim", `      ${phrases.byAuthor[task.author][language]}: ${line(task.check)}`)]
    : [head];
}

/** A job such as a review, whose tasks were all done, with no code changed and no check to run. */
const hadNothingToCheck = ({ status, exitCode, tasks, goal, filesChanged }: PlanOutcome): boolean =>
  status === "unverified" &&
  exitCode === 0 &&
  goal.length === 0 &&
  filesChanged.every((path) => DOCUMENT.test(path)) &&
  tasks.length > 0 &&
  tasks.every((task) => task.status === "completed" && !task.check);

/** The bar keeps what a test printed from passing for a line of the summary. */
export const groupLines = (groups: readonly Group[], style: Style): string[] =>
  groups.flatMap(({ title, mark, tone, items, more }) => {
    const lines = items.flatMap(({ text, place, note, details }) => [
      [`${style(tone, mark)} ${text}`, place && style("dim", place), note && style("dim", `(${note})`)]
        .filter(Boolean)
        .join("  "),
      ...details.map((detail) => `  ${style("dim", "│")} ${detail}`),
    ]);
    if (more) lines.push(style("dim", `  ${more}`));
    return (title ? [style("bold", title), ...lines.map((each) => `  ${each}`)] : lines).map((each) => `  ${each}`);
  });

/** The status, why it is not `verified`, what comparing showed, each task with its proof, and the goal. */
export function renderVerdict(outcome: PlanOutcome, style: Style, language: Language): string[] {
  if (hadNothingToCheck(outcome)) {
    const { mark, tone } = TASK_MARKS.completed;
    return [
      style("bold", phrases.status[language] + STATUS_WORDS[outcome.status][language]),
      style("dim", `  ${phrases.nothingToCheck[language]}`),
      ...outcome.tasks.map((task) => `  ${style(tone, mark)} #${task.id} ${line(task.text)}`),
    ];
  }
  const goals = outcome.goal.map(({ check, verdict }) => {
    const word = (verdict ? VERDICT_WORDS[verdict] : phrases.notRun)[language];
    return `  ${phrases.goal[language]}${line(check)}  ${style(verdict === "passed" ? "green" : verdict ? "red" : "dim", `[${word}]`)}`;
  });
  const status = style(STATUS_TONES[outcome.status], STATUS_WORDS[outcome.status][language]);
  return [
    style("bold", phrases.status[language] + status),
    ...groupLines(groupsOf(outcome, language, LIMITS), style),
    ...outcome.tasks.flatMap((task) => taskLines(task, style, language)),
    ...goals,
  ];
}

/** The closing account of a run. With `saved`, it says how to go on or look closer. */
export function renderSummary(outcome: Outcome, style: Style, language: Language, { saved = false } = {}): string[] {
  const { status, filesChanged, conversation, rounds, usage } = outcome;
  const lines = renderVerdict(outcome, style, language);
  const shown = filesChanged.slice(0, MAX_FILES_SHOWN).map(line);
  if (shown.length > 0) lines.push(phrases.filesChanged(shown, filesChanged.length)[language]);
  if (rounds > 0) lines.push(style("dim", phrases.cost(rounds, usage)[language]));
  if (saved && conversation && rounds > 0 && status !== "answered") {
    lines.push(style("dim", (endsTheJob(status) ? phrases.toReview : phrases.toGoOn)(conversation)[language]));
  }
  return lines;
}
