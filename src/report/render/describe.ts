import { reasons } from "../../plan/phrases.ts";
import { clipMiddle } from "../../text/clip.ts";
import { duration, grouped } from "../../text/figures.ts";
import type { Language, Phrase } from "../../text/phrase.ts";
import { plain } from "../../text/plain.ts";
import type { Tone } from "../../text/style.ts";
import { driftSeen, sentBack, phrases as shared } from "../phrases.ts";
import { type AuditAnswer, FLAGS, type Notice, type Report, type TurnReport } from "../report.ts";
import { describeHeadline, describeJobs, statusBadge } from "./describe-jobs.ts";
import { describeWork } from "./describe-work.ts";
import { ANSWERS, gapPhrase, jobWords, passedChecks, phrases, QUESTIONS } from "./phrases.ts";
import { gapRow, type Limits, type Pen, type Row, say, some, someLines, type View } from "./view.ts";

const MAX_AUDIT_LINES = 6;
const SHORTEST_MESSAGE = 200;

const ANSWER_MARKS: Record<AuditAnswer["answer"], [mark: string, tone: Tone]> = {
  yes: ["✓", "green"],
  partly: ["!", "yellow"],
  no: ["✗", "red"],
  not_applicable: ["–", "dim"],
};

/** A pass is worth what its check is, so the audit says who wrote the checks. */
function authorsOfPasses({ plans, goal }: Report): Phrase[] {
  const proven = plans.flatMap((plan) => plan.tasks).filter((task) => task.proof === "proven" && !task.stale);
  const goals = goal.filter((each) => each.verdict === "passed" && !each.stale);
  const users = new Set([...goals, ...proven.filter((task) => task.author === "user")].map(({ check }) => check));
  const models = new Set(proven.map(({ check }) => check).filter((check) => !users.has(check)));
  return users.size + models.size > 0 ? [passedChecks(models.size, users.size)] : [];
}

function auditRow(pen: Pen, report: Report, { question, answer, gaps }: AuditAnswer): View["audit"][number] {
  const [mark, tone] = ANSWER_MARKS[answer];
  const lines = gaps.map((gap) => gapPhrase(gap, report.plans.length > 1));
  const details = [...lines, ...(question === "claims_proven" ? authorsOfPasses(report) : [])];
  // The rules allow a small change without a plan, so it is no cause for alarm.
  const isSmall = question === "planned_first" && answer === "no" && report.withoutPlan.files.length === 1;
  return {
    question: say(pen, QUESTIONS[question]),
    answer: { text: say(pen, ANSWERS[answer]), tone: isSmall ? "yellow" : tone },
    mark: isSmall ? "!" : mark,
    details: someLines(pen, details, MAX_AUDIT_LINES),
  };
}

function noticePhrase(notice: Notice): Phrase {
  switch (notice.type) {
    case "reminder":
      return shared.reminded;
    case "compacted":
      return phrases.compacted;
    case "watch_partial":
      return gapPhrase({ kind: notice.type }, false);
    case "sent_back":
      return sentBack(notice);
    case "drift":
      return driftSeen(notice.cause, notice.subject);
    case "test_changed":
      return reasons.testChanged(notice.change);
    case "protected_changed":
      return reasons.protectedChanged(notice.path);
    case "check_dodged":
      return reasons.dodged(notice);
    case "accepted":
      return jobWords.accepted([notice.path]);
    case "undone":
      return jobWords.undid(notice);
    case "redone":
      return jobWords.redid;
    case "warning":
      return { en: notice.message, zh: notice.message };
  }
}

function noticeRow(pen: Pen, { roundUnit }: Report, notice: Notice): Row {
  const isFlag = FLAGS.includes(notice.type);
  const isRoutine = notice.type === "reminder" || notice.type === "compacted";
  return {
    when: say(pen, phrases.round(roundUnit, notice.round)),
    text: say(pen, noticePhrase(notice)),
    tone: isFlag ? "red" : isRoutine ? undefined : "yellow",
  };
}

function figuresOf(pen: Pen, report: Report): View["figures"] {
  const { usage, rounds, filesChanged } = report;
  const tasks = report.plans.flatMap((plan) => plan.tasks);
  const proven = tasks.filter((task) => task.proof === "proven" && !task.stale);
  const figures = [
    tasks.length > 0 && { label: phrases.tasksProven, value: `${proven.length}/${tasks.length}` },
    { label: phrases.files, value: grouped(filesChanged.length) },
    rounds > 0 && { label: phrases.rounds[report.roundUnit], value: grouped(rounds) },
    { label: phrases.time, value: duration(report.durationMs) },
    usage && {
      label: phrases.tokensIn,
      value: grouped(usage.inputTokens),
      note: usage.cachedTokens > 0 ? say(pen, phrases.cached(usage)) : undefined,
    },
    usage && { label: phrases.tokensOut, value: grouped(usage.outputTokens) },
  ];
  return figures.flatMap((figure) => (figure ? { ...figure, label: say(pen, figure.label) } : []));
}

function turnView(pen: Pen, turn: TurnReport, isLast: boolean): View["turns"][number] {
  const message = (label: Phrase, text: string): View["turns"][number]["messages"][number] => {
    const whole = plain(text).trim();
    const limit = Math.max(SHORTEST_MESSAGE, pen.limits.block);
    pen.hasCut ||= whole.length > limit;
    return { label: say(pen, label), text: clipMiddle(whole, limit) };
  };
  const requests = some(
    pen,
    turn.requests,
    (text) => message(phrases.request, text),
    (text) => message(phrases.request, text),
  );
  return {
    title: say(pen, phrases.turn(turn.number)),
    status: statusBadge(pen, turn.status),
    note: duration(turn.durationMs),
    reasons: isLast ? [] : someLines(pen, turn.reasons),
    messages: [...requests, message(phrases.answer, turn.answer)].filter(({ text }) => text !== ""),
  };
}

export function describeReport(report: Report, language: Language, limits: Limits): View {
  const pen: Pen = { language, limits, hasCut: false };
  const { turns } = report;
  const audit = report.audit.map((finding) => auditRow(pen, report, finding));
  const models = [...new Set(turns.flatMap(({ model }) => model ?? []))].filter((model) => model !== report.host);
  const started = report.startedAt.replace(/T(\d\d:\d\d).*Z$/, " $1 UTC");
  const gapTurn = (title: string): View["turns"][number] => ({
    title,
    status: { text: "", tone: "dim" },
    note: "",
    reasons: [],
    messages: [],
  });
  const view = {
    title: say(pen, phrases.title),
    ...describeHeadline(pen, report),
    audit,
    figures: figuresOf(pen, report),
    about: someLines(pen, [report.conversation, started, ...(report.host ? [report.host] : []), ...models]),
    sections: [...describeJobs(pen, report), ...describeWork(pen, report)],
    notices: some(pen, report.notices, (notice) => noticeRow(pen, report, notice), gapRow, limits.rows * 2),
    turns: some(pen, turns, (turn) => turnView(pen, turn, turn === turns.at(-1)), gapTurn),
  };
  return { ...view, isShortened: pen.hasCut };
}
