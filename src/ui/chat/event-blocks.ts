import type { EventOf } from "../../agent/events.ts";
import type { PlanOutcome } from "../../planner/interface.ts";
import { checkName, phrases as shared, VERDICT_WORDS } from "../../report/phrases.ts";
import { renderVerdict } from "../../report/summary.ts";
import { duration } from "../../text/figures.ts";
import { plain } from "../../text/plain.ts";
import type { Look } from "../../text/style.ts";
import { linesBlock } from "./blocks.ts";
import { brief, cut } from "./layout.ts";
import { phrases } from "./phrases.ts";
import type { Block } from "./view.ts";

const OUTPUT_LINES = 6;

export const verdictBlock = (outcome: PlanOutcome, { style, language }: Look): Block =>
  linesBlock(renderVerdict(outcome, style, language));

export function checkBlock(
  { evidence, purpose, taskId, reused }: EventOf<"check_finished">,
  { style, language }: Look,
): Block {
  const passed = evidence.verdict === "passed";
  const tone = passed ? "green" : purpose === "baseline" ? "dim" : "red";
  const name = `${style(tone, passed ? "✓" : "✗")} ${checkName(purpose, taskId)[language]}`;
  const word = style(tone, (reused ? shared.stillStands : VERDICT_WORDS[evidence.verdict])[language]);
  const time = reused ? "" : ` ${duration(evidence.durationMs)}`;
  const head = `${name} ${word}${style("dim", `${time} · ${brief(evidence.command)}`)}`;
  const output = tone === "red" ? evidence.output.split("\n").map(brief).filter(Boolean).slice(-OUTPUT_LINES) : [];
  const rows = [head, ...output.map((line) => style("dim", `  ${line}`))];
  return { isStep: true, lines: (width) => rows.map((row) => cut(row, width)) };
}

/** What is saved will open every later conversation, so all of it is shown. */
export function memoryBlock({ section, content }: EventOf<"memory_saved">, { style, language }: Look): Block {
  const title = (content ? phrases.remembered : phrases.forgot)[language] + brief(section);
  const lines = plain(content).split("\n").filter(Boolean);
  return linesBlock([style("green", `+ ${title}`), ...lines.map((line) => `  ${style("dim", line)}`)], true);
}
