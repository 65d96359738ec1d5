import { reasons } from "../../plan/phrases.ts";
import { tail } from "../../text/clip.ts";
import { duration } from "../../text/figures.ts";
import type { Phrase } from "../../text/phrase.ts";
import { plain } from "../../text/plain.ts";
import { PROOF_TONES } from "../marks.ts";
import { PROOF_WORDS, phrases as shared, VERDICT_WORDS } from "../phrases.ts";
import { noWork } from "../plans.ts";
import type { CallReport, CheckReport, GoalReport, Report, Revision, TaskReport, Work } from "../report.ts";
import { withProbeMarks } from "../scrutiny.ts";
import { AUTHORS, CALL_RESULTS, changePhrase, jobWords, PURPOSES, phrases } from "./phrases.ts";
import {
  type Badge,
  type Card,
  diffOf,
  emptyCard,
  gapRow,
  type Pen,
  type Row,
  type Section,
  say,
  sectionOf,
  some,
  someLines,
} from "./view.ts";

type Unit = Report["roundUnit"];

const MARKS: Record<TaskReport["proof"], string> = {
  proven: "✓",
  unproven: "?",
  failing: "✗",
  open: "○",
  blocked: "!",
  cancelled: "–",
};

function callRow(pen: Pen, unit: Unit, call: CallReport): Row {
  const by = call.subagent === null ? "" : `[${shared.subagent(call.subagent)[pen.language]}] `;
  const row = {
    when: say(pen, phrases.round(unit, call.round)),
    text: by + say(pen, call.name),
    code: say(pen, call.subject),
  };
  if (call.result === "ran") return row;
  const message = call.message?.replace(/^Error: /, "");
  const note = [CALL_RESULTS[call.result][pen.language], message].filter(Boolean).join(phrases.colon[pen.language]);
  return { ...row, tone: "yellow", note: say(pen, note) };
}

function outputOf(pen: Pen, output: string): string {
  const whole = plain(output).replace(/^\n+/, "").trimEnd();
  if (whole.length <= pen.limits.block) return whole;
  pen.hasCut = true;
  return pen.limits.block === 0 ? "" : `…${tail(whole, pen.limits.block)}`;
}

function runRow(pen: Pen, unit: Unit, run: CheckReport, shownCommand: string | null): Card["runs"][number] {
  const passed = run.verdict === "passed";
  const exit = passed || run.exitCode === null ? [] : [shared.exitCode(run.exitCode)];
  const notes = [PURPOSES[run.purpose], ...exit, run.reused ? phrases.reused : duration(run.durationMs)];
  return {
    when: say(pen, phrases.round(unit, run.round)),
    text: say(pen, VERDICT_WORDS[run.verdict]),
    // That a goal fails before the work is expected.
    tone: passed ? "green" : run.purpose === "baseline" ? "dim" : "red",
    code: run.command === shownCommand ? undefined : say(pen, run.command),
    note: notes.map((note) => say(pen, note)).join(" · "),
    output: outputOf(pen, run.output),
  };
}

function workCard(pen: Pen, unit: Unit, work: Work, command: string | null = null): Omit<Card, "title"> {
  const { probes = [], changedAgain } = work.probed ?? {};
  const runGap = (text: string): Card["runs"][number] => ({ ...gapRow(text), output: "" });
  return {
    mark: "·",
    flags: [],
    files: someLines(pen, work.files),
    diff: diffOf(
      pen,
      work.patch && withProbeMarks(work.patch, probes, pen.language, (path) => !changedAgain?.includes(path)),
    ),
    remarks: work.patch === null && work.files.length > 0 ? [say(pen, phrases.noDiff)] : [],
    runs: some(pen, work.checks, (run) => runRow(pen, unit, run, command), runGap, Math.ceil(pen.limits.rows / 8)),
    callsTitle: say(pen, phrases.calls(work.calls.length)),
    calls: some(pen, work.calls, (call) => callRow(pen, unit, call), gapRow),
  };
}

const staleBadge = (pen: Pen): Badge => ({ text: say(pen, phrases.stale), tone: "yellow" });

