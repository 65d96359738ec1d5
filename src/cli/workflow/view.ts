import { createInterface } from "node:readline/promises";
import type { AgentEvent } from "../../agent/events.ts";
import { renderVerdict } from "../../report/summary.ts";
import { quote } from "../../system/shell-syntax.ts";
import { duration } from "../../text/figures.ts";
import type { Language, Phrase } from "../../text/phrase.ts";
import { plain, plainLine } from "../../text/plain.ts";
import { styleFor, type Tone } from "../../text/style.ts";
import { createProgress } from "../../ui/progress.ts";
import type { StepEvent } from "../../work/workflow/drive.ts";
import type { WorkflowOutcome } from "../../work/workflow/outcome.ts";
import { STATE_WORDS } from "../../work/workflow/phrases.ts";
import type { Step, StepResult } from "../../work/workflow/workflow.ts";
import { phrases } from "./phrases.ts";

const OUTPUT_LINES = 8;

/** A workflow's progress, on standard error. Each line names its step, since steps can run side by side. */
export interface View {
  onEvent(event: StepEvent): void;
  onRetry(step: Step, failed: StepResult): void;
  note(step: Step, note: Phrase, detail?: string): void;
  agentWatcher(step: Step): (event: AgentEvent) => void;
  /** Absent unless a person is at the terminal. */
  confirm?(question: string, signal: AbortSignal): Promise<boolean>;
  close(outcome: WorkflowOutcome, path: string): void;
}

const word = (text: string): string => (/^[\p{L}\p{N}_./-]+$/u.test(text) ? text : quote(text));

function waysOn({ steps, tasks }: WorkflowOutcome, path: string, language: Language): string[] {
  const resume = `planproof workflow ${word(path)} --resume`;
  const replies = steps.flatMap(({ id, state, conversation }) => {
    const approve = `${phrases.toApprove[language]}${resume} --approve ${word(id)}`;
    if (state === "needs_approval") return [approve];
    if (state === "needs_input") return [`${phrases.toAnswer[language]}${resume} --answer ${word(id)}="…"`];
    if (state !== "needs_review") return [];
    return conversation ? [`${phrases.toReview[language]}planproof report ${conversation}`, approve] : [approve];
  });
  return replies.length > 0 || tasks.every(({ status }) => status === "completed")
    ? replies
    : [phrases.toGoOn[language] + resume];
}

export function createView(language: Language): View {
  const style = styleFor(process.stderr, process.env);
  const startedAt = new Map<Step, number>();
  /** What other steps have to say while a question is on the screen. */
  let held: string[] | undefined;
  const print = (lines: readonly string[]): void => {
    if (held) held.push(...lines);
    else if (lines.length > 0) process.stderr.write(`${lines.join("\n")}\n`);
  };
  const say = (step: Step, lines: readonly string[]): void =>
    print(lines.map((line) => `${style("dim", `[${step.id}]`)} ${line}`));
  const brief = (text: string): string => plainLine(text, 200);

  async function confirm(question: string, interrupt: AbortSignal): Promise<boolean> {
    print([style("bold", plain(question))]);
    held = [];
    // Not as a terminal: the system then does the echo and turns Ctrl-C into the signal.
    const lines = createInterface({ input: process.stdin, terminal: false, signal: interrupt });
    try {
      process.stderr.write(phrases.yesOrNo[language]);
      for await (const line of lines) {
        const reply = line.normalize("NFKC").trim();
        if (/^(?:y|yes|是|好|批准|同意)$/i.test(reply)) return true;
        if (/^(?:n|no|否|不|拒绝)$/i.test(reply)) return false;
        process.stderr.write(phrases.yesOrNo[language]);
      }
      interrupt.throwIfAborted();
      return false;
    } finally {
      lines.close();
      const waiting = held;
      held = undefined;
      print(waiting);
    }
  }

  return {
    onEvent(event): void {
      const { step } = event;
      if (event.type === "step_started") {
        startedAt.set(step, performance.now());
        say(step, [`${style("cyan", "▶")} ${brief(event.text)}`]);
        return;
      }
      const { state, output } = event.record;
      const tone: Tone = state === "done" ? "green" : state.startsWith("needs") ? "yellow" : "red";
      const printed = state === "done" && output ? output.split("\n").slice(-OUTPUT_LINES) : [];
      const took = duration(performance.now() - (startedAt.get(step) ?? 0));
      say(step, [
        ...printed.map((line) => `${style("dim", "│")} ${brief(line)}`),
        `${style(tone, STATE_WORDS[state][language])} ${style("dim", `(${took})`)}`,
      ]);
    },
    onRetry: (step, { attempts, reason = "" }) =>
      say(step, [style("yellow", phrases.retry(attempts, step.retries + 1)[language] + brief(reason))]),
    note: (step, note, detail = "") => say(step, [style("dim", note[language] + brief(detail))]),
    agentWatcher(step): (event: AgentEvent) => void {
      const progress = createProgress(style, language);
      return (event) => say(step, progress(event));
    },
    confirm: process.stdin.isTTY && process.stderr.isTTY ? confirm : undefined,
    close(outcome, path): void {
      const hints = waysOn(outcome, path, language).map((hint) => plain(hint));
      print(["", ...renderVerdict(outcome, style, language), ...hints]);
    },
  };
}
