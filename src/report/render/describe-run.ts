import { grouped } from "../../text/figures.ts";
import type { Language } from "../../text/phrase.ts";
import { STATUS_TONES, TASK_MARKS } from "../marks.ts";
import { STATUS_WORDS, TASK_STATUS_WORDS } from "../phrases.ts";
import type { RunReport, RunTask } from "../run.ts";
import { localTime } from "./history.ts";
import { MEANINGS, phrases, runWords, STATUS_NAMES } from "./phrases.ts";
import { type Card, gapRow, type Limits, type Pen, say, some, type View } from "./view.ts";

const EMPTY_CARD = { mark: "", flags: [], files: [], remarks: [], runs: [], callsTitle: "", calls: [] };

function cardOf(pen: Pen, task: RunTask): Card {
  const { merged, branch, commit, conversation, check, reason } = task;
  const { mark, tone } = TASK_MARKS[task.status];
  const facts = [
    ...(branch ? [commit ? runWords.merged(branch, commit.slice(0, 8)) : runWords.kept(branch)] : []),
    ...(merged?.body.split("\n").filter(Boolean).slice(1) ?? []),
    ...(conversation ? [`planproof report ${conversation}`] : []),
  ];
  return {
    ...EMPTY_CARD,
    id: `#${task.id}`,
    title: say(pen, task.text),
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

export function describeRun({ status, tasks, time, usage }: RunReport, language: Language, limits: Limits): View {
  const pen: Pen = { language, limits, hasCut: false };
  const done = tasks.filter((task) => task.status === "completed");
  const section = (title: string, own: readonly RunTask[]): View["sections"] => {
    const cards = some(
      pen,
      own,
      (task) => cardOf(pen, task),
      (text) => ({ ...EMPTY_CARD, title: text }),
      limits.cards,
    );
    return cards.length > 0 ? [{ title, cards, revisions: [] }] : [];
  };
  const sections = [
    ...section(
      runWords.open[language],
      tasks.filter((task) => task.status !== "completed"),
    ),
    ...section(runWords.done[language], done),
  ];
  const note = runWords.ofMerged[language];
  return {
    title: phrases.title[language],
    request: "",
    status: { text: STATUS_NAMES[status][language], tone: status === "unfinished" ? "yellow" : STATUS_TONES[status] },
    meaning: (status === "unfinished" ? runWords.underWay : MEANINGS[status])[language],
    figures: [
      { label: runWords.done[language], value: `${grouped(done.length)}/${grouped(tasks.length)}` },
      { label: phrases.tokensIn[language], value: grouped(usage.inputTokens), note },
      { label: phrases.tokensOut[language], value: grouped(usage.outputTokens), note },
    ],
    about: [runWords.title[language], ...(time ? [localTime(time)] : [])],
    sections,
    ...{ groups: [], audit: [], notices: [], turns: [] },
    isShortened: pen.hasCut,
  };
}
