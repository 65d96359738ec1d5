import type { ToolDefinition } from "../models/model.ts";
import type { Finding, Scrutiny, Witness } from "../plan/findings.ts";
import type { Status, Stop } from "../plan/outcome.ts";
import type { Task, Verdict } from "../plan/task.ts";
import type { Effect, ToolResult } from "../tools/tool.ts";
import type { SavedPlanner } from "./options.ts";
import type { AnthropicTool, OpenAITool } from "./plan-tools.ts";

/** A call to a tool that is no plan tool. */
export interface ToolUse {
  effect: Effect;
  /** For a tool that writes, the file or files that it will change: absolute, or relative to the workspace. */
  path?: string | readonly string[];
}

/** A call of the round that has just ended, with the result that the model got. */
export interface FinishedCall {
  name: string;
  input: unknown;
  result: string;
}

/** On abort, a running check is ended and the method rejects with the signal's reason. */
export interface Abortable {
  signal?: AbortSignal;
}

/**
 * Holds a model to its plan, inside any tool loop. Calls take effect in the order in which they are made.
 * Text that a method returns is for the model: add it to the end of the history, as a user message.
 */
export interface Planner {
  /** For the system prompt. It never changes, so caches hold. */
  readonly guide: string;
  /** The plan tools to offer. */
  readonly tools: readonly ToolDefinition[];
  /** The same for Anthropic's Messages API. */
  readonly anthropicTools: AnthropicTool[];
  /** The same for OpenAI's Chat Completions API, which DeepSeek and local servers speak too. */
  readonly openaiTools: OpenAITool[];
  readonly tasks: readonly Task[];
  /** Whether a tool of this name is a plan tool, offered or not. */
  handles(name: string): boolean;
  /** Answers a call to a plan tool, running the checks that it calls for. `input` may be JSON text. */
  call(name: string, input: unknown, options?: Abortable): Promise<ToolResult>;
  /** Call with each message from the user. Returns the goal and the open plan, where there is something to tell. */
  startTurn(): Promise<string | undefined>;
  /** Call before any other tool. If it returns a refusal, that is the call's result and the tool must not run. */
  beforeTool(use: ToolUse, options?: Abortable): Promise<string | undefined>;
  /** Call once all of a reply's calls have their results. Returns a reminder or a warning, if one is due. */
  afterRound(calls?: readonly FinishedCall[]): Promise<string | undefined>;
  /** Call when the model stops. If it returns a message, the model is not done: send that and go on. */
  beforeFinish(options?: Abortable): Promise<string | undefined>;
  /** Computes the status and clears a finished plan. Give `stop` when the turn ends without the finish gate. */
  endTurn(stop?: Stop): Promise<PlanOutcome>;
  /** The goal and the open plan with its evidence, to put back after the history was compacted. */
  brief(): Promise<string | undefined>;
  save(): SavedPlanner;
}

/** A task as an outcome shows it. `check` and `verdict` are null where there is none. */
export interface TaskOutcome extends Omit<Task, "check"> {
  check: string | null;
  verdict: Verdict | null;
}

export interface PlanOutcome extends Scrutiny {
  status: Status;
  /** What `planproof run` exits with for this status. */
  exitCode: number;
  /** Why the status is not `verified`. */
  reasons: string[];
  /** The reasons by kind, and notes that change no status. */
  findings: Finding[];
  /** What passes with the change and failed without it. Empty where proof is `basic`. */
  witnesses: Witness[];
  tasks: TaskOutcome[];
  goal: { check: string; verdict: Verdict | null; before: Verdict | null }[];
  filesChanged: string[];
}

export const taskOutcome = (task: Task): TaskOutcome => ({
  ...task,
  check: task.check ?? null,
  verdict: task.evidence?.verdict ?? null,
});
