import { type AgentEvent, type EventOf, REFUTER } from "../agent/events.ts";
import { reasons } from "../plan/phrases.ts";
import type { Task } from "../plan/task.ts";
import { isPlanToolName } from "../planner/plan-tools.ts";
import { TASK_MARKS } from "../report/marks.ts";
import {
  checkName,
  driftSeen,
  phrases,
  proofWords,
  SIDE_WORDS,
  STATUS_WORDS,
  sentBack,
  VERDICT_WORDS,
} from "../report/phrases.ts";
import { scrutinyWords } from "../report/scrutiny.ts";
import { duration } from "../text/figures.ts";
import type { Language } from "../text/phrase.ts";
import { plain, plainLine } from "../text/plain.ts";
import { type Style, styleFor } from "../text/style.ts";
import { COMPARING, stillRunning } from "./phrases.ts";

const LINE_LENGTH = 240;
const OUTPUT_LINES = 6;
const FIRST_WAIT_MS = 15_000;
const LONGEST_WAIT_MS = 60_000;

const line = (text: string): string => plainLine(text, LINE_LENGTH);

const isHollow = ({ status, evidence }: Task): boolean => status === "completed" && evidence?.isWitness === false;

/** A comparison is many runs, in an order that means nothing to a reader. Its result is told when it is known. */
const comparingWords = ({ side, command }: EventOf<"comparing">, language: Language): string =>
  side === "counter_example"
    ? SIDE_WORDS[side][language] + line(command)
    : COMPARING[side === "probe" ? "probes" : "start"][language];

