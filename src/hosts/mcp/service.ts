import { createPermissions } from "../../access/permissions.ts";
import { openPlanner } from "../../planner/planner.ts";
import { createShell } from "../../system/shell.ts";
import { messageOf } from "../../text/phrase.ts";
import { refusal } from "../../tools/tool.ts";
import { withConversation } from "../hooks/conversation.ts";
import type { Host, HostSetup } from "../hooks/host.ts";
import { phrases } from "../hooks/phrases.ts";
import { currentTurn } from "../hooks/steps.ts";
import { type CallClues, describeCall, type Ticket, takeTicket } from "../hooks/tickets.ts";
import { planUnavailable, tellTheUser, WHICH_TOOLS } from "../wording.ts";
import type { PlanAnswer, PlanCall, PlanService } from "./server.ts";

/** One plan, in memory, for a client that has no hooks. Order and checks hold; gates need hooks. */
function standaloneService(setup: Omit<HostSetup, "host">, cwd: string): PlanService {
  const { terms, language, home, secrets } = setup;
  const { until = [], ...rest } = terms;
  const permissions = createPermissions({ allow: terms.allow });
  for (const goal of until) permissions.grant(goal);
  const planner = openPlanner(
    { ...rest, proof: "basic", cwd, language, attended: true, remindAfter: Number.POSITIVE_INFINITY },
    { permissions, shell: createShell({ cwd, secrets }), exclude: [home] },
  );
  const hasChecks = terms.plan !== "advisory" && terms.plan !== "off";
  return {
    instructions: hasChecks ? `${planner.guide}\n${permissions.describe()}` : planner.guide,
    tools: planner.tools,
    async answer({ name, input, signal }): Promise<PlanAnswer> {
      // The client's other tools are out of sight, so any may have run since the last check, and no pass is still valid.
      if (planner.prover.files) {
        await planner.startTurn();
        await planner.beforeTool({ effect: "run" });
      }
      const result = await planner.call(name, input, { signal });
      return { ...result, notes: [(await planner.afterRound()) ?? []].flat() };
    },
  };
}

const firstText = (...values: unknown[]): string | undefined => values.find((value) => typeof value === "string");

/** Claude Code names only the session in which it started the server, which `/clear` outlives: it is a hint. */
const cluesOf = ({ name, input, meta }: PlanCall, workspace: string, env: NodeJS.ProcessEnv): CallClues => ({
  call: describeCall(name, input),
  callId: firstText(meta["claudecode/toolUseId"], meta.callId),
  session: firstText(meta.sessionId, env.CLAUDE_CODE_SESSION_ID),
  workspace,
});

function answerIn(setup: HostSetup, ticket: Ticket, { name, input, signal }: PlanCall): Promise<PlanAnswer> {
  return withConversation(setup, ticket, async (conversation) => {
    const turn = await currentTurn(conversation, setup);
    const result = await conversation.planner.call(name, input, { signal });
    conversation.record({ type: "tool_finished", callId: ticket.callId, name, subject: "", ...result });
    if (setup.host !== "codex") return result;
    // Codex runs no hook after a call that was refused, so the round of a plan call ends here.
    turn.rounds++;
    const note = await conversation.planner.afterRound([{ name, input, result: result.text }]);
    if (note) conversation.record({ type: "note", text: note });
    return { ...result, notes: note ? [note] : [] };
  });
}

/**
 * Answers a call that a hook has announced from that conversation's plan, and any other from a plan of its own. With
 * `host`, an installation has started the server, and every call should come with a hook.
 */
export function planService(
  setup: Omit<HostSetup, "host"> & { host?: Host },
  cwd: string,
  env: NodeJS.ProcessEnv,
): PlanService {
  const fallback = standaloneService(setup, cwd);
  let owesWarning = setup.host !== undefined;

  /** Codex skips hooks in silence until the user trusts them, and the user must not believe in gates that are off. */
  async function withoutHooks(call: PlanCall): Promise<PlanAnswer> {
    const { notes = [], ...result } = await fallback.answer(call);
    const warning = owesWarning ? [tellTheUser(phrases.noHooks[setup.language])] : [];
    owesWarning = false;
    return { ...result, notes: [...warning, ...notes] };
  }

  return {
    instructions:
      setup.host && fallback.instructions ? `${fallback.instructions}\n${WHICH_TOOLS}` : fallback.instructions,
    tools: fallback.tools,
    async answer(call): Promise<PlanAnswer> {
      try {
        const ticket = takeTicket(setup.home, cluesOf(call, cwd, env));
        return await (ticket ? answerIn({ ...setup, host: ticket.host }, ticket, call) : withoutHooks(call));
      } catch (error) {
        call.signal.throwIfAborted();
        return refusal(planUnavailable(messageOf(error)));
      }
    },
  };
}
