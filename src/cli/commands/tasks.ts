import type { Command } from "commander";
import { defineClaims } from "../board/claim-commands.ts";
import { defineEdits } from "../board/edit-commands.ts";
import { help } from "../board/phrases.ts";
import { defineTransfers } from "../board/transfer-commands.ts";
import type { Invocation } from "../command.ts";
import { addSettingOptions } from "../options.ts";
import { phrases } from "../phrases.ts";

export function define(command: Command, invocation: Invocation): void {
  const { language } = invocation;
  command.description(help.tasks[language]).enablePositionalOptions();
  defineEdits(command, invocation);
  defineClaims(command, invocation);
  defineTransfers(command, invocation);
  for (const each of [command, ...command.commands]) {
    addSettingOptions(each.option("--json", phrases.json[language]), language, ["lang"]);
  }
}
