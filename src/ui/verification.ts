import type { BoxFinding, Verification, VerifiedTask } from "../plan-file/verify.ts";
import { phrases, VERDICT_WORDS } from "../report/phrases.ts";
import { line, renderVerdict } from "../report/summary.ts";
import type { Language, Phrase } from "../text/phrase.ts";
import type { Style, Tone } from "../text/style.ts";
import { FINDING_WORDS, remarks, tally } from "./phrases.ts";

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

function taskLines(task: VerifiedTask, path: string, style: Style, language: Language): string[] {
  const { mark, tone } = LOOKS[task.finding];
  const word = task.finding === "unchecked" && task.check ? remarks.unproven : FINDING_WORDS[task.finding];
  const place = style("dim", `${line(path)}:${task.line}`);
  const head = `${style(tone, mark)} #${task.id} ${line(task.text)}  ${style(tone, `[${word[language]}]`)}  ${place}`;
  if (!task.check) return [head];
  return [head, style("dim", `    ${phrases.check[language]}${line(task.check)}  (${remarkOn(task)[language]})`)];
}

/** Each task of a checklist with what its check showed, then the status. The lines above it are its reasons. */
export function renderVerification(outcome: Verification, path: string, style: Style, language: Language): string[] {
  return [
    ...outcome.tasks.flatMap((task) => taskLines(task, path, style, language)),
    "",
    tally(outcome.tasks.map((task) => task.finding))[language],
    ...renderVerdict({ ...outcome, tasks: [], reasons: [], findings: [] }, style, language),
  ];
}
