import { realpathSync } from "node:fs";
import type { Command } from "commander";
import type { Settings } from "../../settings/load.ts";
import { UserError } from "../../text/phrase.ts";
import { phrases } from "../chat/phrases.ts";
import type { Invocation } from "../command.ts";
import { addSettingOptions } from "../options.ts";
import { settingsIn } from "../setup.ts";
import { define as defineRun, type RunFlags, run } from "./run.ts";

type Flags = RunFlags & { board?: boolean };

function hasNoModel(settings: Settings): boolean {
  try {
    return settings.connection() === undefined;
  } catch {
    return false;
  }
}

async function start(words: readonly string[], flags: Flags, invocation: Invocation): Promise<void> {
  const { stdin, stdout, env } = process;
  const prefersDemo = env.PLANPROOF_DEMO_IF_NO_MODEL === "1";
  // It is about this start alone, not about a Planproof that a command starts.
  delete env.PLANPROOF_DEMO_IF_NO_MODEL;
  const load = (): Settings => settingsIn(realpathSync(process.cwd()), flags);
  const demo = async (): Promise<number> => (await import("./demo.ts")).playDemo(flags, invocation.language);
  if (prefersDemo && hasNoModel(load())) {
    invocation.exitCode = await demo();
    return;
  }
  const request = words.join(" ").trim();
  if (!stdin.isTTY || !stdout.isTTY || flags.json || flags.events || flags.planOnly || words.at(-1) === "-") {
    // Dropping the flag would let work go ahead that the user meant to see first.
    if (flags.reviewPlan || flags.board)
      throw new UserError(phrases.needsChat(flags.board ? "--board" : "--review-plan"));
    return run(words.length === 0 && !stdin.isTTY ? ["-"] : words, flags, invocation);
  }
  const settings = load();
  invocation.language = settings.language;
  const end = await (await import("../chat/chat.ts")).chat(request, settings, flags);
  invocation.exitCode = end === "demo" ? await demo() : end;
}

/** It takes every flag of `run`, since it is `run` where there is no terminal. */
export function define(command: Command, invocation: Invocation): void {
  const { language } = invocation;
  defineRun(command, invocation);
  addSettingOptions(command.description(phrases.chat[language]), language, ["reviewPlan"]);
  command.option("--board", phrases.board[language]);
  command.action((words: string[], flags: Flags) => start(words, flags, invocation));
}
