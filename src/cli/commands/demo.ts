import type { Command } from "commander";
import type { Invocation } from "../command.ts";
import { playDemo } from "../demo.ts";
import { phrases } from "../phrases.ts";
import { addSettingOptions } from "../setting-options.ts";
import { addOutputOptions, type OutputFlags } from "../unattended.ts";

export function define(command: Command, invocation: Invocation): void {
  const { language } = invocation;
  addOutputOptions(addSettingOptions(command.description(phrases.demo[language]), language, ["lang"]), language);
  command.action(async (flags: OutputFlags) => {
    invocation.exitCode = await playDemo(flags, language);
  });
}
