import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { type Language, UserError } from "../text/phrase.ts";
import type { CommandModule, Invocation } from "./command.ts";
import { printFailure } from "./output.ts";
import { HELP_TITLES, phrases, usageError } from "./phrases.ts";
import { languageOf } from "./settings/language.ts";

const COMMANDS = new Map(
  Object.entries(import.meta.glob<CommandModule>("./commands/*.ts")).map(([path, load]) => [
    path.slice("./commands/".length, -".ts".length),
    load,
  ]),
);

const DEFAULT_COMMAND = COMMANDS.has("chat") ? "chat" : "run";
const ABOUT_THE_PROGRAM = ["help", "--help", "-h", "--version", "-V"];

function createProgram(language: Language): Command {
  return new Command("planproof")
    .description(phrases.program[language])
    .version(manifest.version, "-V, --version", phrases.version[language])
    .helpOption("-h, --help", phrases.help[language])
    .helpCommand("help [command]", phrases.help[language])
    .configureHelp({ styleTitle: (title) => HELP_TITLES[title]?.[language] ?? title })
    .configureOutput({ outputError: () => {} })
    .enablePositionalOptions()
    .exitOverride();
}

/** Flags may come before the command's name, so long as they take no value. */
function withCommandFirst(argv: readonly string[]): string[] {
  const place = argv.findIndex((word) => word === "--" || !word.startsWith("-"));
  const word = argv[place] ?? "";
  if (COMMANDS.has(word)) return [word, ...argv.toSpliced(place, 1)];
  return ABOUT_THE_PROGRAM.includes(argv[0] ?? "") ? [...argv] : [DEFAULT_COMMAND, ...argv];
}

/** Returns the exit code. Every failure ends here, as one message without a stack trace. */
export async function runProgram(argv: readonly string[]): Promise<number> {
  const invocation: Invocation = { language: languageOf(argv, process.env), exitCode: 0 };
  const words = withCommandFirst(argv);
  const [name = ""] = words;
  try {
    const program = createProgram(invocation.language);
    for (const [each, load] of COMMANDS) {
      if (each === name || !COMMANDS.has(name)) (await load()).define(program.command(each), invocation);
    }
    await program.parseAsync(words, { from: "user" });
    return invocation.exitCode;
  } catch (error) {
    if (
      error instanceof CommanderError &&
      ["commander.help", "commander.helpDisplayed", "commander.version"].includes(error.code)
    ) {
      return error.exitCode;
    }
    printFailure(
      error instanceof CommanderError ? new UserError(usageError(error, name)) : error,
      argv,
      invocation.language,
    );
    return 1;
  }
}
