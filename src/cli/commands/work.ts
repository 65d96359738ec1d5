import type { Command } from "commander";
import { SETTING_KEYS } from "../../settings/table.ts";
import { readOwner } from "../board/arguments.ts";
import { help } from "../board/phrases.ts";
import { type WorkFlags, work } from "../board/work.ts";
import type { Invocation } from "../command.ts";
import { addSettingOptions } from "../setting-options.ts";
import { addOutputOptions } from "../unattended.ts";

export function define(command: Command, invocation: Invocation): void {
  const { language } = invocation;
  command.description(help.work[language]).option("--owner <name>", help.owner[language], readOwner);
  addSettingOptions(
    command,
    language,
    SETTING_KEYS.filter((key) => key !== "reviewPlan"),
  );
  addOutputOptions(command, language);
  command.action((flags: WorkFlags) => work(flags, invocation));
}
