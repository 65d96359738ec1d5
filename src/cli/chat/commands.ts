import type { SavedCommand } from "../../assistant/commands.ts";
import type { PlanEdit } from "../../plan/edit.ts";
import { likelyMeant } from "../../text/nearest.ts";
import { type Language, type Phrase, UserError } from "../../text/phrase.ts";
import { codeBlock, joined, planBlock, tableBlock, textBlock } from "../../ui/chat/blocks.ts";
import { verdictBlock } from "../../ui/chat/event-blocks.ts";
import type { CommandHint } from "../../ui/chat/view.ts";
import { jobs } from "./background.ts";
import { commit, diff, undo } from "./changes.ts";
import type { CommandContext } from "./conversation.ts";
import { model, usualModels } from "./models.ts";
import { say } from "./person.ts";
import { ABOUT, commandPhrases, KEYS } from "./phrases.ts";
import { resume } from "./resume.ts";

export interface SlashCommand {
  name: keyof typeof ABOUT;
  alias?: string;
  takes?: string;
  options?: readonly string[];
  /** It cannot run during a turn, and Esc stops it. */
  isExclusive?: boolean;
  run(context: CommandContext, argument: string): void | Promise<void>;
}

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

async function todo(context: CommandContext, argument: string): Promise<void> {
  const { agent, view, look } = context;
  if (!argument) {
    const usage = textBlock(commandPhrases.todoUsage[look.language], look, "dim");
    return view.show(joined(planBlock(agent.tasks, agent.goal, look), usage));
  }
  const { edit, done } = readTodo(argument);
  await agent.withPlanner((planner) => planner.editByUser(edit));
  say(context, done);
}

async function goal(context: CommandContext, command: string): Promise<void> {
  const { agent, view, look } = context;
  if (command) await agent.withPlanner((planner) => planner.setGoal(command === "off" ? [] : [command]));
  if (agent.goal.length === 0) return say(context, commandPhrases.noGoal);
  view.show(
    joined(textBlock(commandPhrases.goalIs[look.language], look), ...agent.goal.map((each) => codeBlock(each, look))),
  );
}

async function verify(context: CommandContext): Promise<void> {
  const { agent, view, look, signal } = context;
  if (agent.tasks.length === 0 && agent.goal.length === 0) return say(context, commandPhrases.nothingToVerify);
  const outcome = await agent.withPlanner((planner) => planner.verify({ signal }));
  view.show(verdictBlock({ ...outcome, tasks: [] }, look));
}

async function compact(context: CommandContext): Promise<void> {
  if (!(await context.agent.compact({ signal: context.signal }))) say(context, commandPhrases.nothingToCompact);
}

function memory({ agent, view, look }: CommandContext): void {
  const held = agent.memory();
  if (!held) throw new UserError(commandPhrases.memoryOff);
  const profile = held.profile.trim() || commandPhrases.emptyProfile[look.language];
  const count = commandPhrases.recallable(held.conversations)[look.language];
  view.show(joined(textBlock(held.path, look, "dim"), textBlock(profile, look), textBlock(count, look, "dim")));
}

const rowOf = (command: SavedCommand): [string, string] => [
  `/${typedName(command)} ${command.takes ?? ""}`.trim(),
  command.description,
];

function skills(context: CommandContext): void {
  const own = context.session.commands.filter(({ skill }) => skill);
  const modelsOnly = context.agent.skills.filter(({ name }) => !own.some((each) => each.name === name));
  const rows = [...own.map(rowOf), ...modelsOnly.map(({ name, description }): [string, string] => [name, description])];
  if (rows.length === 0) say(context, commandPhrases.noSkills);
  else context.view.show(tableBlock(rows, context.look));
}

function help({ view, look, session }: CommandContext): void {
  const { language } = look;
  const commands = COMMANDS.map(({ name, takes }): [string, string] => [
    `/${name} ${takes ?? ""}`.trim(),
    ABOUT[name][language],
  ]);
  const keys = KEYS.map(([key, effect]): [string, string] => [key, effect[language]]);
  const saved = session.commands.filter(({ skill }) => !skill).map(rowOf);
  if (saved.length > 0) view.show(tableBlock(saved, look));
  view.show(tableBlock([...commands, ["", ""], ...keys], look));
}

const COMMANDS: readonly SlashCommand[] = [
  { name: "todo", alias: "plan", takes: "[add|cancel|reopen]", options: ["add", "cancel", "reopen"], run: todo },
  { name: "goal", takes: "[CMD|off]", run: goal },
  { name: "verify", isExclusive: true, run: verify },
  { name: "diff", takes: "[TASK]", run: diff },
  { name: "undo", takes: "[TASK]", isExclusive: true, run: undo },
  { name: "commit", takes: "[SUBJECT]", isExclusive: true, run: commit },
  { name: "jobs", takes: "[ID|stop ID]", options: ["stop"], run: jobs },
  { name: "output", run: ({ view }) => view.unfold() },
  { name: "model", takes: "[PROVIDER/ID|setup]", options: ["setup", ...usualModels], isExclusive: true, run: model },
  { name: "resume", takes: "[ID|WORDS]", isExclusive: true, run: resume },
  { name: "compact", isExclusive: true, run: compact },
  { name: "clear", isExclusive: true, run: (context) => context.switchTo() },
  { name: "memory", run: memory },
  { name: "skills", run: skills },
  { name: "help", run: help },
  { name: "exit", alias: "quit", run: (context) => context.quit() },
];

const builtIn = (word: string): SlashCommand | undefined =>
  COMMANDS.find(({ name, alias }) => [name, alias].includes(word.toLowerCase()));

/** No file can take the place of a command of the chat's own: it is then called as in `/project:commit`. */
const typedName = ({ name, from }: SavedCommand): string => (builtIn(name) ? `${from}:${name}` : name);

export const commandHints = (language: Language, saved: readonly SavedCommand[]): CommandHint[] => [
  ...COMMANDS.flatMap(({ name, alias, options }) =>
    [name, ...(alias ? [alias] : [])].map((each) => ({ name: each, options, description: ABOUT[name][language] })),
  ),
  ...saved.map((command) => ({ name: typedName(command), description: command.description })),
];

/** Undefined for a message, such as one that starts with a path. */
export function slashIn(text: string): { word: string; argument: string; command?: SlashCommand } | undefined {
  const [, word, argument = ""] = /^[/／]([\p{L}\p{N}][\p{L}\p{N}_.:-]*)(?:\s+([\s\S]*))?$/u.exec(text) ?? [];
  return word ? { word, argument, command: builtIn(word) } : undefined;
}

/** Throws for a word that can only be a slip. Undefined for one that may begin a message, such as `/a.txt`. */
export function savedNamed(word: string, saved: readonly SavedCommand[]): SavedCommand | undefined {
  const wanted = word.toLowerCase();
  const found = saved.find(({ name, from }) => [name, `${from}:${name}`].some((each) => each.toLowerCase() === wanted));
  if (found || !/^[\w:-]+$/.test(word)) return found;
  const names = commandHints("en", saved).map(({ name }) => name);
  throw new UserError(commandPhrases.unknown(word, likelyMeant(word, names)));
}
