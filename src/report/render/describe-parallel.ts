import { grouped } from "../../text/figures.ts";
import type { Language } from "../../text/phrase.ts";
import { STATUS_TONES, TASK_MARKS } from "../marks.ts";
import type { ParallelReport, ParallelTask } from "../parallel.ts";
import { STATUS_WORDS, TASK_STATUS_WORDS } from "../phrases.ts";
import { localTime } from "./history.ts";
import { MEANINGS, parallelWords, phrases, STATUS_NAMES } from "./phrases.ts";
import { type Card, emptyCard, gapRow, type Limits, type Pen, say, sectionOf, some, type View } from "./view.ts";

function cardOf(pen: Pen, task: ParallelTask): Card {
  const { merged, branch, commit, conversation, check, reason } = task;
  const { mark, tone } = TASK_MARKS[task.status];
  const facts = [
    ...(branch ? [commit ? parallelWords.merged(branch, commit.slice(0, 8)) : parallelWords.kept(branch)] : []),
    ...(merged?.body.split("\n").filter(Boolean).slice(1) ?? []),
    ...(conversation ? [`planproof report ${conversation}`] : []),
  ];
  return {
    ...emptyCard(say(pen, task.text)),
    id: `#${task.id}`,
    mark,
    badge: merged
      ? { text: say(pen, STATUS_WORDS[merged.status]), tone: STATUS_TONES[merged.status] }
      : { text: say(pen, TASK_STATUS_WORDS[task.status]), tone },
    check: {
      label: say(pen, check ? phrases.checkBy[task.author] : phrases.noCheck),
      command: check && say(pen, check),
    },
    reason: reason && say(pen, reason),
    runs: some(pen, facts, (fact) => gapRow(say(pen, fact)), gapRow).map((row) => ({ ...row, output: "" })),
  };
}

export function describeParallel(
  { status, tasks, time, usage }: ParallelReport,
  language: Language,
  limits: Limits,
): View {
  const pen: Pen = { language, limits, hasCut: false };
  const done = tasks.filter((task) => task.status === "completed");
  const open = tasks.filter((task) => task.status !== "completed");
  const cards = (own: readonly ParallelTask[]): Card[] =>
    some(pen, own, (task) => cardOf(pen, task), emptyCard, limits.cards);
  const sections = [
    ...sectionOf(pen, parallelWords.open, cards(open)),
    ...sectionOf(pen, parallelWords.done, cards(done)),
  ];
  const note = parallelWords.ofMerged[language];
  return {
    title: phrases.title[language],
    request: "",
    status: { text: STATUS_NAMES[status][language], tone: status === "unfinished" ? "yellow" : STATUS_TONES[status] },
    meaning: (status === "unfinished" ? parallelWords.underWay : MEANINGS[status])[language],
    figures: [
      { label: parallelWords.done[language], value: `${grouped(done.length)}/${grouped(tasks.length)}` },
      { label: phrases.tokensIn[language], value: grouped(usage.inputTokens), note },
      { label: phrases.tokensOut[language], value: grouped(usage.outputTokens), note },
    ],
    about: [parallelWords.title[language], ...(time ? [localTime(time)] : [])],
    sections,
    ...{ groups: [], audit: [], notices: [], turns: [] },
    isShortened: pen.hasCut,
  };
}
