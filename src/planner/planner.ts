import type { PlanEdit } from "../plan/edit.ts";
import { createSequence } from "../system/async.ts";
import { refusal } from "../tools/tool.ts";
import { afterRound } from "./after-round.ts";
import { beforeFinish } from "./before-finish.ts";
import { beforeTool, type ToolCircumstances } from "./before-tool.ts";
import { configure, renderGuide } from "./configure.ts";
import { offersChecks, type Parent, type Surroundings } from "./context.ts";
import { asCheck, openWatch } from "./files.ts";
import type { Abortable, Planner, PlanOutcome, ToolUse } from "./interface.ts";
import type { PlannerOptions } from "./options.ts";
import { callPlanTool } from "./plan-call.ts";
import { asAnthropicTool, asOpenAITool, isPlanToolName, planTools } from "./plan-tools.ts";
import type { PlannerState } from "./state.ts";
import { acceptFile, brief, editByUser, endTurn, setGoal, startTurn, verify } from "./turn.ts";
import { noSuchTool } from "./wording.ts";

/** The planner as Planproof's own agent and hosts use it: with the moves that are the user's to make. */
export interface FullPlanner extends Planner {
  readonly goal: readonly string[];
  beforeTool(use: ToolUse, options?: Abortable & ToolCircumstances): Promise<string | undefined>;
  /** Rejects with a `UserError` for an edit that the rules refuse. */
  editByUser(edit: PlanEdit): Promise<void>;
  setGoal(commands: readonly string[]): Promise<void>;
  verify(options?: Abortable): Promise<PlanOutcome>;
  /** How a watched test or protected file differs from its baseline, in unified form. */
  diffFile(path: string): Promise<string>;
  /** Makes a file's present content its baseline. */
  acceptFile(path: string): Promise<void>;
  readonly asParent: Parent;
  save(): PlannerState;
}

const signalOf = (options: Abortable | undefined): AbortSignal => options?.signal ?? new AbortController().signal;

export function openPlanner(options: PlannerOptions, surroundings: Surroundings): FullPlanner {
  const context = configure(options, surroundings);
  const tools = planTools(context.state.rules, offersChecks(context));
  const isOn = context.state.rules.mode !== "off";

  /** Some loops run a reply's calls side by side, but each must see the plan that the one before it left. */
  const inOrder = createSequence();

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
          ? callPlanTool(context, name, input, signalOf(options))
          : refusal(noSuchTool(name, tools)),
      ),
    startTurn: () => inOrder(() => startTurn(context)),
    beforeTool: (use, options) =>
      inOrder(async () => {
        const objection = await beforeTool(context, use, signalOf(options), options ?? {});
        return objection && refusal(objection).text;
      }),
    afterRound: (calls = []) => inOrder(() => afterRound(context, calls)),
    beforeFinish: (options) => inOrder(() => beforeFinish(context, signalOf(options))),
    endTurn: (stop) => inOrder(() => endTurn(context, stop)),
    brief: () => inOrder(() => brief(context)),
    editByUser: (edit) => inOrder(() => editByUser(context, edit)),
    setGoal: (commands) => inOrder(() => setGoal(context, commands)),
    verify: (options) => inOrder(() => verify(context, signalOf(options))),
    diffFile: async (path) => (await openWatch(context)).diff(path),
    acceptFile: (path) => inOrder(() => acceptFile(context, path)),
    asParent: { asCheck: (run) => asCheck(context, run), watch: () => context.watch },
    save: () => (context.watch ? { ...context.state, watch: context.watch.save() } : context.state),
  };
}

/** A planner that keeps everything in memory. Throws for options that make no sense and for a damaged `state`. */
export const createPlanner = (options: PlannerOptions = {}): Planner => openPlanner(options, {});
