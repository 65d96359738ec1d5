import { profileForPrompt } from "../assistant/memory/memory.ts";
import { createHistory, shapesHistory } from "../loop/history.ts";
import { type Prompt, type Thread, tokensOfPrompt } from "../loop/thread.ts";
import { endsTheJob } from "../plan/outcome.ts";
import type { Surroundings } from "../planner/context.ts";
import { isFunctionCheck } from "../planner/function-check.ts";
import { type FullPlanner, openPlanner } from "../planner/planner.ts";
import { parseState } from "../planner/state.ts";
import type { Phrase, Warn } from "../text/phrase.ts";
import type { Tool } from "../tools/tool.ts";
import type { Conversation } from "./conversation.ts";
import type { Equipment } from "./equipment.ts";
import { essentialsOf } from "./essentials.ts";
import { type AgentEvent, type Happening, stamped } from "./events.ts";
import type { AgentOptions } from "./options.ts";
import { phrases } from "./phrases.ts";
import { promptOf } from "./prompt.ts";
import type { Recorder } from "./recorder.ts";
import { createCallRunner } from "./run-call.ts";
import { toolsOf } from "./toolbox.ts";
import { failure, type Turn, type TurnMeans, tally } from "./turn.ts";
import { permissionsNow, UNATTENDED } from "./wording.ts";
import type { Workbench } from "./workbench.ts";

/** What Planproof's own commands can set besides the library's options. */
export interface AgentSetup extends AgentOptions, Pick<Surroundings, "reviewPlan" | "planOnly" | "planFile"> {
  /** In place of `home`, where nothing may be saved: its profile, journals and skills are still read. */
  readOnlyHome?: string;
  /** Further folders of the user's own that hold skills. */
  skillFolders?: readonly string[];
  /** Ends the wait for MCP servers to start. */
  signal?: AbortSignal;
}

export interface SessionParts {
  readonly options: AgentSetup;
  readonly conversation: Conversation;
  readonly workbench: Workbench;
  readonly equipment: Equipment;
}

/** One conversation while it is open in this process. */
export interface Session extends SessionParts, Omit<TurnMeans, "options"> {
  readonly tools: ReadonlyMap<string, Tool>;
  readonly listeners: Set<(event: AgentEvent) => void>;
  /** Events from before there was a journal to take them. */
  readonly pending: Happening[];
  recorder?: Recorder;
  turn?: Turn;
  /** The permissions as the model last heard of them. */
  toldPermissions?: string;
  /** Every change passes through here: into the history, into the journal, and only then to the listeners. */
  emit(happening: Happening): void;
}

function newPrompt(parts: SessionParts, planner: FullPlanner, tools: Session["tools"], warn: Warn): Prompt {
  const { profile, hasShell, memory } = parts.equipment;
  const persona = parts.options.attended ? profile.persona : `${profile.persona}\n${UNATTENDED}`;
  const aboutUser = memory && profileForPrompt(memory, warn);
  return promptOf(parts, { persona, hasShell, planner, tools, aboutUser, warn });
}

/** The plan mode to go on with. The tools of a stored conversation are fixed, and with them whether it plans at all. */
function planModeOf({ plan }: AgentSetup, { stored }: Conversation, warn: Warn): AgentSetup["plan"] {
  if (!plan || !stored?.planner || (plan === "off") === (parseState(stored.planner).rules.mode === "off")) return plan;
  warn(phrases.planModeStays);
  return undefined;
}

/** Tells the model of permissions that its system prompt does not state. */
export function permissionsNotice({ workbench, thread, equipment }: Session): string | undefined {
  const permitted = workbench.permissions.describe();
  return !equipment.hasShell || thread.prompt.system.includes(permitted) ? undefined : permissionsNow(permitted);
}

export function createSession(parts: SessionParts): Session {
  const { options: setup, workbench, conversation, equipment } = parts;
  const { model, language = "en" } = setup;
  const { shell, permissions, secrets, paths } = workbench;
  const history = createHistory();
  const pending: Happening[] = [];
  const warn = (warning: Phrase): void => void pending.push({ type: "warning", message: warning[language] });
  equipment.warnings.forEach(warn);
  /** The user's messages since the last job ended. */
  let requests: string[] = [];

  function absorb(event: Happening): void {
    if (event.type === "request") requests.push(event.text);
    if (event.type === "turn_ended" && endsTheJob(event.outcome.status)) requests = [];
    if (shapesHistory(event)) history.apply(event);
  }

  function emit(happening: Happening): void {
    const event = stamped(happening);
    absorb(event);
    if (session.turn) tally(session.turn, event);
    try {
      session.recorder?.record(event, planner.save());
    } catch (error) {
      session.turn?.abort(failure(setup, error));
    }
    for (const listener of session.listeners) listener(event);
  }

  const { stored, opening, folder } = conversation;
  // Refusals must name the plan tools that the conversation began with.
  const planTools = stored?.planner ? undefined : setup.planTools;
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
      permissions,
      folder,
      exclude: setup.home ? [setup.home] : [],
      canAskUser: true,
      checks: equipment.hasShell,
      reviewPlan: setup.reviewPlan,
      planOnly: setup.planOnly,
      planFile: setup.planFile,
    },
  );
  const usersChecks = planner.tasks.flatMap((task) => (task.author === "user" && task.check) || []);
  for (const command of [...planner.goal, ...usersChecks]) if (!isFunctionCheck(command)) permissions.grant(command);

  const tools = toolsOf(parts, () => session);
  const prompt = opening ? { system: opening.system, tools: opening.tools } : newPrompt(parts, planner, tools, warn);
  const { persona: _, ...profile } = equipment.profile;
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
    async essentials(maxTokens): Promise<string> {
      const brief = [permissionsNotice(session), await planner.brief()].filter(Boolean).join("\n");
      return essentialsOf(requests, brief, maxTokens);
    },
  };
  const session: Session = {
    ...parts,
    tools,
    planner,
    thread,
    runner: createCallRunner({ thread, planner, gate: planner.beforeTool, permissions, tools, secrets }),
    inbox: [],
    listeners: new Set(setup.onEvent ? [setup.onEvent] : []),
    pending,
    emit,
  };
  return session;
}
