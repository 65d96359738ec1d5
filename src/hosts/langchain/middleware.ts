import { AsyncLocalStorage } from "node:async_hooks";
import { GraphRecursionError, type StateSchema } from "@langchain/langgraph";
import { type AgentMiddleware, createMiddleware, HumanMessage } from "langchain";
import type { Stop } from "../../plan/outcome.ts";
import type { PlanOutcome } from "../../planner/interface.ts";
import type { PlannerOptions, SavedPlanner } from "../../planner/options.ts";
import { createPlanner } from "../../planner/planner.ts";
import { isRecord } from "../../text/json.ts";
import { type Language, messageOf, UserError } from "../../text/phrase.ts";
import { frameworkPhrases } from "../phrases.ts";
import { createCallOrder, readEffects, type ToolEffect } from "../tool-calls.ts";
import { finishedCalls, recordOrder, whyCutShort, withFinishReason } from "./messages.ts";
import { type PlannerFields, type Run, revisionOf, stateSchema } from "./state.ts";
import { runToolCall } from "./tool-call.ts";

export interface PlannerMiddlewareOptions extends Omit<PlannerOptions, "state"> {
  /** What each tool does, by its name. One that is left out counts as `run`. */
  effects?: Record<string, ToolEffect>;
}

/** `result` is what the work returned, and `error` what it threw. */
export interface Settled<Result> {
  outcome: PlanOutcome;
  result?: Result;
  error?: unknown;
}

/** Adds `planner` and `outcome` to the agent's state. It holds no plan itself, so any number of threads can use it. */
export interface PlannerMiddleware extends AgentMiddleware<StateSchema<PlannerFields>, undefined, unknown> {
  /** Runs the agent once through `work`, and gives an outcome even after an abort, an error or a limit. */
  settle<Result>(work: () => Promise<Result>): Promise<Settled<Result>>;
}

/** What `settle` learns of the run that it started. */
interface Tracked {
  run?: Run;
}

const say = (note: string | undefined): HumanMessage[] => (note ? [new HumanMessage(note)] : []);

function stopAfter(ending: { result?: unknown; error?: unknown }, signal: Run["signal"], language: Language): Stop {
  const { result, error } = ending;
  if (!("error" in ending))
    return isRecord(result) && result.__interrupt__
      ? { status: "needs_input" }
      : { status: "incomplete", reason: frameworkPhrases.stepLimit[language] };
  if (error instanceof GraphRecursionError)
    return { status: "incomplete", reason: frameworkPhrases.recursionLimit[language] };
  // The graph also aborts its signal when a node fails, but then the error is that node's.
  const isAbort =
    signal?.aborted && (error === signal.reason || /^abort|operation was aborted/i.test(messageOf(error)));
  return isAbort ? { status: "interrupted" } : { status: "error", reason: messageOf(error, language) };
}

/** Middleware for LangChain's `createAgent` that holds the model to its plan. List it first. */
export function plannerMiddleware({ effects, ...options }: PlannerMiddlewareOptions = {}): PlannerMiddleware {
  const { guide, openaiTools } = createPlanner(options);
  const { language = "en" } = options;
  const useOf = readEffects(effects);
  const tracking = new AsyncLocalStorage<Tracked>();
  /** Within a run, the state holds the very object that was saved. One from a checkpoint is new, and is restored. */
  const runs = new WeakMap<SavedPlanner, Run>();

  function open(state: SavedPlanner | undefined): Run {
    const planner = createPlanner({ ...options, state });
    const run = { planner, order: createCallOrder(), revision: revisionOf(state), isResumed: true, isPaused: false };
    const tracked = tracking.getStore();
    if (tracked) tracked.run ??= run;
    return run;
  }

  function runOf(state: SavedPlanner | undefined, signal: AbortSignal | undefined): Run {
    const run = (state && runs.get(state)) ?? open(state);
    if (state) runs.set(state, run);
    return Object.assign(run, { signal });
  }

  function save(run: Run): SavedPlanner {
    const saved = { ...run.planner.save(), revision: ++run.revision };
    run.isResumed = false;
    runs.set(saved, run);
    return saved;
  }

  const middleware = createMiddleware({
    name: "Planproof",
    stateSchema,
    async beforeAgent(state, { signal }) {
      // Always a planner of its own: two runs may be given the same state.
      const run = Object.assign(open(state.planner), { signal });
      const messages = say(await run.planner.startTurn());
      return { messages, planner: save(run), outcome: null };
    },
    async beforeModel(state, { signal }) {
      const calls = finishedCalls(state.messages);
      if (calls.length === 0) return undefined;
      const run = runOf(state.planner, signal);
      const messages = say(await run.planner.afterRound(calls));
      return { messages, planner: save(run) };
    },
    async wrapModelCall(request, handler) {
      runOf(request.state.planner, request.runtime.signal).isResumed = false;
      const taken = openaiTools.find((offered) => request.tools.some(({ name }) => name === offered.function.name));
      if (taken) throw new UserError(frameworkPhrases.nameTaken(taken.function.name));
      const { systemMessage } = request;
      const reply = await withFinishReason(() =>
        handler({
          ...request,
          tools: [...request.tools, ...openaiTools.map((tool) => ({ ...tool }))],
          systemMessage: guide ? systemMessage.concat(systemMessage.text ? `\n\n${guide}` : guide) : systemMessage,
        }),
      );
      recordOrder(reply);
      return reply;
    },
    wrapToolCall(request, handler) {
      const run = runOf(request.state.planner, request.runtime.signal);
      return runToolCall({
        run,
        request,
        proceed: (tool = request.tool) => handler({ ...request, tool }),
        useOf,
        save: () => save(run),
      });
    },
    afterAgent: {
      canJumpTo: ["model"],
      async hook(state, { signal }) {
        const run = runOf(state.planner, signal);
        const reason = whyCutShort(state.messages)?.[language];
        const sendBack = reason ? undefined : await run.planner.beforeFinish({ signal });
        if (sendBack) return { messages: say(sendBack), planner: save(run), jumpTo: "model" };
        run.outcome = await run.planner.endTurn(reason ? { status: "incomplete", reason } : undefined);
        return { planner: save(run), outcome: run.outcome };
      },
    },
  });

  async function settle<Result>(work: () => Promise<Result>): Promise<Settled<Result>> {
    const tracked: Tracked = {};
    const ending = await tracking
      .run(tracked, async () => work())
      .then(
        (result) => ({ result }),
        (error: unknown) => ({ error }),
      );
    const { run } = tracked;
    if (run?.outcome && "result" in ending) return { ...ending, outcome: run.outcome };
    // On a copy, since the thread may be resumed as it was.
    const planner = createPlanner({ ...options, onEvent: undefined, state: run?.planner.save() });
    return { ...ending, outcome: await planner.endTurn(stopAfter(ending, run?.signal, language)) };
  }

  return { ...middleware, settle };
}
