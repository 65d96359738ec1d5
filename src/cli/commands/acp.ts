import type { Command } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { expandCommand, type SavedCommand, savedCommandsOf } from "../../assistant/commands.ts";
import type { FolderSetup, SlashCommand } from "../../hosts/acp/conversation.ts";
import { phrases } from "../../hosts/acp/phrases.ts";
import { codeBlock } from "../../report/render/markdown.ts";
import type { SettingValues } from "../../settings/table.ts";
import type { Language } from "../../text/phrase.ts";
import { plain } from "../../text/plain.ts";
import { renderUndo } from "../../ui/undo.ts";
import { readId } from "../board/arguments.ts";
import type { Invocation } from "../command.ts";
import { interruptible } from "../interrupt.ts";
import { addSettingOptions } from "../options.ts";
import { agentSetupOf, settingsIn } from "../setup.ts";

const taskIn = (argument: string): number | undefined => (argument ? readId(argument) : undefined);

const jobCommands = (language: Language): SlashCommand[] => [
  {
    name: "diff",
    description: phrases.diff[language],
    hint: phrases.task[language],
    async run(agent, argument): Promise<{ answer: string }> {
      const { patch } = await agent.withPlanner((planner) => planner.diff(taskIn(argument)));
      return { answer: patch ? codeBlock(plain(patch)).replace("text\n", "diff\n") : phrases.noChange[language] };
    },
  },
  {
    name: "undo",
    description: phrases.undo[language],
    hint: phrases.task[language],
    async run(agent, argument): Promise<{ answer: string }> {
      const outcome = await agent.withPlanner((planner) => planner.undo(taskIn(argument)));
      return { answer: codeBlock(renderUndo(outcome, language).join("\n")) };
    },
  },
];

const asSlashCommand = (saved: SavedCommand): SlashCommand => ({
  name: saved.name,
  description: saved.description,
  hint: saved.takes ?? "",
  async run(agent, argument): Promise<{ request: string }> {
    if (saved.skill?.opensFolder) agent.workspace.paths.allowReading(saved.skill.folder);
    return { request: expandCommand(saved, argument) };
  },
});

async function serve(flags: SettingValues, invocation: Invocation): Promise<void> {
  const { serveEditor } = await import("../../hosts/acp/server.ts");
  async function setupFor(cwd: string): Promise<FolderSetup> {
    const settings = settingsIn(cwd, flags);
    const { language, warnings } = settings;
    invocation.language = language;
    const own = jobCommands(language);
    const saved = await savedCommandsOf(settings, (warning) => void warnings.push(warning));
    const commands = [
      ...own,
      ...saved.filter(({ name }) => !own.some((each) => each.name === name)).map(asSlashCommand),
    ];
    return { setup: { ...agentSetupOf(settings), cwd, language }, warnings, commands };
  }
  const service = {
    version: manifest.version,
    language: () => invocation.language,
    home: () => settingsIn(process.cwd(), flags).home,
    setupFor,
  };
  await interruptible(({ signal }) => serveEditor(service, signal));
}

export function define(command: Command, invocation: Invocation): void {
  const { language } = invocation;
  addSettingOptions(command.description(phrases.command[language]), language);
  command.action((flags: SettingValues) => serve(flags, invocation));
}
