import { profileIfReadable, profilePath, recallable } from "../assistant/memory.ts";
import { compact } from "../loop/compaction.ts";
import type { Model } from "../models/model.ts";
import type { Task } from "../plan/task.ts";
import type { Abortable } from "../planner/interface.ts";
import type { FullPlanner } from "../planner/planner.ts";
import type { Background } from "../system/background.ts";
import { UserError } from "../text/phrase.ts";
import { createSession } from "./assemble.ts";
import { type Capabilities, loadCapabilities } from "./capabilities.ts";
import { type Conversation, openConversation } from "./conversation.ts";
import type { AgentEvent, Outcome, Said } from "./events.ts";
import { type Agent, type AgentSetup, checkLimits } from "./options.ts";
import { phrases } from "./phrases.ts";
import { answerRequest, type Interruption, startRecording, withoutKeys } from "./request.ts";
import type { Session, SessionParts } from "./session.ts";
import { streamOf } from "./stream.ts";
import { openWorkspace, type Workspace } from "./workspace.ts";

/** The agent as Planproof's own commands use it. */
export interface FullAgent extends Agent {
  readonly model: Model;
  readonly workspace: Workspace;
  readonly goal: readonly string[];
  /** The events of a resumed conversation, from before this process. */
  readonly earlier: readonly AgentEvent[];
  /** `path` is that of the skill's `SKILL.md`. */
  readonly skills: readonly { name: string; description: string; path: string }[];
  /** What the model's commands have left running, to list, read and stop. */
  readonly background: Background;
  /** `USER.md` as it is now, and how many other conversations can be recalled. Undefined when memory is off. */
  memory(): { path: string; profile: string; conversations: number } | undefined;
  run(request: string, options?: Interruption): Promise<Outcome>;
  /** In tokens. */
  context(): { used: number; window: number };
  /** Adds a message of the user's to the turn that is running. The model gets it with the next round. */
  steer(text: string, more?: Omit<Said, "text">): void;
  /** Takes back what `steer` could not deliver before the turn ended, as it was typed. */
  takeUnsent(): string[];
  /** `secrets` are those that came with the model, such as its key. */
  setModel(model: Model, secrets?: readonly string[]): void;
  /** Between turns. Returns false when there is nothing to compact. */
  compact(options?: Abortable): Promise<boolean>;
  /** Makes one of the user's moves on the planner, such as `editByUser` or `verify`, and stores what it changed. */
  withPlanner<Value>(move: (planner: FullPlanner) => Promise<Value>): Promise<Value>;
}

async function closeAll({ capabilities, conversation, workspace }: Partial<SessionParts>): Promise<void> {
  await Promise.all(capabilities?.servers.map((server) => server.close()) ?? []);
  await conversation?.close();
  await workspace?.close();
}

function agentOf(session: Session): FullAgent {
  const { conversation, planner, thread, workspace, capabilities } = session;
  const { skills, memory } = capabilities;
  let running: Promise<unknown> | undefined;
  const closing = new AbortController();
  const signalOf = ({ signal }: Abortable = {}): AbortSignal =>
    signal ? AbortSignal.any([signal, closing.signal]) : closing.signal;

  async function alone<Value>(work: () => Promise<Value>): Promise<Value> {
    if (closing.signal.aborted || running) throw new UserError(running ? phrases.busy : phrases.closed);
    const result = work();
    running = result.catch(() => {});
    try {
      return await result;
    } finally {
      running = undefined;
    }
  }

  async function recorded<Value>(work: () => Promise<Value>): Promise<Value> {
    if (!session.turn) await startRecording(session);
    const value = await work();
    session.recorder?.settle(planner.save());
    return value;
  }

  const run = (request: string, options?: Interruption): Promise<Outcome> =>
    alone(() => answerRequest(session, request, { ...options, signal: signalOf(options) }));

  return {
    conversation: conversation.id,
    workspace,
    earlier: conversation.stored?.events ?? [],
    get tasks(): readonly Task[] {
      return planner.tasks;
    },
    get goal(): readonly string[] {
      return planner.goal;
    },
    get model(): Model {
      return thread.model;
    },
    skills: skills.map(({ name, description, path }) => ({ name, description, path })),
    background: workspace.shell.background,
    memory: () =>
      memory && {
        path: profilePath(memory),
        profile: profileIfReadable(memory),
        conversations: recallable(memory).length,
      },
    run,
    stream: (request, options) =>
      streamOf(session.listeners, (signal) => run(request, { ...options, signal }), signalOf(options)),
    context: () => ({ used: thread.history.tokens(thread.promptTokens), window: thread.contextWindow }),
    steer: (text, more) => void (text.trim() && session.inbox.push(withoutKeys({ ...more, text }, workspace.secrets))),
    takeUnsent: () => session.inbox.splice(0).map(({ text, typed }) => typed ?? text),
    setModel(model, secrets = []): void {
      Object.assign(thread, { model, contextWindow: model.contextWindow });
      workspace.secrets.push(...secrets.filter((secret) => !workspace.secrets.includes(secret)));
    },
    compact: (options) =>
      alone(async () => {
        if (thread.history.compactable() === 0) return false;
        await recorded(() => compact(thread, signalOf(options)));
        return true;
      }),
    withPlanner: (move) => recorded(() => move(planner)),
    async close(): Promise<void> {
      closing.abort();
      await running;
      await closeAll(session);
    },
  };
}

/** Rejects with a `UserError` for options that cannot work, and for a conversation that cannot be resumed. */
export async function openAgent(setup: AgentSetup): Promise<FullAgent> {
  checkLimits(setup);
  let session: Session | undefined;
  let capabilities: Capabilities | undefined;
  let conversation: Conversation | undefined;
  const workspace = await openWorkspace(setup, () => session?.planner.save().rules.protect ?? []);
  try {
    conversation = await openConversation(setup, workspace.paths.root, workspace.secrets);
    capabilities = await loadCapabilities(setup, workspace, conversation);
    session = createSession({ options: setup, workspace, conversation, capabilities });
    return agentOf(session);
  } catch (error) {
    await closeAll({ capabilities, conversation, workspace });
    throw error;
  }
}
