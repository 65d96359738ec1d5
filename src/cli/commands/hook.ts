import type { Command } from "commander";
import { runHook } from "../../hosts/hooks/hook.ts";
import { TERM_KEYS } from "../../hosts/hooks/terms.ts";
import type { Invocation } from "../command.ts";
import { addSettingOptions } from "../options.ts";
import { hostPhrases } from "../phrases.ts";

/** This gives the help. An event takes the short way in main.ts, unless a flag comes before the command's name. */
export function define(command: Command, { language }: Invocation): void {
  command
    .description(hostPhrases.hook[language])
    .option("--host <name>", hostPhrases.host[language])
    .option("--user", hostPhrases.userHook[language]);
  addSettingOptions(command, language, TERM_KEYS);
  command.action(() => runHook(command.parent?.args.slice(1) ?? []));
}
