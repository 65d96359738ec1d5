import { createHistory, shapesHistory } from "../loop/history.ts";
import { type Prompt, type Thread, tokensOfPrompt } from "../loop/thread.ts";
import { endsTheJob } from "../plan/outcome.ts";
import type { Surroundings } from "../planner/context.ts";
import { isFunctionCheck } from "../planner/function-check.ts";
import { type FullPlanner, openPlanner } from "../planner/planner.ts";
import { parseState } from "../planner/state.ts";
import type { Phrase } from "../text/phrase.ts";
import type { Tool } from "../tools/tool.ts";
import type { Conversation } from "./conversation.ts";
import { essentialsOf } from "./essentials.ts";
import type { AgentEvent, Happening } from "./events.ts";
import { readGuidance } from "./guidance.ts";
import type { AgentOptions } from "./options.ts";
import { phrases } from "./phrases.ts";
import type { Recorder } from "./recorder.ts";
import { createCallRunner } from "./run-call.ts";
import { failure, type Turn, type TurnMeans, tally } from "./turn.ts";
import { PERSONA, permissionsNow, UNATTENDED } from "./wording.ts";
import { toolsOf, type Workbench } from "./workbench.ts";

/** What Planproof's own commands can set besides the library's options. */
export type AgentSetup = AgentOptions & Pick<Surroundings, "reviewPlan" | "planOnly" | "planFile">;

/** One conversation while it is open in this process. */
export interface Session extends TurnMeans {
  readonly conversation: Conversation;
  readonly workbench: Workbench;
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

function newPrompt(
  setup: AgentSetup,
  workbench: Workbench,
  planner: FullPlanner,
  tools: Iterable<Tool>,
  warn: (warning: Phrase) => void,
): Prompt {
  const opening = [PERSONA, ...(setup.attended ? [] : [UNATTENDED]), workbench.permissions.describe()].join("\n");
  const sections = [opening, planner.guide, setup.instructions, ...readGuidance(workbench.paths.root, warn)];
  return {
    system: sections.filter(Boolean).join("\n\n"),
    tools: [...tools, ...planner.tools].map(({ name, description, parameters }) => ({ name, description, parameters })),
  };
}

/** The plan mode to go on with. The tools of a stored conversation are fixed, and with them whether it plans at all. */
function planModeOf(
  { plan }: AgentSetup,
  { stored }: Conversation,
  warn: (warning: Phrase) => void,
): AgentSetup["plan"] {
  if (!plan || !stored?.planner || (plan === "off") === (parseState(stored.planner).rules.mode === "off")) return plan;
  warn(phrases.planModeStays);
  return undefined;
}

/** Tells the model of permissions that its system prompt does not state. */
export function permissionsNotice({ workbench, thread }: Session): string | undefined {
  const permitted = workbench.permissions.describe();
  return thread.prompt.system.includes(permitted) ? undefined : permissionsNow(permitted);
}

export function createSession(setup: AgentSetup, workbench: Workbench, conversation: Conversation): Session {
  const { model, language = "en" } = setup;
  const { shell, permissions, secrets, paths } = workbench;
  const history = createHistory();
  const pending: Happening[] = [];
  const warn = (warning: Phrase): void => void pending.push({ type: "warning", message: warning[language] });
  /** The user's messages since the last job ended. */
  let requests: string[] = [];

  function absorb(event: Happening): void {
    if (event.type === "request") requests.push(event.text);
    if (event.type === "turn_ended" && endsTheJob(event.outcome.status)) requests = [];
    if (shapesHistory(event)) history.apply(event);
  }

  function emit(happening: Happening): void {
    const event = { ...happening, time: new Date().toISOString() };
    absorb(event);
    if (session.turn) tally(session.turn, event);
    try {
      session.recorder?.record(event, planner.save());
    } catch (error) {
      session.turn?.abort(failure(setup, error));
    }
    for (const listener of session.listeners) listener(event);
  }

  const { stored, folder } = conversation;
  const planner = openPlanner(
    { ...setup, cwd: paths.root, plan: planModeOf(setup, conversation, warn), state: stored?.planner, onEvent: emit },
    {
      shell,
      permissions,
      folder,
      exclude: setup.home ? [setup.home] : [],
      canAskUser: true,
      reviewPlan: setup.reviewPlan,
      planOnly: setup.planOnly,
      planFile: setup.planFile,
    },
  );
  const usersChecks = planner.tasks.flatMap((task) => (task.author === "user" && task.check) || []);
  for (const command of [...planner.goal, ...usersChecks]) if (!isFunctionCheck(command)) permissions.grant(command);

  const tools = toolsOf(workbench, setup.tools ?? [], (question) => session.turn?.questions.push(question));
  const earlier = stored?.events.find((event) => event.type === "prompt");
  const prompt = earlier
    ? { system: earlier.system, tools: earlier.tools }
    : newPrompt(setup, workbench, planner, tools.values(), warn);
  if (!earlier) pending.unshift({ type: "prompt", ...prompt });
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
    options: setup,
    conversation,
    workbench,
    planner,
    thread,
    runner: createCallRunner({ thread, planner, permissions, tools, secrets }),
    inbox: [],
    listeners: new Set(setup.onEvent ? [setup.onEvent] : []),
    pending,
    emit,
  };
  return session;
}
