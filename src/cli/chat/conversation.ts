import type { Decision } from "../../access/permissions.ts";
import { type FullAgent, openAgent } from "../../agent/agent.ts";
import { createConsent, type Questions } from "../../agent/consent.ts";
import { type AgentEvent, addUsage, NO_USAGE, type Said } from "../../agent/events.ts";
import { type SavedCommand, savedCommandsOf } from "../../assistant/commands.ts";
import type { Settings } from "../../settings/load.ts";
import type { SettingValues } from "../../settings/table.ts";
import type { Phrase } from "../../text/phrase.ts";
import { verdictBlock } from "../../ui/chat/event-blocks.ts";
import { brief } from "../../ui/chat/layout.ts";
import { createNarrator, type Narrator } from "../../ui/chat/narrator.ts";
import type { Live } from "../../ui/chat/view.ts";
import { type PlanFileFlags, withPlanFile } from "../plan-file.ts";
import { agentSetupOf, type ResumeFlags } from "../setup.ts";
import { type Person, say } from "./person.ts";
import { asking, phrases } from "./phrases.ts";
import { reviewPlan } from "./plan-review.ts";
import { askAboutChecks, askAboutTest, askPermission } from "./questions.ts";

const MAX_MESSAGES_REPLAYED = 30;

export type ChatFlags = SettingValues & ResumeFlags & PlanFileFlags & { board?: boolean };

/** One agent, wired to the person and the screen. */
export interface ChatSession {
  agent: FullAgent;
  /** The id to resume it by, once there is something to come back to. */
  savedAs(): string | undefined;
  /** All that has happened in the conversation, but for the pieces of replies. */
  readonly events: readonly AgentEvent[];
  readonly commands: readonly SavedCommand[];
  /** Reads the saved commands again, since one may just have been written. */
  rereadCommands(): Promise<void>;
  /** Keeps a note for the model until the next request. */
  share(note: string): void;
  run(message: Said, signal: AbortSignal): Promise<void>;
  /** Brings the screen up to date with the agent. */
  sync(): void;
}

/** What a command can reach. */
export interface CommandContext extends Person {
  agent: FullAgent;
  session: ChatSession;
  settings: Settings;
  signal: AbortSignal;
  /** Whether a turn or an exclusive command is under way. */
  isBusy(): boolean;
  /** `setup` asks for a provider and its key first. */
  changeModel(name: string): Promise<void>;
  /** Goes over to a stored conversation, or to a new one. */
  switchTo(id?: string): Promise<void>;
  quit(): void;
}

const questionsTo = (person: Person): Questions => ({
  permission: (request, signal, editsTest) =>
    askPermission(person, request, signal, editsTest ? asking.editsTest : undefined),
  checks: (job, signal) => askAboutChecks(person, job, signal),
  test: (path, diff, signal) => person.inTurn(() => askAboutTest(person, path, diff, signal), signal),
});

