import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { languageOf } from "../settings/values.ts";
import { type Language, UserError } from "../text/phrase.ts";
import type { CommandModule, Invocation } from "./command.ts";
import { printFailure, watchOutput } from "./output.ts";
import { HELP_TITLES, phrases, usageError } from "./phrases.ts";
import { ALSO_REQUESTS, DEFAULT_COMMAND, route } from "./route.ts";

const COMMANDS = new Map(
  Object.entries(import.meta.glob<CommandModule>("./commands/*.ts")).map(([path, load]) => [
    path.slice("./commands/".length, -".ts".length),
    load,
  ]),
);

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

/** The definitions of the commands that the words may be meant for tell which flags are followed by a value. */
async function withCommandFirst(argv: readonly string[], invocation: Invocation): Promise<string[]> {
  const [first = ""] = argv;
  if (COMMANDS.has(first) && !ALSO_REQUESTS.includes(first)) return [...argv];
  const valued = new Set<string | undefined>();
  for (const [name, load] of argv.length > 1 ? COMMANDS : []) {
    if (name !== DEFAULT_COMMAND && !(ALSO_REQUESTS.includes(name) && argv.includes(name))) continue;
    const command = new Command();
    (await load()).define(command, invocation);
    for (const { long, required } of command.options) if (required) valued.add(long);
  }
  return route(argv, [...COMMANDS.keys()], (flag) => valued.has(flag));
}

/** Returns the exit code. Every failure ends here, as one message without a stack trace. */
export async function runProgram(argv: readonly string[]): Promise<number> {
  const invocation: Invocation = { language: languageOf(argv, process.env), exitCode: 0 };
  watchOutput(invocation);
  let name = "";
  try {
    const words = await withCommandFirst(argv, invocation);
    name = words[0] ?? "";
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
