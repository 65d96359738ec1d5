import { profileForPrompt } from "../assistant/memory.ts";
import { createHistory, shapesHistory } from "../loop/history.ts";
import { type Prompt, type Thread, tokensOfPrompt } from "../loop/thread.ts";
import { endsTheJob } from "../plan/outcome.ts";
import { isFunctionCheck } from "../planner/function-check.ts";
import { type FullPlanner, openPlanner } from "../planner/planner.ts";
import { parseState } from "../planner/state.ts";
import { refuteNeedsProof } from "../proof/refutation/phrases.ts";
import type { Refuter } from "../proof/refutation.ts";
import { type Phrase, UserError, type Warn } from "../text/phrase.ts";
import type { Conversation } from "./conversation.ts";
import { type BareEvent, stamped } from "./events.ts";
import type { AgentSetup } from "./options.ts";
import { phrases } from "./phrases.ts";
import { promptOf, recapOf } from "./prompt.ts";
import type { RefuterMeans } from "./refuter.ts";
import { createCallRunner } from "./run-call.ts";
import { permissionsNotice, type Session, type SessionParts } from "./session.ts";
import { toolsOf } from "./toolbox.ts";
import { budgetSpent, failure, tally } from "./turn.ts";
import { UNATTENDED } from "./wording.ts";

function newPrompt(parts: SessionParts, planner: FullPlanner, tools: Session["tools"], warn: Warn): Prompt {
  const { profile, hasShell, memory } = parts.capabilities;
  const persona = parts.options.attended ? profile.persona : `${profile.persona}\n${UNATTENDED}`;
  const aboutUser = memory && profileForPrompt(memory, warn);
  return promptOf(parts, { persona, hasShell, planner, tools, aboutUser, warn });
}

/** The plan mode to go on with. The tools of a stored conversation are fixed, and with them whether it plans at all. */
function planModeOf({ plan }: AgentSetup, { stored }: Conversation, warn: Warn): AgentSetup["plan"] {
  if (!plan || !stored?.planner || (plan === "off") === (parseState(stored.planner)[0].rules.mode === "off"))
    return plan;
  warn(phrases.planModeStays);
  return undefined;
}

/** The refuter works under the run's permissions and limits. */
function refuterOf(session: Session, request: string): Refuter {
  const { options, thread, workspace, conversation, emit } = session;
  const means: RefuterMeans = {
    model: options.refuteModel ?? thread.model,
    language: thread.language,
    permissions: workspace.permissions,
    secrets: workspace.secrets,
    conversation: conversation.id,
    limits: options,
    sharedLimit: () => session.turn && budgetSpent(session.turn, options),
    emit,
  };
  return { request, play: async (brief, signal) => (await import("./refuter.ts")).playRefuter(means, brief, signal) };
}

export function createSession(parts: SessionParts): Session {
  const { options: setup, workspace, conversation, capabilities } = parts;
  const { model, language = "en" } = setup;
  const { shell, permissions, secrets, paths } = workspace;
  const history = createHistory();
  const pending: BareEvent[] = [];
  const warn = (warning: Phrase): void => void pending.push({ type: "warning", message: warning[language] });
  capabilities.warnings.forEach(warn);
  /** The user's messages since the last job ended. */
  let requests: string[] = [];

  function absorb(event: BareEvent): void {
    if (event.type === "request") requests.push(event.text);
    if (event.type === "turn_ended" && endsTheJob(event.outcome.status)) requests = [];
    if (shapesHistory(event)) history.apply(event);
  }

  function emit(bare: BareEvent): void {
    const event = stamped(bare);
    absorb(event);
    if (session.turn) tally(session.turn, event);
    try {
      session.recorder?.record(event, planner.save());
    } catch (error) {
      session.turn?.abort(failure(setup, error));
    }
    for (const listener of session.listeners) listener(event);
  }

  const { stored, opening } = conversation;
  // Refusals must name the plan tools that the conversation began with.
  const planTools = stored?.planner ? undefined : setup.planTools;
  const refutes = setup.refute ?? setup.refuteModel !== undefined;
  const planner = openPlanner(
    {
      ...setup,
      cwd: paths.root,
      plan: planModeOf(setup, conversation, warn),
      planTools,
      state: stored?.planner,
      onEvent: emit,
    },
    {
      shell,
      shellOptions: { env: setup.env, secrets },
      sandbox: setup.sandbox === true ? { network: false } : setup.sandbox || undefined,
      permissions,
      conversation: setup.home === undefined ? undefined : { home: setup.home, id: conversation.id },
      isBusy: () => Boolean(shell.leftRunning?.().length),
      exclude: setup.home ? [setup.home] : [],
      canAskUser: true,
      checks: capabilities.hasShell,
      reviewPlan: setup.reviewPlan,
      acceptsTest: setup.acceptsTest,
      planOnly: setup.planOnly,
      planFile: setup.planFile,
      refuter: refutes ? () => refuterOf(session, requests.join("\n\n")) : undefined,
    },
  );
  if (refutes && planner.save().rules.proof === "basic") throw new UserError(refuteNeedsProof);
  const usersChecks = planner.tasks.flatMap((task) => (task.author === "user" && task.check) || []);
  for (const command of [...planner.goal, ...usersChecks, ...(planner.save().rules.suite ?? [])])
    if (!isFunctionCheck(command)) permissions.grant(command);

  const tools = toolsOf(parts, () => session);
  const prompt = opening ? { system: opening.system, tools: opening.tools } : newPrompt(parts, planner, tools, warn);
  const { persona: _, ...profile } = capabilities.profile;
  if (!opening) pending.unshift({ type: "prompt", ...prompt, profile });
  for (const event of stored?.events ?? []) absorb(event);

  const thread: Thread = {
    model,
    contextWindow: model.contextWindow,
    prompt,
    promptTokens: tokensOfPrompt(prompt),
    history,
    language,
    emit,
    async recap(maxTokens): Promise<string> {
      const brief = [permissionsNotice(session), await planner.brief()].filter(Boolean).join("\n");
      return recapOf(requests, brief, maxTokens);
    },
  };
  const session: Session = {
    ...parts,
    tools,
    planner,
    thread,
    runner: createCallRunner({
      thread,
      planner,
      gate: planner.beforeTool,
      permissions,
      tools,
      secrets,
      root: paths.root,
    }),
    inbox: [],
    listeners: new Set(setup.onEvent ? [setup.onEvent] : []),
    pending,
    emit,
  };
  return session;
}