/** Says what is remembered, and shows a resumed conversation as it was. */
function introduce(person: Person, agent: FullAgent, narrator: Narrator): void {
  const { view, look } = person;
  const memory = agent.memory();
  if (memory && (memory.profile.trim() || memory.conversations > 0)) {
    const headings = [...memory.profile.matchAll(/^## +(.+)/gm)].map(([, name = ""]) => brief(name));
    const sections = headings.length === 0 && memory.profile.trim() ? [phrases.profile[look.language]] : headings;
    say(person, phrases.remembering(sections, memory.conversations), "dim");
  }
  const requests = agent.earlier.filter((event) => event.type === "request");
  for (const { text, typed } of requests) view.remember(typed ?? text);
  const leftOut = Math.max(0, requests.length - MAX_MESSAGES_REPLAYED);
  const first = requests[leftOut];
  if (!first) return;
  if (leftOut > 0) say(person, phrases.leftOut(leftOut), "dim");
  for (const event of agent.earlier.slice(agent.earlier.indexOf(first))) narrator.tell(event);
  narrator.settle();
  say(person, phrases.resumed, "dim");
}

export async function openConversation(
  person: Person,
  live: Live,
  settings: Settings,
  flags: ChatFlags,
  signal: AbortSignal,
  onOpen?: () => void,
): Promise<ChatSession> {
  const { view, look } = person;
  const narrator = createNarrator(view, live, look);
  const flagged = new Set<string>();
  const { home, workspace: cwd, secrets } = settings;
  const warn = (warning: Phrase): void => say(person, warning, "yellow");
  const setup = await withPlanFile(agentSetupOf(settings, flags), flags.planFile, warn);
  const board = flags.board ? (await import("../../work/board/tools.ts")).boardTools({ home, cwd, secrets }) : [];
  let hasJournal = setup.resume !== undefined;
  let hasEnded = false;
  const events: AgentEvent[] = [];
  const shared: string[] = [];

  const consent = createConsent(questionsTo(person), () => agent);
  let turnSignal = signal;

  /** What is still flagged when the turn is over. Accepting a change makes it the baseline, which lifts the flag. */
  async function reviewFlags(signal: AbortSignal): Promise<void> {
    for (const path of flagged) {
      flagged.delete(path);
      const note = await consent.review(path, signal);
      if (note) shared.push(note);
    }
  }

  function sync(): void {
    Object.assign(live, { tasks: agent.tasks, goal: agent.goal, model: agent.model.name, context: agent.context() });
    view.refresh();
  }

  function onEvent(event: AgentEvent): void {
    hasJournal = true;
    hasEnded ||= event.type === "turn_ended";
    if (event.type === "test_changed") flagged.add(event.change.path);
    if (event.type === "request") live.waiting.shift();
    if (event.type !== "text") events.push(event);
    narrator.tell(event);
    if (event.type === "text") view.refresh();
    else sync();
  }

  const agent: FullAgent = await openAgent({
    ...setup,
    signal,
    attended: true,
    tools: [...(setup.tools ?? []), ...board],
    onEvent,
    ask(request, signal): Promise<Decision> {
      if (request.action.kind === "edit") narrator.sawDiff(request.action.diff);
      return person.inTurn(() => consent.ask(request, signal), signal);
    },
    // With --yes the person may have walked away, so they are asked when the turn is over.
    acceptsTest: (change) => consent.acceptsTest(change, change.isFlagged && !setup.yes, turnSignal),
    reviewPlan: settings.values.reviewPlan
      ? (tasks, signal) => person.inTurn(() => reviewPlan(person, tasks, signal), signal)
      : undefined,
  });
  onOpen?.();
  let commands = await savedCommandsOf(settings, warn);
  introduce(person, agent, narrator);
  for (const event of agent.earlier) events.push(event);
  live.usage = events
    .map((event) => (event.type === "subagent" ? event.event : event))
    .reduce((sum, event) => ("usage" in event ? addUsage(sum, event.usage) : sum), NO_USAGE);
  // The model will go straight to the files of a skill that the person called earlier.
  const called = events.flatMap((event) => (event.type === "request" && event.typed?.slice(1).split(/\s/)[0]) || []);
  for (const { name, skill } of commands)
    if (skill?.opensFolder && called.includes(name)) agent.workspace.paths.allowReading(skill.folder);
  sync();

  return {
    agent,
    sync(): void {
      // Finding them reads the table of processes, which is too slow for every event.
      live.inBackground = agent.background.list().filter(({ pids }) => pids.length > 0).length;
      sync();
    },
    events,
    get commands(): SavedCommand[] {
      return commands;
    },
    async rereadCommands(): Promise<void> {
      commands = await savedCommandsOf(settings, () => {});
    },
    share: (note) => void shared.push(note),
    savedAs: () => (hasJournal && setup.home !== undefined ? agent.conversation : undefined),
    async run({ text, notes = [], ...rest }, signal): Promise<void> {
      [hasEnded, turnSignal] = [false, signal];
      const outcome = await agent.run(text, { ...rest, notes: [...shared.splice(0), ...notes], signal });
      narrator.settle();
      // A turn that could not begin, for want of a journal say, has no event to tell of it.
      if (!hasEnded) view.show(verdictBlock(outcome, look));
      if (!signal.aborted) await reviewFlags(signal);
    },
  };
}
