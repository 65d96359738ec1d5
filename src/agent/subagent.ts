import type { Denial } from "../access/permissions.ts";
import type { Stop } from "../plan/outcome.ts";
import { isOpen } from "../plan/task.ts";
import { type FullPlanner, openPlanner } from "../planner/planner.ts";
import { fileTools } from "../tools/file-tools.ts";
import type { Tool } from "../tools/tool.ts";
import type { BareEvent, Outcome } from "./events.ts";
import { type InnerParts, playInnerTurn } from "./inner-turn.ts";
import { promptOf, recapOf } from "./prompt.ts";
import type { Gate } from "./run-call.ts";
import { type Session, warnUser } from "./session.ts";
import { budgetSpent, type Turn } from "./turn.ts";
import { SUBAGENT } from "./wording.ts";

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

export async function runSubagent(parent: Session, job: Job, signal: AbortSignal): Promise<Outcome> {
  const { model, contextWindow, language } = parent.thread;
  const { paths, permissions, secrets } = parent.workspace;
  const tools = new Map(withOwnFileTools(parent, job.tools).map((tool) => [tool.name, tool]));
  const hasShell = parent.capabilities.hasShell && tools.has("bash");
  const sharedLimit = (): Stop | undefined => stopAllIfSpent(parent, job.crew);
  const { outcome } = await playInnerTurn(
    { language, permissions, secrets, sharedLimit, conversation: parent.conversation.id, emit: parent.emit },
    {
      callId: job.callId,
      options: { model, maxRounds: parent.options.maxRounds },
      contextWindow,
      root: paths.root,
      tools,
      request: job.prompt,
      crew: job.crew,
      setUp(emit): InnerParts {
        const planner = plannerFor(parent, hasShell, emit);
        return {
          planner,
          // The parent has warned already of whatever is wrong with the sources of the prompt.
          prompt: promptOf(parent, { persona: SUBAGENT, hasShell, planner, tools, warn: () => {} }),
          gate: gateThrough(planner, parent.planner),
          recap: async (maxTokens) => recapOf([job.prompt], (await planner.brief()) ?? "", maxTokens),
        };
      },
    },
    signal,
  );
  return outcome;
}
