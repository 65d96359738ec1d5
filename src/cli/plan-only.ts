import type { Outcome } from "../agent/events.ts";
import type { AgentSetup } from "../agent/options.ts";
import type { Finding } from "../plan/findings.ts";
import { exitCodeOf, explained } from "../plan/outcome.ts";
import { renderPlan } from "../plan-file/render.ts";
import { phrases as uiPhrases } from "../report/phrases.ts";
import { plain } from "../text/plain.ts";
import { styleFor } from "../text/style.ts";
import { planFilePhrases } from "./phrases.ts";
import { type Ending, type OutputFlags, printAnswer, printOutcome } from "./unattended.ts";

/** The job was to write a plan, so tasks that are open are its success. Any other reason still makes it a failure. */
export function planOnlyEnding({ language = "en", home }: AgentSetup, flags: OutputFlags): Ending {
  function fail(outcome: Outcome): number {
    // Standard output is for the plan alone: a question that went there would end up in the user's file.
    const isJson = flags.json || flags.events;
    if (outcome.answer && !isJson) process.stderr.write(`\n${plain(outcome.answer)}\n`);
    printOutcome(isJson ? outcome : { ...outcome, answer: "" }, flags, language, { saved: home !== undefined });
    return outcome.exitCode;
  }

  return (outcome) => {
    const tasks = outcome.tasks.filter((task) => task.status !== "cancelled");
    const isToDo = ({ kind, task }: Finding): boolean =>
      kind === "task_open" && tasks.some(({ id, status }) => id === task && status === "pending");
    const isPlanned = outcome.status === "incomplete" && outcome.findings.every(isToDo);
    if (!isPlanned && (outcome.status === "answered" || outcome.status === "unverified")) {
      const status = "incomplete";
      return fail({
        ...outcome,
        status,
        exitCode: exitCodeOf(status, false),
        ...explained([{ kind: "stopped", phrase: planFilePhrases.noPlan }], language),
      });
    }
    if (!isPlanned) return fail(outcome);
    const plan = renderPlan(tasks.map((task) => ({ ...task, completed: task.status === "completed" })));
    const style = styleFor(process.stderr, process.env);
    process.stderr.write(outcome.answer ? `\n${plain(outcome.answer)}\n\n` : "\n");
    const answer = flags.json || flags.events ? plan : plan.trimEnd();
    printAnswer({ ...outcome, status: "answered", exitCode: 0, reasons: [], findings: [], answer }, flags);
    const lines = [
      style("bold", planFilePhrases.planned(tasks.length, tasks.filter((task) => task.check).length)[language]),
      style("dim", uiPhrases.cost(outcome.rounds, outcome.usage)[language]),
      style("dim", planFilePhrases.toCarryOut[language]),
    ];
    process.stderr.write(`\n${lines.join("\n")}\n`);
    return 0;
  };
}
