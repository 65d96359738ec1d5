import { resolve } from "node:path";
import type { SessionUpdate, ToolCall, ToolKind } from "@agentclientprotocol/sdk";
import type { AgentEvent, EventOf } from "../../agent/events.ts";
import { reasons } from "../../plan/phrases.ts";
import type { Task } from "../../plan/task.ts";
import type { TaskOutcome } from "../../planner/interface.ts";
import { isPlanToolName } from "../../planner/plan-tools.ts";
import { checkName, driftSeen, sentBack, phrases as told, VERDICT_WORDS } from "../../report/phrases.ts";
import { codeBlock, inert } from "../../report/render/markdown.ts";
import { line, renderSummary } from "../../report/summary.ts";
import type { Language } from "../../text/phrase.ts";
import { plainLine } from "../../text/plain.ts";
import { NO_STYLE } from "../../text/style.ts";
import { editOf, imageBlock, planEntry, verbatim } from "./content.ts";

const KINDS: Record<string, ToolKind> = {
  read_file: "read",
  list_files: "search",
  search: "search",
  write_file: "edit",
  edit_file: "edit",
  bash: "execute",
  web_fetch: "fetch",
  delegate: "think",
};

export type Card = Omit<ToolCall, "toolCallId">;

export const callCard = (name: string, subject: string, workspace: string): Card => ({
  title: name === "bash" ? line(subject) : line(`${name} ${subject}`),
  kind: KINDS[name] ?? "other",
  ...(name === "read_file" && { locations: [{ path: resolve(workspace, subject) }] }),
});

/** What an editor shows of one conversation. */
export interface Updates {
  tell(event: AgentEvent): void;
  /** The same for an event from the journal, with the user's messages and whole replies. */
  replay(event: AgentEvent): void;
  /** Markdown of the harness's own, in a paragraph by itself. */
  say(markdown: string): void;
  warn(message: string): void;
  /** Shows what is asked about. `answered` closes the card, unless it is that of a call, which its result closes. */
  asking(card: Card, callId?: string): { toolCall: ToolCall; answered(isAllowed: boolean): void };
}

