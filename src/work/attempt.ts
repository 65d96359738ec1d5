// The one way in which a task of the board or a step of a workflow is given to an agent.
import type { AgentEvent, Outcome } from "../agent/events.ts";
import type { AgentSetup } from "../agent/options.ts";
import { exitCodeOf, type Status } from "../plan/outcome.ts";
import type { Evidence } from "../plan/task.ts";
import type { FullPlanner } from "../planner/planner.ts";

export interface Attempt {
  outcome: Outcome;
  /** The last run of the task's check. */
  evidence?: Evidence;
}

/** Work on the task that is in the folder already: what `paths` hold beyond `commit`. */
export interface EarlierWork {
  commit: string;
  paths: string[];
  /** Tells the agent why it has the work again. It is no part of the request, which a refuter may quote. */
  note: string;
}

export interface TaskAgent {
  /** The id under which it is saved, if it is. */
  conversation: string | undefined;
  /** It goes on with a conversation that has had the request already. */
  isResumed: boolean;
  /** A further attempt is a further turn, so it is judged from the same start. `earlier` is judged with it. */
  attempt(request: string, earlier?: EarlierWork): Promise<Attempt>;
}

export const withStatus = <Ending extends object>(
  ending: Ending,
  status: Status,
): Ending & Pick<Outcome, "status" | "exitCode"> => ({ ...ending, status, exitCode: exitCodeOf(status, false) });

/** Makes the work part of the agent's job. Gives the notes that go with the request. */
async function takeUp(planner: FullPlanner, earlier: EarlierWork): Promise<string[]> {
  const { startFrom } = await import("../proof/base.ts");
  // The planner looks for the suite only while the job has changed nothing, and names it only once.
  const terms = await planner.startTurn();
  await startFrom(await planner.prover.open(), earlier, earlier.paths);
  return [earlier.note, terms ?? []].flat();
}

/** Lends `work` an agent whose goal is the task's check, beside any that the user gave. */
export async function withTaskAgent<Value>(
  setup: AgentSetup & { signal: AbortSignal },
  check: string | undefined,
  work: (agent: TaskAgent) => Promise<Value>,
): Promise<Value> {
  const { openAgent } = await import("../agent/agent.ts");
  let evidence: Evidence | undefined;
  function onEvent(event: AgentEvent): void {
    const isOwn = event.type === "check_finished" && event.evidence.command === check?.trim();
    if (isOwn && event.purpose !== "baseline") evidence = event.evidence;
    setup.onEvent?.(event);
  }
  const agent = await openAgent({ ...setup, until: [setup.until ?? [], check ?? []].flat(), onEvent });
  try {
    return await work({
      conversation: setup.home && agent.conversation,
      isResumed: agent.earlier.some((event) => event.type === "request"),
      async attempt(request, earlier): Promise<Attempt> {
        const notes = earlier && (await agent.withPlanner((planner) => takeUp(planner, earlier)));
        const outcome = await agent.run(request, { notes, signal: setup.signal });
        const isHollow = outcome.findings.some(({ kind }) => kind === "no_witness");
        return { outcome, evidence: evidence && isHollow ? { ...evidence, isWitness: false } : evidence };
      },
    });
  } finally {
    await agent.close();
  }
}
