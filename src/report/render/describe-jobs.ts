import type { Phrase } from "../../text/phrase.ts";
import type { Tone } from "../../text/style.ts";
import type { Results } from "../groups.ts";
import { lastTurnOf } from "../jobs.ts";
import { STATUS_TONES } from "../marks.ts";
import type { JobReport, Report, TurnStatus } from "../report.ts";
import { jobWords, MEANINGS, STATUS_NAMES, WITNESSED } from "./phrases.ts";
import {
  type Badge,
  type Card,
  describeResults,
  emptyCard,
  type Pen,
  type Section,
  say,
  sectionOf,
  some,
  someLines,
  type View,
} from "./view.ts";

const NO_RESULTS = { reasons: [], findings: [], witnesses: [] };
const MARKS: Partial<Record<Tone, string>> = { green: "✓", yellow: "!", red: "✗" };

export const statusBadge = (pen: Pen, status: TurnStatus): Badge => ({
  text: say(pen, STATUS_NAMES[status]),
  tone: status === "unfinished" ? "red" : STATUS_TONES[status],
});

/** A status says nothing of files that the user has since taken back. */
function badgeOf(pen: Pen, { status, undos }: JobReport): Badge {
  if (undos.length === 0) return statusBadge(pen, status);
  const isWhole = undos.some(({ fromTask }) => fromTask === null || fromTask === 1);
  return { text: say(pen, isWhole ? jobWords.undone : jobWords.partlyUndone), tone: "dim" };
}

/** After an undo, what passed and failed is no longer so. */
const resultsOf = (report: Report, job: JobReport | undefined): Results =>
  (job?.undos.length === 0 && lastTurnOf(report, job)) || NO_RESULTS;

/** What the user did about the job after its status was given. */
const afterwards = ({ status, undos, accepted }: JobReport): Phrase[] => [
  ...undos.slice(-1).flatMap((undo) => [jobWords.hadEnded(STATUS_NAMES[status]), jobWords.undid(undo)]),
  ...(accepted.length > 0 ? [jobWords.accepted(accepted)] : []),
];

export function describeHeadline(pen: Pen, report: Report): Pick<View, "request" | "status" | "meaning" | "groups"> {
  const job = report.jobs[(report.headline ?? 0) - 1];
  const results = resultsOf(report, job);
  const status = job?.status ?? report.status;
  const meaning = [
    ...(job?.undos.length
      ? []
      : [status === "verified" && results.witnesses.length > 0 ? WITNESSED : MEANINGS[status]]),
    ...(job ? afterwards(job) : []),
    ...(job && report.jobs.length > 1 ? [jobWords.oneOf(job.number, report.jobs.length)] : []),
  ];
  return {
    request: say({ ...pen, limits: { ...pen.limits, line: 200 } }, job?.request ?? ""),
    status: job ? badgeOf(pen, job) : statusBadge(pen, status),
    meaning: meaning.map((phrase) => say(pen, phrase)).join(pen.language === "en" ? " " : ""),
    groups: describeResults(pen, results),
  };
}

function jobCard(pen: Pen, report: Report, job: JobReport): Card {
  const badge = badgeOf(pen, job);
  const isTold = job.number === report.headline || job.status === "answered";
  const brief: Pen = { ...pen, limits: { ...pen.limits, rows: Math.min(pen.limits.rows, 4), block: 0 } };
  const groups = isTold ? [] : describeResults(brief, resultsOf(report, job));
  const card = {
    ...emptyCard(say(brief, job.request ?? "")),
    id: say(pen, jobWords.job(job.number)),
    mark: MARKS[badge.tone] ?? "·",
    badge,
    files: someLines(pen, job.filesChanged),
    remarks: [
      ...groups.flatMap(({ title, items, more }) => {
        const texts = [...items.map(({ text }) => text), ...(more ? [more] : [])];
        return title ? say(pen, jobWords.listed(title, texts)) : texts;
      }),
      ...someLines(pen, afterwards(job)),
    ],
  };
  pen.hasCut ||= brief.hasCut;
  return card;
}

/** With one job, the headline has said it all. */
export function describeJobs(pen: Pen, report: Report): Section[] {
  if (report.jobs.length < 2) return [];
  const cards = some(pen, report.jobs, (job) => jobCard(pen, report, job), emptyCard);
  return sectionOf(pen, jobWords.jobs, cards);
}
