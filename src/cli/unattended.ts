import { type Command, Option } from "commander";
import { openAgent } from "../agent/agent.ts";
import { type AgentEvent, type Outcome, stamped } from "../agent/events.ts";
import type { AgentSetup } from "../agent/options.ts";
import { renderSummary } from "../report/summary.ts";
import type { Language } from "../text/phrase.ts";
import { plain } from "../text/plain.ts";
import { styleFor } from "../text/style.ts";
import { printProgress } from "../ui/progress.ts";
import { interruptible } from "./interrupt.ts";
import { printJson } from "./output.ts";
import { phrases } from "./phrases.ts";

export interface OutputFlags {
  json?: boolean;
  events?: boolean;
}

export function addOutputOptions(command: Command, language: Language): Command {
  return command
    .addOption(new Option("--json", phrases.json[language]).conflicts("events"))
    .option("--events", phrases.events[language]);
}

/** Shows each event as it happens: as progress on standard error, and with `--events` as JSON too. */
export function watcherFor(flags: OutputFlags, language: Language): (event: AgentEvent) => void {
  const progress = printProgress(process.stderr, language);
  return (event) => {
    if (flags.events && event.type !== "turn_ended") printJson(event);
    progress(event);
  };
}

export function printAnswer(outcome: Outcome, flags: OutputFlags): void {
  if (flags.json) printJson(outcome);
  else if (flags.events) printJson(stamped({ type: "turn_ended", outcome }));
  else if (outcome.answer) process.stdout.write(`${plain(outcome.answer)}\n`);
}

/** The answer or the JSON goes to standard output, and the summary to standard error. */
export function printOutcome(outcome: Outcome, flags: OutputFlags, language: Language, { saved = false } = {}): void {
  printAnswer(outcome, flags);
  const lines = renderSummary(outcome, styleFor(process.stderr, process.env), language, { saved });
  process.stderr.write(`\n${lines.join("\n")}\n`);
}

/** Shows how a run ended, and returns its exit code. */
export type Ending = (outcome: Outcome) => number;

/** Plays one request with no one watching, and shows how it ended. Returns the exit code. */
export function runUnattended(setup: AgentSetup, request: string, flags: OutputFlags, end?: Ending): Promise<number> {
  const { language = "en", home } = setup;
  return interruptible(async (interrupt) => {
    const agent = await openAgent({ ...setup, signal: interrupt.signal, onEvent: watcherFor(flags, language) });
    try {
      const outcome = await agent.run(request, interrupt);
      if (end) return end(outcome);
      printOutcome(outcome, flags, language, { saved: home !== undefined });
      return outcome.exitCode;
    } finally {
      await agent.close();
    }
  });
}