export function createUpdates(workspace: string, language: Language, send: (update: SessionUpdate) => void): Updates {
  /** The open cards, by call or check. Ids of calls can come again after a summary, so cards have their own. */
  const cards = new Map<string, ToolCall>();
  let count = 0;
  let tasks: readonly Task[] = [];
  /** Whether the last thing shown is text that more would run on from. */
  let isInText = false;

  function write(text: string): void {
    if (text) send({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
    isInText ||= text !== "";
  }
  const say = (markdown: string): void => {
    write(`${isInText ? "\n\n" : ""}${markdown}\n\n`);
    isInText = false;
  };
  const notice = (text: string): void => say(`> ${inert(plainLine(text, 1000))}`);
  const warn = (message: string): void => notice(told.warning[language] + message);
  const showPlan = (shown: readonly (Task | TaskOutcome)[]): void =>
    send({ sessionUpdate: "plan", entries: shown.map((task) => planEntry(task, language)) });

  /** Opens a card, or changes it but for its title. */
  function show(key: string, { title, ...fields }: Card): ToolCall {
    const known = cards.get(key);
    const card = { title, ...known, ...fields, toolCallId: known?.toolCallId ?? `call-${++count}` };
    cards.set(key, card);
    if (fields.status === "completed" || fields.status === "failed") cards.delete(key);
    if (known) send({ sessionUpdate: "tool_call_update", toolCallId: card.toolCallId, ...fields });
    else send({ sessionUpdate: "tool_call", ...card });
    return card;
  }

  function finished(key: string, { name, subject, text, isError, images = [] }: EventOf<"tool_finished">): void {
    // The plan shows what a plan call did, and the card of a check why a completion was refused.
    if (isPlanToolName(name)) return;
    const keepsDiff = !isError && cards.get(key)?.content?.some(({ type }) => type === "diff");
    const shown = images.map((image) => ({ type: "content" as const, content: imageBlock(image) }));
    const hasFailed = isError || (name === "bash" && /\n\(exit code \d+\)(\n\[.*)?$/.test(text));
    const content = keepsDiff ? undefined : [...verbatim(text), ...shown];
    show(key, {
      ...callCard(name, subject, workspace),
      status: hasFailed ? "failed" : "completed",
      ...(content && { content }),
    });
  }

  function checkCard({ purpose, taskId }: EventOf<"check_started" | "check_finished">, command: string): Card {
    return { title: line(`${checkName(purpose, taskId)[language]}: ${command}`), kind: "execute" };
  }

  function checked(key: string, event: EventOf<"check_finished">): void {
    const { command, verdict, output } = event.evidence;
    // Failing before the change is what a check is meant to do.
    const status = verdict === "passed" || event.purpose === "baseline" ? "completed" : "failed";
    const content = verbatim(`${output.trimEnd()}\n[${VERDICT_WORDS[verdict][language]}]`.trim());
    if (!event.reused) show(key, { ...checkCard(event, command), status, content });
  }

  /** What a sub-agent's events have in common with its parent's. `within` tells their calls apart. */
  function tellWork(event: AgentEvent, within: string): void {
    if (event.type === "tool_started") {
      const { callId, name, subject, diff } = event;
      const edit = diff === undefined ? {} : editOf(diff, subject, workspace);
      show(within + callId, { ...callCard(name, subject, workspace), ...edit, status: "in_progress" });
    } else if (event.type === "tool_finished") finished(within + event.callId, event);
    else if (event.type === "check_started")
      show(`${within}$ ${event.command}`, { ...checkCard(event, event.command), status: "in_progress" });
    else if (event.type === "check_finished") checked(`${within}$ ${event.evidence.command}`, event);
    else if (event.type === "subagent") tellWork(event.event, `${event.callId}/`);
    else if (event.type === "warning") warn(event.message);
  }

  /** A check that is interrupted, or a process that is killed, leaves no event to end a card with. */
  function closeCards(): void {
    for (const [key, { title }] of cards) show(key, { title, status: "failed" });
  }

  function ended({ outcome }: EventOf<"turn_ended">): void {
    closeCards();
    if (outcome.tasks.length > 0) showPlan(outcome.tasks);
    if (outcome.status === "needs_input") say(outcome.answer);
    else if (outcome.status !== "answered" && outcome.status !== "interrupted")
      say(codeBlock(renderSummary(outcome, NO_STYLE, language).join("\n")));
    isInText = false;
  }

  /** A check that fails changes no task, but it does change what the task's entry says. */
  function showFailure({ taskId, evidence, purpose }: EventOf<"check_finished">): void {
    if (taskId === undefined || purpose === "baseline" || evidence.verdict === "passed") return;
    showPlan(tasks.map((task) => (task.id === taskId ? { ...task, evidence } : task)));
  }

  function tell(event: AgentEvent): void {
    tellWork(event, "");
    const words = noticeOf(event, language);
    if (words) notice(words);
    else if (event.type === "text") write(event.text);
    else if (event.type === "check_finished") showFailure(event);
    else if (event.type === "turn_ended") ended(event);
    else if (event.type === "plan_changed") {
      tasks = event.tasks;
      showPlan(tasks);
    }
  }

  return {
    tell,
    say,
    warn,
    replay(event): void {
      if (event.type === "turn_started") closeCards();
      if (event.type === "reply") write(event.message.text);
      tell(event);
      if (event.type !== "request") return;
      for (const content of [
        { type: "text" as const, text: event.typed ?? event.text },
        ...(event.images ?? []).map(imageBlock),
      ])
        send({ sessionUpdate: "user_message_chunk", content });
    },
    asking(card, callId): ReturnType<Updates["asking"]> {
      const key = callId ?? "?";
      return {
        toolCall: show(key, { ...card, status: "pending" }),
        answered(isAllowed): void {
          if (!callId && cards.has(key)) show(key, { title: card.title, status: isAllowed ? "completed" : "failed" });
        },
      };
    },
  };
}

function noticeOf(event: AgentEvent, language: Language): string | undefined {
  switch (event.type) {
    case "sent_back":
      return sentBack(event)[language];
    case "drift":
      return driftSeen(event.cause, event.subject)[language];
    case "test_changed":
      return told.flagged[language] + reasons.testChanged(event.change)[language];
    case "check_dodged":
      return told.flagged[language] + reasons.dodged(event)[language];
    case "memory_saved":
      return told.remembered(event.section, event.content)[language];
    case "compaction_started":
      return told.compacting[language];
    case "retry":
      return told.retrying(event.cause, event.waitMs)[language];
    case "watch_partial":
      return told.warning[language] + told.watchPartial[language];
    default:
      return undefined;
  }
}
