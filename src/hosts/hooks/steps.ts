import { resolve } from "node:path";
import { NO_USAGE, type Outcome } from "../../agent/events.ts";
import type { Stop } from "../../plan/outcome.ts";
import type { ToolUse } from "../../planner/interface.ts";
import { isInside, realPath } from "../../system/real-path.ts";
import { clipMiddle, oneLine } from "../../text/clip.ts";
import { FOR_SUB_AGENT, IF_NO_SERVER } from "../wording.ts";
import type { HostSession } from "./conversation.ts";
import type { HostSetup } from "./host.ts";
import type { HookInput, HostCall } from "./input.ts";
import { isPlanCall, mayLinger, subjectOf, toolUseOf } from "./tool-use.ts";

/** The host keeps the whole transcript. The journal needs only enough of a result to recognise it. */
const KEPT_RESULT = 2000;
const KEPT_SUBJECT = 500;

/** How Claude Code opens the message with which it wakes a model whose background agent has finished. */
const WAKE_UP = "<task-notification>";

export type HookAnswer =
  | { kind: "go_on"; note?: string }
  | { kind: "refuse"; reason: string }
  | { kind: "send_back"; reason: string }
  /** With `worked`, the turn was more than talk. */
  | { kind: "ended"; outcome: Outcome; worked: boolean };

type Turn = NonNullable<HostSession["turn"]>;
type At<Kind> = Extract<HookInput, { kind: Kind }>;

const named = (call: HostCall): { callId: string; name: string; subject: string } => ({
  callId: call.id,
  name: call.name,
  subject: oneLine(subjectOf(call), KEPT_SUBJECT),
});

function goOn(conversation: HostSession, note: string | undefined): HookAnswer {
  if (note) conversation.record({ type: "note", text: note });
  return { kind: "go_on", note };
}

async function endTurn(conversation: HostSession, answer: string, stop?: Stop): Promise<Outcome> {
  const { id, planner, turn } = conversation;
  const rounds = (turn?.rounds ?? 0) + 1;
  const outcome = { ...(await planner.endTurn(stop)), answer, conversation: id, rounds, usage: NO_USAGE };
  conversation.turn = undefined;
  conversation.record({ type: "turn_ended", outcome });
  return outcome;
}

async function startTurn(conversation: HostSession, setup: HostSetup, model?: string): Promise<[Turn, string?]> {
  const { id, planner } = conversation;
  // The goal is the installation's, which may have changed since the conversation was last open.
  await planner.setGoal(setup.terms.until ?? []);
  conversation.turn = { rounds: 0, refused: [] };
  conversation.record({ type: "turn_started", conversation: id, model: model ?? setup.host, goal: [...planner.goal] });
  return [conversation.turn, await planner.startTurn()];
}

/** A model can be at work with no prompt before it, as when another program's hook has sent it back. */
export async function currentTurn(conversation: HostSession, setup: HostSetup): Promise<Turn> {
  return conversation.turn ?? (await startTurn(conversation, setup))[0];
}

async function onPrompt(conversation: HostSession, setup: HostSetup, input: At<"prompt">): Promise<HookAnswer> {
  if (conversation.turn && input.text.trimStart().startsWith(WAKE_UP)) return { kind: "go_on" };
  // Hosts run no Stop hook when the user interrupts.
  if (conversation.turn) await endTurn(conversation, "", { status: "interrupted" });
  const [, note] = await startTurn(conversation, setup, input.model);
  conversation.record({ type: "request", text: input.text });
  return goOn(conversation, note);
}

/** The host's own files, such as its plans and its memory, lie outside the workspace and are no part of the job. */
function changeIn({ workspace }: HostSession, { call, cwd }: At<"before_tool">): ToolUse | undefined {
  const { effect, paths } = toolUseOf(call);
  const inside = paths.map((path) => realPath(resolve(cwd, path))).filter((path) => isInside(workspace, path));
  return effect === "write" && paths.length > 0 && inside.length === 0 ? undefined : { effect, path: inside };
}