function flagsOf({ notices }: Report, plan: number, task: TaskReport): Phrase[] {
  return notices.flatMap((notice) => {
    if (notice.plan !== plan) return [];
    if (notice.type === "check_dodged" && notice.taskId === task.id) return reasons.dodged(notice);
    return notice.type === "test_changed" && task.files.includes(notice.change.path)
      ? reasons.testChanged(notice.change)
      : [];
  });
}

function taskCard(pen: Pen, unit: Unit, task: TaskReport, flags: readonly Phrase[]): Card {
  const { check, proof, stale } = task;
  const tone = proof === "proven" && flags.length > 0 ? "yellow" : PROOF_TONES[proof];
  const label = say(pen, phrases.checkBy[task.author]) + (task.once ? phrases.once[pen.language] : "");
  return {
    ...workCard(pen, unit, task, check),
    id: `#${task.id}`,
    flags: someLines(pen, flags),
    title: say(pen, task.text),
    mark: stale ? MARKS.unproven : MARKS[proof],
    badge: stale ? staleBadge(pen) : { text: say(pen, PROOF_WORDS[proof]), tone },
    check: check === null ? { label: say(pen, phrases.noCheck) } : { label, command: say(pen, check) },
    reason: task.reason === null ? undefined : say(pen, task.reason),
  };
}

function goalCard(pen: Pen, unit: Unit, { check, verdict, stale, checks }: GoalReport): Card {
  const proof = verdict === null ? "open" : stale ? "unproven" : verdict === "passed" ? "proven" : "failing";
  const text = say(pen, verdict === null ? shared.notRun : VERDICT_WORDS[verdict]);
  return {
    ...workCard(pen, unit, { ...noWork(), checks }, check),
    title: say(pen, phrases.goal),
    mark: MARKS[proof],
    badge: stale ? staleBadge(pen) : { text, tone: PROOF_TONES[proof] },
    check: { label: say(pen, phrases.checkBy.user), command: say(pen, check) },
  };
}

function revisionRow(pen: Pen, unit: Unit, { round, by, changes, reason }: Revision): Row {
  const { language } = pen;
  const what = someLines(pen, changes.map(changePhrase)).join(phrases.semicolon[language]);
  const isRoutine = changes.every((change) => change.kind === "added" || change.kind === "status") && !reason;
  return {
    when: say(pen, phrases.round(unit, round)),
    text: AUTHORS[by][language] + phrases.colon[language] + what,
    tone: isRoutine ? undefined : "yellow",
    note: reason ? say(pen, phrases.reason[language] + phrases.colon[language] + reason) : undefined,
  };
}

/** The goal, each plan, and whatever was done outside them. */
export function describeWork(pen: Pen, report: Report): Section[] {
  const { roundUnit: unit, plans } = report;
  const titleOf = (plan: number): Phrase => {
    const job = report.jobs.length > 1 && report.jobs.find((each) => each.plans.includes(plan));
    return job ? jobWords.planOf(plan, job.number) : plans.length > 1 ? phrases.planNumber(plan) : shared.plan;
  };
  const perPlan = Math.ceil(pen.limits.cards / Math.min(plans.length, pen.limits.rows));
  const planSections = some(
    pen,
    plans,
    ({ number, tasks, revisions }): Section => ({
      title: say(pen, titleOf(number)),
      cards: some(pen, tasks, (task) => taskCard(pen, unit, task, flagsOf(report, number, task)), emptyCard, perPlan),
      revisions: some(pen, revisions, (revision) => revisionRow(pen, unit, revision), gapRow, pen.limits.rows * 2),
    }),
    (title) => ({ title, cards: [], revisions: [] }),
  );
  const goals = some(pen, report.goal, (goal) => goalCard(pen, unit, goal), emptyCard);
  const others = (["withoutPlan", "outsideTasks", "afterSendBack"] as const)
    .filter((key) => [report[key].calls, report[key].files, report[key].checks].some((list) => list.length > 0))
    .map((key) => ({ ...workCard(pen, unit, report[key]), title: say(pen, phrases[key]) }));
  const suite = { ...workCard(pen, unit, { ...noWork(), checks: report.suite }), title: say(pen, phrases.suite) };
  return [
    ...sectionOf(pen, phrases.usersGoal, goals),
    ...planSections,
    ...sectionOf(pen, phrases.otherWork, report.suite.length > 0 ? [...others, suite] : others),
  ];
}
