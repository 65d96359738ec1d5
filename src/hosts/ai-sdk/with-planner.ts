import { type InferToolInput, type LanguageModel, type Tool, type ToolSet, wrapLanguageModel } from "ai";
import type { Task } from "../../plan/task.ts";
import type { PlanOutcome } from "../../planner/interface.ts";
import type { PlannerOptions, SavedPlanner } from "../../planner/options.ts";
import { PLAN_TOOL_NAMES } from "../../planner/plan-tools.ts";
import { UserError } from "../../text/phrase.ts";
import { frameworkPhrases } from "../phrases.ts";
import { readEffects, type ToolEffect } from "../tool-calls.ts";
import { endTurn, openConversation, type SdkLoop, save } from "./conversation.ts";
import { planningMiddleware, SEND_BACK_TOOL } from "./model.ts";
import { gatedTool, planTool } from "./tools.ts";

const MAX_STEPS = 200;

/** Open to newer specifications, since the declarations are read with whichever `ai` the user has. */
type ModelObject = Exclude<LanguageModel, string | { specificationVersion: "v2" }>;
type PlanTools = Record<"todo_create" | "todo_update" | "todo_list" | "todo_write", Tool<unknown, string>>;

export interface WithPlannerOptions<Tools extends ToolSet = ToolSet> extends PlannerOptions {
  model: ModelObject;
  tools: Tools;
  /** What each tool does. One that is left out counts as `run`. */
  effects?: { [Name in keyof NoInfer<Tools>]?: ToolEffect<InferToolInput<Tools[Name]>> };
}

/** One conversation, held to its plan. */
export interface Planned<Tools extends ToolSet = ToolSet> {
  /** To spread into `generateText`, `streamText` or `new ToolLoopAgent`. `stopWhen` allows 200 steps. */
  readonly settings: {
    model: ModelObject;
    tools: Tools & PlanTools;
    stopWhen(loop: { steps: readonly unknown[] }): boolean;
  };
  readonly tasks: readonly Task[];
  /** How the last call ended. Ask once it has returned or thrown, or its stream has been read. */
  outcome(): Promise<PlanOutcome>;
  /** For `state`, to go on with this conversation in another request or process. */
  save(): SavedPlanner;
}

/** Wraps a model and tools of Vercel's AI SDK so that the SDK's own loop keeps to a plan. */
export function withPlanner<Tools extends ToolSet>(options: WithPlannerOptions<Tools>): Planned<Tools> {
  const { model, tools, effects = {}, ...plannerOptions } = options;
  if (typeof model === "string") throw new UserError(frameworkPhrases.modelById(model));
  const stray = Object.keys(effects).find((name) => !Object.hasOwn(tools, name));
  if (stray) throw new UserError(frameworkPhrases.effectOfNoTool(stray));
  const useOf = readEffects(effects);
  const held = { conversation: openConversation(plannerOptions) };
  const present = (): SdkLoop => held.conversation;

  const offered = new Map(present().planner.tools.map((tool) => [tool.name, tool]));
  const taken = [...offered.keys(), SEND_BACK_TOOL].find((name) => Object.hasOwn(tools, name));
  if (taken) throw new UserError(frameworkPhrases.nameTaken(taken));
  const hidden = new Set(PLAN_TOOL_NAMES.filter((name) => !offered.has(name) && !Object.hasOwn(tools, name)));
  const named = (name: string): Tool<unknown, string> =>
    planTool(present, offered.get(name) ?? { name, description: "", parameters: { type: "object" } });
  const planTools = {
    todo_create: named("todo_create"),
    todo_update: named("todo_update"),
    todo_list: named("todo_list"),
    todo_write: named("todo_write"),
    todo: named("todo"),
  };
  const gated = Object.entries(tools).map(([name, tool]): [string, Tool] => [
    name,
    gatedTool(present, tool, (input) => useOf(name, input)),
  ]);

  return {
    settings: {
      model: wrapLanguageModel({ model, middleware: planningMiddleware(held, hidden) }),
      tools: { ...planTools, ...tools, ...Object.fromEntries(gated) },
      stopWhen: ({ steps }) => steps.length >= MAX_STEPS,
    },
    get tasks(): readonly Task[] {
      return present().planner.tasks;
    },
    outcome: () => endTurn(present()),
    save: () => save(present()),
  };
}