async function beforeTool(conversation: HostSession, turn: Turn, input: At<"before_tool">): Promise<HookAnswer> {
  const use = changeIn(conversation, input);
  if (!use) return { kind: "go_on" };
  // The host's plan mode is for looking round before there is a plan, yet a command in it can change files too.
  const refusal = await conversation.planner.gate(use, { planned: input.inPlanMode && use.effect === "run" });
  if (!refusal) {
    if (use.effect !== "read") turn.running = [...(turn.running ?? []), input.call.id];
    conversation.record({ type: "tool_started", ...named(input.call), effect: use.effect });
    return { kind: "go_on" };
  }
  // A refusal that names a plan tool must not trap a model that was never given one.
  const wayOut = input.bySubAgent ? FOR_SUB_AGENT : IF_NO_SERVER;
  const reason = refusal.kind === "needs_plan" ? `${refusal.text}\n${wayOut}` : refusal.text;
  if (input.call.id) turn.refused.push(input.call.id);
  conversation.record({ type: "tool_finished", ...named(input.call), text: reason, isError: true });
  return { kind: "refuse", reason };
}

async function afterTools(conversation: HostSession, turn: Turn, input: At<"after_tools">): Promise<HookAnswer> {
  for (const call of input.calls) {
    if (!mayLinger(call)) turn.running = turn.running?.filter((id) => id !== call.id);
    if (isPlanCall(call) || turn.refused.includes(call.id)) continue;
    const text = clipMiddle(call.result, KEPT_RESULT);
    conversation.record({ type: "tool_finished", ...named(call), text, isError: call.isError });
  }
  // Notes are for the model that keeps the plan, and its rounds are the ones that count.
  if (input.bySubAgent) return { kind: "go_on" };
  turn.rounds++;
  turn.refused = [];
  if (input.inPlanMode) return { kind: "go_on" };
  const calls = input.calls.map((call) => (isPlanCall(call) ? { ...call, name: call.name.replace(/.*__/, "") } : call));
  return goOn(conversation, await conversation.planner.afterRound(calls));
}

async function onStop(conversation: HostSession, input: At<"stop">): Promise<HookAnswer> {
  const { planner } = conversation;
  if (input.isWaiting) return { kind: "go_on" };
  const reason = input.inPlanMode ? undefined : await planner.beforeFinish();
  if (reason) {
    conversation.record({ type: "note", text: reason });
    return { kind: "send_back", reason };
  }
  const { touchedPlan, usedChangingTool } = planner.save().turn;
  const outcome = await endTurn(conversation, input.answer);
  const hasChanged = input.inPlanMode ? outcome.filesChanged.length > 0 : usedChangingTool;
  return { kind: "ended", outcome, worked: touchedPlan || hasChanged };
}

/** A cautious guess, which decides only in which process the step is taken. */
export function mayRunCheck({ planner }: HostSession, { kind }: HookInput): boolean {
  const { goal, tasks, turn, rules, files } = planner.save();
  if (kind === "before_tool") return goal.some(({ before }) => before === undefined);
  const hasChecks = rules.proof !== "basic" || goal.length > 0 || tasks.some(({ check }) => check !== undefined);
  return kind === "stop" && hasChecks && (turn.usedChangingTool || tasks.length > 0 || files?.start !== files?.own);
}

/** Takes one of the host's events to the planner's hook point for it. */
export async function step(conversation: HostSession, setup: HostSetup, input: HookInput): Promise<HookAnswer> {
  switch (input.kind) {
    case "opened":
      return { kind: "go_on" };
    case "compacted":
      return goOn(conversation, await conversation.planner.brief());
    case "prompt":
      return onPrompt(conversation, setup, input);
    case "before_tool":
      return beforeTool(conversation, await currentTurn(conversation, setup), input);
    case "after_tools":
      return afterTools(conversation, await currentTurn(conversation, setup), input);
    case "failed":
      if (conversation.turn && !input.bySubAgent)
        await endTurn(conversation, "", { status: "error", reason: oneLine(input.cause, KEPT_SUBJECT) });
      return { kind: "go_on" };
    case "stop":
      await currentTurn(conversation, setup);
      return onStop(conversation, input);
  }
}