/** Turns each event into the lines that tell a person of it. Most events have none. */
export function createProgress(style: Style, language: Language): (event: AgentEvent) => string[] {
  /** What the model said as it stopped. It is shown here only if it turns out not to be the answer. */
  let lastWords = "";
  /** A failed completion is told by its check, so its refusal would say the same again. */
  let checkFailed = false;
  let lastComparing: string | undefined;

  const said = (text: string): string[] =>
    text.trim()
      ? plain(text)
          .trim()
          .split("\n")
          .map((each) => `${style("dim", "│")} ${each}`)
      : [];
  const notice = (text: string): string[] => [style("yellow", `↩ ${line(text)}`)];

  function taskLine(task: Task): string {
    const { mark, tone } = TASK_MARKS[task.status];
    return `${style(tone, mark)} #${task.id} ${line(task.text)}${task.reason ? style("dim", ` (${line(task.reason)})`) : ""}`;
  }

  function plan({ tasks, changes, reason, by }: EventOf<"plan_changed">): string[] {
    if (changes.every((change) => change.kind === "status")) {
      const why = by === "harness" && reason ? style("dim", ` (${line(reason)})`) : "";
      return tasks
        .filter((task) => changes.some((change) => change.taskId === task.id))
        .map(
          (task) =>
            taskLine(task) + why + (isHollow(task) ? style("yellow", `  ${proofWords.noWitness[language]}`) : ""),
        );
    }
    const check = (task: Task): string[] =>
      task.check ? [style("dim", `      ${phrases.check[language]}${line(task.check)}`)] : [];
    const title = style("bold", phrases.plan[language]) + (reason ? style("dim", ` (${line(reason)})`) : "");
    return [title, ...tasks.flatMap((task) => [`  ${taskLine(task)}`, ...check(task)])];
  }

  function verdict({ evidence, purpose, taskId, reused }: EventOf<"check_finished">): string[] {
    const passed = evidence.verdict === "passed";
    const word = VERDICT_WORDS[evidence.verdict][language];
    checkFailed = !passed && purpose === "completion";
    if (reused) return [`  ${checkName(purpose, taskId)[language]}: ${style("green", phrases.stillStands[language])}`];
    const code = passed || evidence.exitCode === null ? "" : `${phrases.exitCode(evidence.exitCode)[language]}, `;
    const isExpected = passed || purpose === "baseline";
    // The summary names the tests of a suite that fail, and says whether they did before.
    const output =
      isExpected || purpose === "suite"
        ? []
        : plain(evidence.output)
            .split("\n")
            .filter((each) => each.trim())
            .slice(-OUTPUT_LINES);
    return [
      `    ${style(passed ? "green" : isExpected ? "dim" : "red", word)} ${style("dim", `(${code}${duration(evidence.durationMs)})`)}`,
      ...output.map((each) => style("dim", `    ${line(each)}`)),
    ];
  }

  function refusal({ name, subject, text, isError }: EventOf<"tool_finished">): string[] {
    const isTold = checkFailed && isPlanToolName(name);
    checkFailed = false;
    if (!isError || isTold) return [];
    const [why = ""] = text.replace(/^Error: /, "").split("\n");
    return [
      `${style("red", "✗")} ${line(`${name} ${isPlanToolName(name) ? "" : subject}`)}: ${style("dim", line(why))}`,
    ];
  }

  /** Sub-agents work side by side, so each has a number, and a memory of its own for what it last said. */
  const subagents = new Map<string, { number: number; progress: (event: AgentEvent) => string[] }>();

  function subagent({ callId, event }: EventOf<"subagent">): string[] {
    const own = subagents.get(callId) ?? { number: subagents.size + 1, progress: createProgress(style, language) };
    subagents.set(callId, own);
    const lines = own.progress(event);
    // Its request is the user's own, and its status says nothing.
    if (callId === REFUTER)
      return lines.map((each) => `  ${style("dim", `[${scrutinyWords.refuter[language]}]`)} ${each}`);
    if (event.type === "request") lines.push(style("dim", line(event.text)));
    if (event.type === "turn_ended")
      lines.push(phrases.status[language] + STATUS_WORDS[event.outcome.status][language]);
    return lines.map((each) => `  ${style("dim", `[${phrases.subagent(own.number)[language]}]`)} ${each}`);
  }

  function comparing(event: EventOf<"comparing">): string[] {
    const words = comparingWords(event, language);
    // A control run belongs to whatever is under way.
    if (words === lastComparing || (lastComparing && event.side === "control")) return [];
    lastComparing = words;
    return [style("dim", `  ${words}`)];
  }

  return (event) => {
    if (event.type !== "comparing") lastComparing = undefined;
    switch (event.type) {
      case "reply":
        lastWords = event.message.calls.length === 0 ? event.message.text : "";
        return event.message.calls.length === 0 ? [] : said(event.message.text);
      case "tool_started":
        return [`${style("cyan", "→")} ${line(`${event.name} ${event.subject}`)}`];
      case "tool_finished":
        return refusal(event);
      case "plan_changed":
        return plan(event);
      case "check_started":
        return [`  ${checkName(event.purpose, event.taskId)[language]}: ${line(event.command)}`];
      case "check_finished":
        return verdict(event);
      case "comparing":
        return comparing(event);
      case "sent_back":
        return [...said(lastWords), ...notice(sentBack(event)[language])];
      case "reminder":
        return notice(phrases.reminded[language]);
      case "drift":
        return notice(driftSeen(event.cause, event.subject)[language]);
      case "test_changed":
        return notice(phrases.flagged[language] + reasons.testChanged(event.change)[language]);
      case "check_dodged":
        return notice(phrases.flagged[language] + reasons.dodged(event)[language]);
      case "memory_saved":
        return [
          style("green", line(phrases.remembered(event.section, event.content)[language])),
          ...said(event.content),
        ];
      case "subagent":
        return subagent(event);
      case "compaction_started":
        return [style("dim", phrases.compacting[language])];
      case "retry":
        return [style("yellow", plain(phrases.retrying(event.cause, event.waitMs)[language]))];
      case "watch_partial":
        return [style("yellow", phrases.warning[language] + phrases.watchPartial[language])];
      case "warning":
        return [style("yellow", phrases.warning[language] + plain(event.message))];
      default:
        return [];
    }
  };
}

/** Prints each event's lines. While a check or a comparison takes long, it says so now and then, in lines that suit a log too. */
export function printProgress(stream: NodeJS.WriteStream, language: Language): (event: AgentEvent) => void {
  const style = styleFor(stream, process.env);
  const progress = createProgress(style, language);
  const lastDurations = new Map<string, number>();
  let timer: NodeJS.Timeout | undefined;

  function wait(command: string, waitedMs: number): void {
    const ms = Math.min(waitedMs || FIRST_WAIT_MS, LONGEST_WAIT_MS);
    timer = setTimeout(() => {
      stream.write(`${style("dim", `    ${stillRunning(waitedMs + ms, lastDurations.get(command))[language]}`)}\n`);
      wait(command, waitedMs + ms);
    }, ms).unref();
  }

  return (event) => {
    const lines = progress(event);
    // The time goes on from the last line, through all the runs that it tells of.
    if (event.type === "comparing" && lines.length === 0) return;
    clearTimeout(timer);
    for (const line of lines) stream.write(`${line}\n`);
    if (event.type === "check_finished") lastDurations.set(event.evidence.command, event.evidence.durationMs);
    if (event.type === "check_started" || event.type === "comparing") wait(event.command, 0);
  };
}
