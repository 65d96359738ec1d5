// The one way in which a task of the board or a step of a workflow is given to an agent.
import type { AgentEvent, Outcome } from "../agent/events.ts";
import type { AgentSetup } from "../agent/options.ts";
import type { Evidence } from "../plan/task.ts";

export interface Attempt {
  outcome: Outcome;
  /** The last run of the task's check. */
  evidence?: Evidence;
}

export interface TaskAgent {
  /** The id under which it is saved, if it is. */
  conversation: string | undefined;
  /** It goes on with a conversation that has had the request already. */
  isResumed: boolean;
  /** A further attempt is a further turn, so it is judged from the same start. */
  attempt(request: string): Promise<Attempt>;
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
      async attempt(request): Promise<Attempt> {
        const outcome = await agent.run(request, { signal: setup.signal });
        const isHollow = outcome.filesChanged.length > 0 && outcome.findings.some(({ kind }) => kind === "no_witness");
        return { outcome, evidence: evidence && isHollow ? { ...evidence, isWitness: false } : evidence };
      },
    });
  } finally {
    await agent.close();
  }
}
