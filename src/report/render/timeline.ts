import { grouped } from "../../text/figures.ts";
import type { Language } from "../../text/phrase.ts";
import type { Tone } from "../../text/style.ts";
import { PROOF_TONES } from "../marks.ts";
import { FLAGS, type Notice, type Report, type Revision, type TaskReport, type Work } from "../report.ts";
import { html, type Markup } from "./markup.ts";
import { AUTHORS, phrases } from "./phrases.ts";
import { type Pen, say, some } from "./view.ts";

/** As many marks as fit side by side on a phone. In a longer run, neighbouring rounds share a place. */
const PLACES = 16;
const MAX_LANES = 120;
const MAX_TICKS = 8;

type Kind = Exclude<keyof typeof phrases.legend, "span">;

/** Where marks share a place, the one that comes first here is drawn. */
const SHAPES: Record<Kind, Markup> = {
  flag: html`<path class="flag" d="M0-7 7 6H-7Z"/>`,
  fail: html`<circle class="fail" r="7"/><path class="glyph" d="m-2.5-2.5 5 5m0-5-5 5"/>`,
  pass: html`<circle class="pass" r="7"/><path class="glyph" d="m-3 0 2 2.5 4-5"/>`,
  nudge: html`<path class="nudge" d="M0-6.5 6.5 0 0 6.5-6.5 0Z"/>`,
  cancelled: html`<circle class="cancelled" r="7"/><path class="glyph" d="M-3 0H3"/>`,
  refused: html`<circle class="refused" r="4"/>`,
};
const RANKS = Object.keys(SHAPES);

interface Mark {
  round: number;
  kind: Kind;
}

interface Lane {
  id?: string;
  label: string;
  tone: Tone;
  spans: TaskReport["spans"];
  marks: Mark[];
}

const marksOf = ({ calls, checks }: Pick<Work, "calls" | "checks">): Mark[] => [
  ...calls.filter(({ result }) => result === "refused").map(({ round }): Mark => ({ round, kind: "refused" })),
  ...checks.map(({ round, verdict }): Mark => ({ round, kind: verdict === "passed" ? "pass" : "fail" })),
];

const cancellations = (revisions: readonly Revision[], id: number): Mark[] =>
  revisions
    .filter(({ changes }) =>
      changes.some((each) => each.taskId === id && each.kind === "status" && each.to === "cancelled"),
    )
    .map(({ round }) => ({ round, kind: "cancelled" }));

function noticeMarks({ type, round }: Notice): Mark[] {
  if (FLAGS.includes(type)) return [{ round, kind: "flag" }];
  return type === "reminder" || type === "sent_back" || type === "drift" ? [{ round, kind: "nudge" }] : [];
}

function lanesOf(report: Report, pen: Pen): Lane[] {
  const lane = (label: string, marks: Mark[] = [], spans: Lane["spans"] = []): Lane => ({
    label,
    tone: "dim",
    spans,
    marks,
  });
  const tasks = report.plans.flatMap(({ number, tasks, revisions }) =>
    tasks.map((task) => ({
      id: report.plans.length > 1 ? `${number}·#${task.id}` : `#${task.id}`,
      label: say(pen, task.text),
      tone: task.stale ? "yellow" : PROOF_TONES[task.proof],
      spans: task.spans,
      marks: [...marksOf(task), ...cancellations(revisions, task.id)],
    })),
  );
  const calls = [...report.withoutPlan.calls, ...report.outsideTasks.calls, ...report.afterSendBack.calls];
  const others = [
    lane(
      say(pen, phrases.noTask),
      marksOf({ calls, checks: report.outsideTasks.checks }),
      calls.map(({ round }) => ({ from: round, to: round })),
    ),
    lane(say(pen, phrases.goal), marksOf({ calls: [], checks: report.goal.flatMap((goal) => goal.checks) })),
    lane(say(pen, AUTHORS.harness), report.notices.flatMap(noticeMarks)),
  ];
  return [
    ...some(
      pen,
      tasks,
      (task): Lane => task,
      (text) => lane(text),
      MAX_LANES,
    ),
    ...others.filter(({ marks, spans }) => marks.length + spans.length > 0),
  ];
}

