import type { EventOf } from "../../agent/events.ts";
import type { PlanOutcome } from "../../planner/interface.ts";
import { checkName, phrases as shared, VERDICT_WORDS } from "../../report/phrases.ts";
import { renderVerdict } from "../../report/summary.ts";
import { duration } from "../../text/figures.ts";
import { plain } from "../../text/plain.ts";
import type { Look } from "../../text/style.ts";
import { joined, linesBlock, outputBlock, stepBlock } from "./blocks.ts";
import { brief } from "./layout.ts";
import { phrases } from "./phrases.ts";
import type { Block } from "./view.ts";

/** How much of a command's output is shown until it is unfolded. */
export const OUTPUT_LINES = { passed: 4, failed: 10 };

export const verdictBlock = (outcome: PlanOutcome, { style, language }: Look): Block =>
  linesBlock(renderVerdict(outcome, style, language));

export function checkBlock({ evidence, purpose, taskId, reused }: EventOf<"check_finished">, look: Look): Block {
  const { style, language } = look;
  const passed = evidence.verdict === "passed";
  const tone = passed ? "green" : purpose === "baseline" ? "dim" : "red";
  const name = `${style(tone, passed ? "✓" : "✗")} ${checkName(purpose, taskId)[language]}`;
  const word = style(tone, (reused ? shared.stillStands : VERDICT_WORDS[evidence.verdict])[language]);
  const time = reused ? "" : ` ${duration(evidence.durationMs)}`;
  const head = `${name} ${word}${style("dim", `${time} · ${brief(evidence.command)}`)}`;
  // A suite may have failed for years. What is newly broken is named by the status.
  const output = outputBlock(reused ? "" : evidence.output, look, purpose === "suite" ? 1 : OUTPUT_LINES.failed);
  const whole = joined(stepBlock(head), output);
  return {
    isStep: true,
    folds: tone === "red",
    lines: (width, unfoldWith) => (unfoldWith && tone !== "red" ? stepBlock(head) : whole).lines(width, unfoldWith),
  };
}

/** The end of a command that the person ran. */
export function exitBlock(exitCode: number, { style, language }: Look): Block {
  const failure = exitCode === 0 ? "" : `${style("red", shared.exitCode(exitCode)[language])} · `;
  return linesBlock([`  ${failure}${style("dim", phrases.shared[language])}`], true);
}

/** What is saved will open every later conversation, so all of it is shown. */
export function memoryBlock({ section, content }: EventOf<"memory_saved">, { style, language }: Look): Block {
  const title = (content ? phrases.remembered : phrases.forgot)[language] + brief(section);
  const lines = plain(content).split("\n").filter(Boolean);
  return linesBlock([style("green", `+ ${title}`), ...lines.map((line) => `  ${style("dim", line)}`)], true);
}
