import { type AgentEvent, addUsage, type EventOf, type Outcome, REFUTER } from "../../agent/events.ts";
import { NO_OUTPUT } from "../../agent/wording.ts";
import type { Status } from "../../plan/outcome.ts";
import { isOpen } from "../../plan/task.ts";
import { isPlanToolName } from "../../planner/plan-tools.ts";
import { STATUS_TONES } from "../../report/marks.ts";
import { checkName, SIDE_WORDS, STATUS_WORDS, phrases as shared } from "../../report/phrases.ts";
import { scrutinyWords } from "../../report/scrutiny.ts";
import { duration } from "../../text/figures.ts";
import type { Look } from "../../text/style.ts";
import { createProgress } from "../progress.ts";
import { diffBlock, joined, linesBlock, outputBlock, planBlock, requestBlock, stepBlock, textBlock } from "./blocks.ts";
import { checkBlock, memoryBlock, OUTPUT_LINES, verdictBlock } from "./event-blocks.ts";
import { brief, spread } from "./layout.ts";
import { phrases } from "./phrases.ts";
import type { ChatView, Live } from "./view.ts";

const DIFF_LINES = 40;
/** How the result of a command that failed ends. It is no error of the call. */
const EXIT_CODE = /\n\(exit code (\d+)\)$/;
/** What follows that if the command has left something running. It is for the model. */
const IN_BACKGROUND = /\n\[Still running in the background\..*$/;

export interface Narrator {
  /** Adds to the transcript what the event has to tell, and keeps `Live` up to date. */
  tell(event: AgentEvent): void;
  /** The person has just seen this diff in a question, so the edit need not show it again. */
  sawDiff(diff: string): void;
  /** Ends whatever a turn left unfinished. */
  settle(): void;
}

export function createNarrator(view: ChatView, live: Live, look: Look): Narrator {
  const { style, language } = look;
  const progress = createProgress(style, language);
  const diffs = new Map<string, string | undefined>();
  const endings = new Map<string, Status>();
  let seenDiff: string | undefined;
  let lastReply = "";
  let planFinished = false;
  /** A failed completion is told by its check, so its refusal would say the same again. */
  let checkFailed = false;
  let wasSentBack = false;

  const begin = (key: string, label: string, taskId?: number): void =>
    void live.activities.set(key, { label: brief(label), since: performance.now(), taskId });

  function say(text: string): void {
    live.draft = "";
    if (!text.trim()) return;
    lastReply = text;
    view.show(view.reply(text));
  }

  function settle(): void {
    say(live.draft);
    live.activities.clear();
    diffs.clear();
    endings.clear();
  }

  function toolFinished({ callId, name, subject, text: result, isError }: EventOf<"tool_finished">): void {
    const text = name === "bash" ? result.replace(IN_BACKGROUND, "") : result;
    const diff = diffs.get(callId);
    const hasStarted = live.activities.has(callId);
    const since = live.activities.get(callId)?.since ?? performance.now();
    const isPlanCall = isPlanToolName(name);
    const isTold = isError ? isPlanCall && checkFailed : isPlanCall || name === "ask_user";
    diffs.delete(callId);
    live.activities.delete(callId);
    checkFailed = false;
    if (isTold) return;
    const call = `${brief(name)} ${isPlanCall ? "" : brief(subject)}`.trim();
    const why = brief(text.replace(/^Error: /, "").split("\n")[0] ?? "");
    const line = isError ? `${style("red", "✗")} ${call} ${style("dim", `· ${why}`)}` : `${style("cyan", "→")} ${call}`;
    const ms = performance.now() - since;
    const ending = endings.get(callId);
    const exitCode = name === "bash" && EXIT_CODE.exec(text)?.[1];
    const aside = [
      ...(ending ? [style(STATUS_TONES[ending], STATUS_WORDS[ending][language])] : []),
      ...(exitCode ? [style("red", shared.exitCode(Number(exitCode))[language])] : []),
      ...(text === result ? [] : [style("yellow", phrases.stillRunning[language])]),
      ...(!ending && ms >= 1000 ? [style("dim", duration(ms))] : []),
    ].join(" ");
    view.show(aside ? { isStep: true, lines: (width) => [spread(line, aside, width)] } : stepBlock(line));
    if (diff && !isError) view.show(diffBlock(diff, look, DIFF_LINES));
    // The first line of an error is shown already. What follows it is the output before a time-out.
    const output = isError ? text.replace(/.*/, "") : text.replace(EXIT_CODE, "");
    if (name === "bash" && hasStarted && output.trim() && output !== NO_OUTPUT)
      view.show(outputBlock(output, look, OUTPUT_LINES[exitCode || isError ? "failed" : "passed"]));
  }

  function turnEnded(outcome: Outcome): void {
    const { status, answer, tasks, reasons } = outcome;
    settle();
    if (status === "needs_input" && !lastReply.includes(answer)) say(answer);
    const finished = planFinished ? tasks.map((task) => ({ ...task, check: task.check ?? undefined })) : [];
    const closing = finished.length > 0 ? [planBlock(finished, [], look)] : [];
    // Handing back with tasks open is ordinary here, and the panel shows them.
    const isPause = status === "incomplete" && !wasSentBack && reasons.length === tasks.filter(isOpen).length;
    if (status === "interrupted") {
      closing.push(textBlock((tasks.length > 0 ? phrases.stoppedWithPlan : phrases.stopped)[language], look, "yellow"));
    } else if (status !== "answered" && status !== "needs_input" && !isPause) {
      closing.push(verdictBlock({ ...outcome, tasks: [] }, look));
    }
    if (closing.length > 0) view.show(joined(...closing));
    [planFinished, lastReply, wasSentBack] = [false, "", false];
  }

  /** A sub-agent has one row, which tells its latest step. Only its edits and its status enter the transcript. */
  function subagent({ callId, event }: EventOf<"subagent">): void {
    // No call opens or closes the refuter's row.
    if (callId === REFUTER && event.type === "turn_started") begin(callId, scrutinyWords.refuter[language]);
    if (callId === REFUTER && event.type === "turn_ended") live.activities.delete(callId);
    const activity = live.activities.get(callId);
    if ("usage" in event) live.usage = addUsage(live.usage, event.usage);
    if (!activity) return;
    if (event.type === "check_started") activity.step = brief(event.command);
    if (event.type === "turn_ended") endings.set(callId, event.outcome.status);
    if (event.type === "tool_started") {
      activity.step = brief(`${event.name} ${event.subject}`);
      if (event.diff && event.diff !== seenDiff) diffs.set(callId + event.callId, event.diff);
    }
    if (event.type === "tool_finished" && !event.isError) {
      const diff = diffs.get(callId + event.callId);
      if (!diff) return;
      view.show(stepBlock(`${style("cyan", "↳")} ${brief(`${event.name} ${event.subject}`)}`));
      view.show(diffBlock(diff, look, DIFF_LINES));
    }
  }

  function notice(event: AgentEvent): void {
    const lines = progress(event);
    if (lines.length > 0) view.show(linesBlock(lines, true));
  }

  function tell(event: AgentEvent): void {
    if ("usage" in event) live.usage = addUsage(live.usage, event.usage);
    // No event says that a run on other files has ended.
    live.activities.delete("comparing");
    switch (event.type) {
      case "request":
        settle();
        view.show(
          joined(
            requestBlock(event.typed ?? event.text, look),
            ...(event.attached ?? []).map((path) =>
              stepBlock(style("dim", `  ${phrases.attached[language]}${brief(path)}`)),
            ),
          ),
        );
        break;
      case "text":
        live.draft += event.text;
        break;
      case "retry":
        live.draft = "";
        notice(event);
        break;
      case "reply":
        say(event.message.text);
        break;
      case "tool_started":
        diffs.set(event.callId, event.diff === seenDiff ? undefined : event.diff);
        seenDiff = undefined;
        if (event.name !== "ask_user") begin(event.callId, `${event.name} ${event.subject}`);
        break;
      case "tool_finished":
        toolFinished(event);
        break;
      case "plan_changed":
      case "undone":
        break;
      case "plan_cleared":
        planFinished = true;
        break;
      case "check_started":
        begin("check", `${checkName(event.purpose, event.taskId)[language]} · ${event.command}`, event.taskId);
        break;
      case "check_finished":
        live.activities.delete("check");
        checkFailed = event.evidence.verdict !== "passed" && event.purpose === "completion";
        view.show(checkBlock(event, look));
        break;
      case "comparing":
        begin("comparing", SIDE_WORDS[event.side][language] + event.command);
        break;
      case "compaction_started":
        begin("compaction", shared.compacting[language]);
        break;
      case "compacted":
        live.activities.delete("compaction");
        view.show(textBlock(phrases.compacted[language], look, "dim"));
        break;
      case "watch_partial":
        view.show(textBlock(phrases.watchPartial[language], look, "yellow"));
        break;
      case "subagent":
        subagent(event);
        break;
      case "memory_saved":
        view.show(memoryBlock(event, look));
        break;
      case "turn_ended":
        turnEnded(event.outcome);
        break;
      default:
        wasSentBack ||= event.type === "sent_back";
        notice(event);
    }
  }

  return {
    tell,
    settle,
    sawDiff(diff): void {
      seenDiff = diff;
    },
  };
}
