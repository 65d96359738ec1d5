import { type FullAgent, openAgent } from "../../agent/agent.ts";
import { type AgentEvent, NO_USAGE } from "../../agent/events.ts";
import type { Model, Reply } from "../../models/model.ts";
import type { Settings } from "../../settings/load.ts";
import type { SettingValues } from "../../settings/table.ts";
import { textBlock } from "../../ui/chat/blocks.ts";
import { verdictBlock } from "../../ui/chat/event-blocks.ts";
import { createNarrator } from "../../ui/chat/narrator.ts";
import type { Live } from "../../ui/chat/view.ts";
import { type PlanFileFlags, withPlanFile } from "../plan-file.ts";
import { agentSetupOf, type ResumeFlags } from "../setup.ts";
import { introduce } from "./opening.ts";
import type { Person } from "./person.ts";
import { reviewPlan } from "./plan-review.ts";
import { askPermission, reviewFlagged } from "./questions.ts";

export type ChatFlags = SettingValues & ResumeFlags & PlanFileFlags & { board?: boolean };

/** One agent, wired to the person and the screen. */
export interface ChatSession {
  agent: FullAgent;
  /** The id to resume it by, once there is something to come back to. */
  savedAs(): string | undefined;
  run(request: string, signal: AbortSignal): Promise<void>;
  setModel(model: Model, secrets: readonly string[]): void;
  /** Brings the screen up to date with the agent. */
  sync(): void;
}

export async function openConversation(
  person: Person,
  live: Live,
  settings: Settings,
  flags: ChatFlags,
  signal: AbortSignal,
): Promise<ChatSession> {
  const { view, look } = person;
  const narrator = createNarrator(view, live, look);
  const flagged = new Set<string>();
  const { home, workspace: cwd, secrets, language } = settings;
  const setup = await withPlanFile(agentSetupOf(settings, flags), flags.planFile, (warning) =>
    view.show(textBlock(warning[language], look, "yellow")),
  );
  const board = flags.board ? (await import("../../work/board/tools.ts")).boardTools({ home, cwd, secrets }) : [];
  let hasJournal = setup.resume !== undefined;
  let hasEnded = false;

  async function reviewFlags(signal: AbortSignal): Promise<void> {
    for (const path of flagged) {
      flagged.delete(path);
      await reviewFlagged(person, agent, path, signal);
    }
  }

  /** The next round waits for the person's word on a flagged test, so that it counts before the turn is judged. */
  const heldForReview = (model: Model): Model => ({
    name: model.name,
    contextWindow: model.contextWindow,
    async reply(request): Promise<Reply> {
      // With --yes the person may have walked away, so they are asked when the turn is over.
      if (!setup.yes) await reviewFlags(request.signal);
      return model.reply(request);
    },
  });

  function sync(): void {
    Object.assign(live, { tasks: agent.tasks, goal: agent.goal, model: agent.model.name, context: agent.context() });
    view.refresh();
  }

  function onEvent(event: AgentEvent): void {
    hasJournal = true;
    hasEnded ||= event.type === "turn_ended";
    if (event.type === "test_changed") flagged.add(event.change.path);
    if (event.type === "request") live.waiting.shift();
    narrator.tell(event);
    if (event.type === "text") view.refresh();
    else sync();
  }

  const agent = await openAgent({
    ...setup,
    signal,
    attended: true,
    tools: [...(setup.tools ?? []), ...board],
    model: heldForReview(setup.model),
    onEvent,
    ask: (request, signal) =>
      person.inTurn(() => {
        if (request.action.kind === "edit") narrator.sawDiff(request.action.diff);
        return askPermission(person, request, signal);
      }, signal),
    reviewPlan: settings.values.reviewPlan
      ? (tasks, signal) => person.inTurn(() => reviewPlan(person, tasks, signal), signal)
      : undefined,
  });
  introduce(person, agent, narrator);
  live.usage = NO_USAGE;
  sync();

  return {
    agent,
    sync,
    savedAs: () => (hasJournal && setup.home !== undefined ? agent.conversation : undefined),
    setModel: (model, keys) => agent.setModel(heldForReview(model), keys),
    async run(request, signal): Promise<void> {
      hasEnded = false;
      const outcome = await agent.run(request, { signal });
      narrator.settle();
      // A turn that could not begin, for want of a journal say, has no event to tell of it.
      if (!hasEnded) view.show(verdictBlock(outcome, look));
      if (!signal.aborted) await reviewFlags(signal);
    },
  };
}
