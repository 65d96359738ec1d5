import type { PlanEdit } from "../plan/edit.ts";
import type { Prover } from "../proof/prover.ts";
import type { ProofState } from "../proof/state.ts";
import { createSequence } from "../system/async.ts";
import { refusal, type ToolResult } from "../tools/tool.ts";
import { afterRound } from "./after-round.ts";
import { beforeFinish } from "./before-finish.ts";
import { beforeTool, type Objection, type ToolCircumstances } from "./before-tool.ts";
import { configure, renderGuide } from "./configure.ts";
import { noteTry, offersChecks, type Surroundings } from "./context.ts";
import { acceptFile } from "./files.ts";
import type { Abortable, Planner, PlanOutcome, ToolUse } from "./interface.ts";
import type { PlannerOptions } from "./options.ts";
import { callPlanTool } from "./plan-call.ts";
import { asAnthropicTool, asOpenAITool, isPlanToolName, planTools } from "./plan-tools.ts";
import type { PlannerState } from "./state.ts";
import { brief, editByUser, endTurn, setGoal, startTurn, verify } from "./turn.ts";
import type { UndoOutcome } from "./undo.ts";
import { noSuchTool } from "./wording.ts";

/** The planner as Planproof's own agent and hosts use it: with the moves that are the user's to make. */
export interface FullPlanner extends Planner {
  readonly goal: readonly string[];
  /** `listFollows`: the same reply has a later plan call, whose result will show the list. */
  call(name: string, input: unknown, options?: Abortable & { listFollows?: boolean }): Promise<ToolResult>;
  beforeTool(use: ToolUse, options?: Abortable & ToolCircumstances): Promise<string | undefined>;
  /** The same as `beforeTool`, for a caller that must know the kind of refusal. */
  gate(use: ToolUse, options?: Abortable & ToolCircumstances): Promise<Objection | undefined>;
  /** Says that a tool that writes refused its call before it came to the gates. */
  noteRefusedWrite(): void;
  /** Rejects with a `UserError` for an edit that the rules refuse. */
  editByUser(edit: PlanEdit): Promise<void>;
  setGoal(commands: readonly string[]): Promise<void>;
  verify(options?: Abortable): Promise<PlanOutcome>;
  /** How a test or a protected file differs from what the user last accepted, in unified form. */
  diffFile(path: string): Promise<string>;
  /** Makes a file's present content what it is compared with. */
  acceptFile(path: string): Promise<void>;
  /** What the latest job changed, or one task of it. These two reject with a `UserError`. */
  diff(taskId?: number, isInTurn?: boolean): Promise<{ paths: string[]; patch: string }>;
  /** Takes back the latest job, or its tasks from this one on. Straight after an undo, it takes that back. */
  undo(taskId?: number): Promise<UndoOutcome>;
  readonly prover: Prover;
  save(): PlannerState & ProofState;
}

const signalOf = (options: Abortable | undefined): AbortSignal => options?.signal ?? new AbortController().signal;

export function openPlanner(options: PlannerOptions, surroundings: Surroundings): FullPlanner {
  const context = configure(options, surroundings);
  const tools = planTools(context.state.rules, offersChecks(context));
  const isOn = context.state.rules.mode !== "off";

  /** Some loops run a reply's calls side by side, but each must see the plan that the one before it left. */
  const inOrder = createSequence();
  const gate: FullPlanner["gate"] = (use, options) =>
    inOrder(async () => {
      const objection = await beforeTool(context, use, signalOf(options), options ?? {});
      return objection && { ...objection, text: refusal(objection.text).text };
    });

  return {
    guide: renderGuide(context, options.guide),
    tools,
    anthropicTools: tools.map(asAnthropicTool),
    openaiTools: tools.map(asOpenAITool),
    get tasks(): PlannerState["tasks"] {
      return context.state.tasks;
    },
    get goal(): string[] {
      return context.state.goal.map((goal) => goal.command);
    },
    handles: (name) => isOn && isPlanToolName(name),
    call: (name, input, options) =>
      inOrder(() =>
        isOn && isPlanToolName(name)
          ? callPlanTool(context, name, input, signalOf(options), options?.listFollows)
          : refusal(noSuchTool(name, tools)),
      ),
    startTurn: () => inOrder(() => startTurn(context)),
    gate,
    noteRefusedWrite: () => noteTry(context, false),
    beforeTool: async (use, options) => (await gate(use, options))?.text,
    afterRound: (calls = []) => inOrder(() => afterRound(context, calls)),
    beforeFinish: (options) => inOrder(() => beforeFinish(context, signalOf(options))),
    endTurn: (stop) => inOrder(() => endTurn(context, stop)),
    brief: () => inOrder(() => brief(context)),
    editByUser: (edit) => inOrder(() => editByUser(context, edit)),
    setGoal: (commands) => inOrder(() => setGoal(context, commands)),
    verify: (options) => inOrder(() => verify(context, signalOf(options))),
    diffFile: (path) => inOrder(async () => (await import("./undo.ts")).diffFile(context, path)),
    acceptFile: (path) => inOrder(() => acceptFile(context, path)),
    diff: (taskId, isInTurn) => inOrder(async () => (await import("./undo.ts")).diffJob(context, taskId, isInTurn)),
    undo: (taskId) => inOrder(async () => (await import("./undo.ts")).undoJob(context, taskId)),
    prover: context.prover,
    save: () => ({ ...context.state, ...context.prover.save() }),
  };
}

/** A planner that keeps everything in memory. Throws for options that make no sense and for a damaged `state`. */
export const createPlanner = (options: PlannerOptions = {}): Planner => openPlanner(options, {});
