import type { FullAgent } from "../../agent/agent.ts";
import { PROVIDER_NAMES, PROVIDERS } from "../../models/providers.ts";
import type { PlanEdit } from "../../plan/edit.ts";
import { nearest } from "../../text/nearest.ts";
import { type Language, type Phrase, UserError } from "../../text/phrase.ts";
import { codeBlock, joined, planBlock, tableBlock, textBlock } from "../../ui/chat/blocks.ts";
import { verdictBlock } from "../../ui/chat/event-blocks.ts";
import type { CommandHint } from "../../ui/chat/view.ts";
import type { Person } from "./person.ts";
import { ABOUT, commandPhrases, KEYS } from "./phrases.ts";

/** What a command can reach. */
export interface Desk extends Person {
  agent: FullAgent;
  signal: AbortSignal;
  /** `setup` asks for a provider and its key first. */
  changeModel(name: string): Promise<void>;
  startAgain(): Promise<void>;
  quit(): void;
}

export interface SlashCommand {
  name: keyof typeof ABOUT;
  takes?: string;
  options?: readonly string[];
  /** It cannot run during a turn, and Esc stops it. */
  isExclusive?: boolean;
  run(desk: Desk, argument: string): void | Promise<void>;
}

const say = ({ view, look }: Desk, phrase: Phrase): void => view.show(textBlock(phrase[look.language], look));

function readTodo(argument: string): { edit: PlanEdit; done: Phrase } {
  const [, verb = "", rest = ""] = /^(\S+)\s*([\s\S]*)$/.exec(argument) ?? [];
  if (verb === "add" && rest) {
    const [, text = rest, check] = /^([\s\S]+?)\s+(?:check|检查)[:：]\s*([\s\S]+)$/i.exec(rest) ?? [];
    return {
      edit: { kind: "add", tasks: [{ text, check: check?.replace(/^`([^`]+)`$/, "$1") }] },
      done: commandPhrases.added,
    };
  }
  const [, digits = "", reason] = /^[#＃]?([0-9０-９]+)(?:\s+([\s\S]+))?$/.exec(rest) ?? [];
  const id = Number(digits.normalize("NFKC"));
  if (digits && verb === "cancel") {
    return { edit: { kind: "update", id, status: "cancelled", reason }, done: commandPhrases.cancelled(id) };
  }
  if (digits && verb === "reopen")
    return { edit: { kind: "update", id, status: "pending" }, done: commandPhrases.reopened(id) };
  throw new UserError(commandPhrases.todoUsage);
}

async function todo(desk: Desk, argument: string): Promise<void> {
  const { agent, view, look } = desk;
  if (!argument) {
    const usage = textBlock(commandPhrases.todoUsage[look.language], look, "dim");
    return view.show(joined(planBlock(agent.tasks, agent.goal, look), usage));
  }
  const { edit, done } = readTodo(argument);
  await agent.withPlanner((planner) => planner.editByUser(edit));
  say(desk, done);
}

async function goal(desk: Desk, command: string): Promise<void> {
  const { agent, view, look } = desk;
  if (command) await agent.withPlanner((planner) => planner.setGoal(command === "off" ? [] : [command]));
  if (agent.goal.length === 0) return say(desk, commandPhrases.noGoal);
  view.show(
    joined(textBlock(commandPhrases.goalIs[look.language], look), ...agent.goal.map((each) => codeBlock(each, look))),
  );
}

async function verify(desk: Desk): Promise<void> {
  const { agent, view, look, signal } = desk;
  if (agent.tasks.length === 0 && agent.goal.length === 0) return say(desk, commandPhrases.nothingToVerify);
  const outcome = await agent.withPlanner((planner) => planner.verify({ signal }));
  view.show(verdictBlock({ ...outcome, tasks: [] }, look));
}

async function model(desk: Desk, name: string): Promise<void> {
  try {
    if (name) return await desk.changeModel(name);
  } catch (error) {
    if (!(error instanceof UserError) || desk.signal.aborted) throw error;
    desk.view.show(textBlock(error.phrase[desk.look.language], desk.look, "red"));
  }
  say(desk, commandPhrases.modelIs(desk.agent.model.name));
  say(desk, commandPhrases.modelUsage);
}

async function compact(desk: Desk): Promise<void> {
  if (!(await desk.agent.compact({ signal: desk.signal }))) say(desk, commandPhrases.nothingToCompact);
}

function memory({ agent, view, look }: Desk): void {
  const held = agent.memory();
  if (!held) throw new UserError(commandPhrases.memoryOff);
  const profile = held.profile.trim() || commandPhrases.emptyProfile[look.language];
  const count = commandPhrases.recallable(held.conversations)[look.language];
  view.show(joined(textBlock(held.path, look, "dim"), textBlock(profile, look), textBlock(count, look, "dim")));
}

function skills(desk: Desk): void {
  const rows = desk.agent.skills.map(({ name, description }): [string, string] => [name, description]);
  if (rows.length === 0) say(desk, commandPhrases.noSkills);
  else desk.view.show(tableBlock(rows, desk.look));
}

function help({ view, look }: Desk): void {
  const { language } = look;
  const commands = COMMANDS.map(({ name, takes }): [string, string] => [
    `/${name} ${takes ?? ""}`.trim(),
    ABOUT[name][language],
  ]);
  const keys = KEYS.map(([key, effect]): [string, string] => [key, effect[language]]);
  view.show(tableBlock([...commands, ["", ""], ...keys], look));
}

const usualModels = PROVIDER_NAMES.map((name) => `${name}/${PROVIDERS[name].defaultModel ?? ""}`);

const COMMANDS: readonly SlashCommand[] = [
  { name: "todo", takes: "[add|cancel|reopen]", options: ["add", "cancel", "reopen"], run: todo },
  { name: "goal", takes: "[CMD|off]", run: goal },
  { name: "verify", isExclusive: true, run: verify },
  { name: "model", takes: "[PROVIDER/ID|setup]", options: ["setup", ...usualModels], isExclusive: true, run: model },
  { name: "compact", isExclusive: true, run: compact },
  { name: "clear", isExclusive: true, run: (desk) => desk.startAgain() },
  { name: "memory", run: memory },
  { name: "skills", run: skills },
  { name: "help", run: help },
  { name: "exit", run: (desk) => desk.quit() },
];

export const commandHints = (language: Language): CommandHint[] =>
  COMMANDS.map(({ name, options }) => ({ name, options, description: ABOUT[name][language] }));

/** Undefined for a message, such as one that starts with a path. Throws for a command that does not exist. */
export function commandIn(text: string): { command: SlashCommand; argument: string } | undefined {
  const [, word, argument = ""] = /^[/／]([a-z]+)(?:\s+([\s\S]*))?$/i.exec(text) ?? [];
  if (!word) return undefined;
  const name = word.toLowerCase() === "quit" ? "exit" : word.toLowerCase();
  const command = COMMANDS.find((each) => each.name === name);
  if (!command) throw new UserError(commandPhrases.unknown(word, nearest(name, Object.keys(ABOUT))));
  return { command, argument };
}
