import type { Denial, Permissions } from "../access/permissions.ts";
import { createHistory, shapesHistory } from "../loop/history.ts";
import { type Thread, tokensOfPrompt } from "../loop/thread.ts";
import type { Stop } from "../plan/outcome.ts";
import { isOpen } from "../plan/task.ts";
import { type FullPlanner, openPlanner } from "../planner/planner.ts";
import { fileTools } from "../tools/file-tools.ts";
import type { Tool } from "../tools/tool.ts";
import { type BareEvent, type Outcome, stamped } from "./events.ts";
import { promptOf, recapOf } from "./prompt.ts";
import { createCallRunner, type Gate } from "./run-call.ts";
import { type Session, warnUser } from "./session.ts";
import { beginTurn, budgetSpent, outcomeOf, playTurn, type Turn, tally } from "./turn.ts";
import { PERSONA } from "./wording.ts";

interface Job {
  callId: string;
  prompt: string;
  tools: readonly Tool[];
  /** The turns of all sub-agents that are at work. */
  crew: Set<Turn>;
}

/** A plan of its own, under the parent's rules. The goal and the user's tasks remain the parent's to meet. */
function plannerFor(parent: Session, hasShell: boolean, onEvent: (event: BareEvent) => void): FullPlanner {
  const { maxTasks, remindAfter, checkTimeout, guide, language, home } = parent.options;
  const { mode, style, protect, mayChange } = parent.planner.save().rules;
  const { paths, shell, permissions } = parent.workspace;
  const rules = { plan: mode, planTools: style, protect, mayChange, maxTasks, remindAfter, checkTimeout, guide };
  return openPlanner(
    { ...rules, cwd: paths.root, language, onEvent },
    {
      shell,
      permissions,
      checks: hasShell,
      exclude: home ? [home] : [],
      conversation: home === undefined ? undefined : { home, id: parent.conversation.id },
      isBusy: () => Boolean(shell.leftRunning?.().length),
      parent: parent.planner.prover,
    },
  );
}

/** A sub-agent starts from what its parent has seen. What it then reads or writes, the parent has not seen. */
function withOwnFileTools(parent: Session, lent: readonly Tool[]): Tool[] {
  const { options, workspace } = parent;
  const own = fileTools({ ...workspace, seen: new Map(workspace.seen), warn: (warning) => warnUser(parent, warning) });
  return lent.map((tool) => (!options.tools?.includes(tool) && own.find(({ name }) => name === tool.name)) || tool);
}

/** A call passes the sub-agent's gates and then the parent's, whose proof must know of every change. */
function gateThrough(own: FullPlanner, parent: FullPlanner): Gate {
  return (use, { signal, confirm } = {}) =>
    own.beforeTool(use, {
      signal,
      async confirm(): Promise<Denial | undefined> {
        const objection = await parent.beforeTool(use, { signal, confirm, planned: own.tasks.some(isOpen) });
        return objection ? { message: objection.replace(/^Error: /, ""), rules: [] } : undefined;
      },
    });
}

/** The budget is the parent's. The first sub-agent to find it spent stops the others, in mid-request if need be. */
function stopAllIfSpent({ turn, options }: Session, crew: ReadonlySet<Turn>): Stop | undefined {
  const stop = turn && budgetSpent(turn, options);
  if (stop) for (const member of crew) member.abort(stop);
  return stop;
}

/** Plays a sub-agent's one turn. Its events reach the parent's journal and listeners, but never its history. */
export async function runSubagent(parent: Session, job: Job, signal: AbortSignal): Promise<Outcome> {
  const { model, contextWindow, language } = parent.thread;
  const { paths, permissions, secrets } = parent.workspace;
  const options = { model, language, maxRounds: parent.options.maxRounds };
  const history = createHistory();

  function emit(bare: BareEvent): void {
    const event = stamped(bare);
    if (shapesHistory(event)) history.apply(event);
    tally(turn, event);
    parent.emit({ type: "subagent", callId: job.callId, event });
  }

  const tools = new Map(withOwnFileTools(parent, job.tools).map((tool) => [tool.name, tool]));
  const hasShell = parent.capabilities.hasShell && tools.has("bash");
  const planner = plannerFor(parent, hasShell, emit);
  // The parent has warned already of whatever is wrong with the sources of the prompt.
  const prompt = promptOf(parent, { persona: PERSONA, hasShell, planner, tools, warn: () => {} });
  const thread: Thread = {
    model,
    contextWindow,
    language,
    prompt,
    promptTokens: tokensOfPrompt(prompt),
    history,
    emit,
    recap: async (maxTokens) => recapOf([job.prompt], (await planner.brief()) ?? "", maxTokens),
  };
  const gate = gateThrough(planner, parent.planner);
  const permit: Permissions["permit"] = (action, signal, id) =>
    permissions.permit(action, signal, `${job.callId}/${id}`);
  const runner = createCallRunner({ thread, planner, gate, permissions: { permit }, tools, secrets, root: paths.root });
  const sharedLimit = (): Stop | undefined => stopAllIfSpent(parent, job.crew);

  const turn = beginTurn(options, signal);
  job.crew.add(turn);
  try {
    emit({ type: "turn_started", conversation: parent.conversation.id, model: model.name, goal: [] });
    emit({ type: "request", text: job.prompt });
    const terms = await planner.startTurn();
    if (terms) emit({ type: "note", text: terms });
    await playTurn(turn, { options, thread, planner, runner, inbox: [], sharedLimit });
    const outcome = await outcomeOf(turn, planner, parent.conversation.id);
    emit({ type: "turn_ended", outcome });
    return outcome;
  } finally {
    job.crew.delete(turn);
    turn.end();
  }
}
