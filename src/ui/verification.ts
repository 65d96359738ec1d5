import type { BoxFinding, Verification, VerifiedTask } from "../plan-file/verify.ts";
import type { Base } from "../proof/base.ts";
import { phrases, VERDICT_WORDS } from "../report/phrases.ts";
import { statusBadge } from "../report/render/describe-jobs.ts";
import { MEANINGS, WITNESSED, phrases as words } from "../report/render/phrases.ts";
import {
  type Card,
  describeResults,
  diffOf,
  emptyCard,
  type Limits,
  type Pen,
  say,
  sectionOf,
  some,
  someLines,
  type View,
} from "../report/render/view.ts";
import { withProbeMarks } from "../report/scrutiny.ts";
import { line, renderVerdict } from "../report/summary.ts";
import type { Language, Phrase } from "../text/phrase.ts";
import type { Style, Tone } from "../text/style.ts";
import { changeWords, FINDING_WORDS, remarks, tally, VERIFY_MEANINGS } from "./phrases.ts";

/** What `verify` found of a checklist at `path`, of the change since `base`, or of both. */
export interface VerifyResult {
  outcome: Verification;
  path?: string;
  base?: Base;
  patch?: string;
}

const LOOKS: Record<BoxFinding, { mark: string; tone: Tone }> = {
  proven: { mark: "✓", tone: "green" },
  ticked_but_false: { mark: "✗", tone: "red" },
  open: { mark: "⬚", tone: "dim" },
  unchecked: { mark: "?", tone: "yellow" },
};

function remarkOn({ once, verdict, finding }: VerifiedTask): Phrase {
  if (once) return remarks.once;
  if (verdict === null) return phrases.notRun;
  if (verdict === "passed" && finding === "unchecked") return remarks.cannotFail;
  return verdict === "passed" && finding === "open" ? remarks.notTicked : VERDICT_WORDS[verdict];
}

const wordFor = ({ finding, check }: VerifiedTask): Phrase =>
  finding === "unchecked" && check ? remarks.unproven : FINDING_WORDS[finding];

function taskLines(task: VerifiedTask, path: string, style: Style, language: Language): string[] {
  const { mark, tone } = LOOKS[task.finding];
  const place = style("dim", `${line(path)}:${task.line}`);
  const head = `${style(tone, mark)} #${task.id} ${line(task.text)}  ${style(tone, `[${wordFor(task)[language]}]`)}  ${place}`;
  if (!task.check) return [head];
  return [head, style("dim", `    ${phrases.check[language]}${line(task.check)}  (${remarkOn(task)[language]})`)];
}

/** Where each task is shown with what its check showed, a finding about it would say the same again. */
function withoutTasks(outcome: Verification): Verification {
  const findings = outcome.findings.filter(({ task }) => task === undefined);
  const kept = new Set(findings.map(({ message }) => message));
  return { ...outcome, tasks: [], findings, reasons: outcome.reasons.filter((reason) => kept.has(reason)) };
}

const tallyOf = ({ tasks }: Verification): Phrase => tally(tasks.map((task) => task.finding));

export function renderVerification({ outcome, path, base }: VerifyResult, style: Style, language: Language): string[] {
  const tasks = outcome.tasks.flatMap((task) => taskLines(task, path ?? "", style, language));
  return [
    ...(path === undefined ? [] : [...tasks, "", tallyOf(outcome)[language]]),
    ...renderVerdict(withoutTasks(outcome), style, language),
    ...(base ? [style("dim", line(changeWords.since(base, outcome.filesChanged.length)[language]))] : []),
  ];
}

function taskCard(pen: Pen, task: VerifiedTask): Card {
  const { mark, tone } = LOOKS[task.finding];
  return {
    ...emptyCard(say(pen, task.text)),
    id: `#${task.id}`,
    mark,
    badge: { text: say(pen, wordFor(task)), tone },
    check: task.check ? { label: say(pen, remarkOn(task)), command: say(pen, task.check) } : undefined,
  };
}

const goalCard = (pen: Pen, { check, verdict }: Verification["goal"][number]): Card => ({
  ...emptyCard(say(pen, check)),
  badge: {
    text: say(pen, verdict ? VERDICT_WORDS[verdict] : phrases.notRun),
    tone: verdict === "passed" ? "green" : "red",
  },
});

/** The same, for the formats of a report to lay out. */
export function describeVerification(
  { outcome, path, base, patch }: VerifyResult,
  language: Language,
  limits: Limits,
): View {
  const pen: Pen = { language, limits, hasCut: false };
  const { status, tasks, goal, witnesses, filesChanged } = outcome;
  const change = base && say(pen, changeWords.since(base, filesChanged.length));
  const diff = diffOf(pen, patch && withProbeMarks(patch, outcome.probes ?? [], language));
  const checks = new Set([...witnesses, ...outcome.findings].flatMap(({ check }) => check ?? []));
  const view = {
    title: "Planproof",
    request: [path && say(pen, path), change].filter(Boolean).join(" · "),
    status: statusBadge(pen, status),
    meaning: (VERIFY_MEANINGS[status] ??
      (status === "verified" && witnesses.length > 0 ? WITNESSED : MEANINGS[status]))[language],
    groups: describeResults(pen, withoutTasks(outcome)),
    audit: [],
    figures: [],
    about: someLines(
      pen,
      [...checks].map((check) => phrases.check[language] + check),
    ),
    sections: [
      ...sectionOf(
        pen,
        tallyOf(outcome),
        some(pen, tasks, (task) => taskCard(pen, task), emptyCard, limits.cards),
      ),
      ...sectionOf(
        pen,
        words.goal,
        some(pen, goal, (each) => goalCard(pen, each), emptyCard),
      ),
      ...sectionOf(
        pen,
        changeWords.title,
        change && diff ? [{ ...emptyCard(change), files: someLines(pen, filesChanged), diff }] : [],
      ),
    ],
    notices: [],
    turns: [],
  };
  return { ...view, isShortened: pen.hasCut };
}