/** The last mark of a lane is always drawn, since it says how things ended. */
function thinned(marks: readonly Mark[], rounds: number): Mark[] {
  const inOrder = marks.toSorted((a, b) => a.round - b.round);
  const last = inOrder.findLast(({ kind }) => kind === "pass" || kind === "fail");
  const places = new Map<number, Mark>();
  for (const mark of inOrder) {
    const place = Math.ceil((Math.max(1, mark.round) / rounds) * Math.min(rounds, PLACES));
    const rival = places.get(place);
    if (mark !== last && (!rival || RANKS.indexOf(mark.kind) < RANKS.indexOf(rival.kind))) places.set(place, mark);
  }
  if (!last) return [...places.values()];
  return [...[...places.values()].filter(({ round }) => round !== last.round), last];
}

/** Joins the spans that would touch when drawn. */
function joined(spans: Lane["spans"], rounds: number): Lane["spans"] {
  const result: Lane["spans"] = [];
  for (const { from, to } of spans.toSorted((a, b) => a.from - b.from)) {
    const last = result.at(-1);
    if (last && from - last.to <= Math.max(1, rounds / 200)) last.to = Math.max(last.to, to);
    else result.push({ from: Math.max(1, from), to: Math.max(1, to) });
  }
  return result;
}

function ticksOf(rounds: number): number[] {
  const magnitude = 10 ** Math.max(0, Math.floor(Math.log10(rounds / MAX_TICKS)));
  const step = magnitude * ([1, 2, 5].find((factor) => rounds / (factor * magnitude) <= MAX_TICKS) ?? 10);
  return Array.from({ length: Math.floor(rounds / step) }, (_, index) => (index + 1) * step);
}

/** Tasks against rounds. Places are percentages and sizes are pixels, so it fits any width without distortion. */
export function renderTimeline(report: Report, language: Language): Markup | undefined {
  const { rounds, roundUnit } = report;
  if (rounds === 0 || report.plans.length === 0) return undefined;
  const pen: Pen = { language, limits: { cards: 0, rows: 0, line: 120, block: 0, diff: 0 }, hasCut: false };
  const share = (count: number): string => `${Number(((count / rounds) * 100).toFixed(2))}%`;
  const middle = (round: number): string => share(Math.max(1, round) - 0.5);
  const ticks = ticksOf(rounds);
  const grid = ticks.map((tick) => html`<line x1="${middle(tick)}" x2="${middle(tick)}" y2="100%"/>`);
  const lanes = lanesOf(report, pen).map((lane) => ({ ...lane, marks: thinned(lane.marks, rounds) }));
  const rows = lanes.map(({ id, label, tone, spans, marks }) => {
    const bars = joined(spans, rounds).map(
      ({ from, to }) =>
        html`<rect x="${share(from - 1)}" width="${share(Math.max(to - from + 1, rounds / 200))}" y="6" height="18" rx="4"/>`,
    );
    const drawn = marks.map(({ round, kind }) => {
      const title = `${phrases.round(roundUnit, round)[language]}${phrases.colon[language]}${phrases.legend[kind][language]}`;
      return html`<svg x="${middle(round)}" y="15"><title>${title}</title>${SHAPES[kind]}</svg>`;
    });
    return html`<div class="lane ${tone}"><span title="${label}">${id && html`<b>${id}</b> `}${label}</span><svg role="img" aria-label="${label}">${grid}${bars}${drawn}</svg></div>\n`;
  });
  const legend = Object.entries(SHAPES)
    .toReversed()
    .flatMap(([kind, shape]) => {
      const mark = lanes.flatMap(({ marks }) => marks).find((each) => each.kind === kind);
      return mark ? html`<li><svg viewBox="-8 -8 16 16">${shape}</svg>${phrases.legend[mark.kind][language]}</li>` : [];
    });
  return html`<div class="panel timeline">
<div class="lane axis"><span>${phrases.rounds[roundUnit][language]}</span><svg aria-hidden="true">${ticks.map((tick) => html`<text x="${middle(tick)}" y="19">${grouped(tick)}</text>`)}</svg></div>
${rows}<ul class="legend"><li class="dim"><svg viewBox="-8 -8 16 16"><rect x="-8" y="-5" width="16" height="10" rx="3"/></svg>${phrases.legend.span[language]}</li>${legend}</ul>
</div>`;
}
