import type { Command } from "commander";
import { UserError } from "../../text/phrase.ts";
import type { Invocation } from "../command.ts";
import { phrases } from "../phrases.ts";
import { requestOf } from "../request.ts";
import { addSettingOptions } from "../settings/options.ts";
import { SETTING_KEYS, type SettingValues } from "../settings/table.ts";
import { addResumeOptions, agentSetupOf, type ResumeFlags, settingsFor } from "../setup.ts";
import { addOutputOptions, type OutputFlags, runUnattended } from "../unattended.ts";

export type RunFlags = SettingValues & ResumeFlags & OutputFlags;

export async function run(words: readonly string[], flags: RunFlags, invocation: Invocation): Promise<void> {
  const settings = settingsFor(flags, invocation);
  const setup = agentSetupOf(settings, flags);
  const request = (await requestOf(words)) || (setup.resume === undefined ? "" : phrases.goOn[settings.language]);
  if (!request) throw new UserError(phrases.noRequest);
  invocation.exitCode = await runUnattended(setup, request, flags);
}

export function define(command: Command, invocation: Invocation): void {
  const { language } = invocation;
  command.description(phrases.run[language]).argument("[request...]", phrases.request[language]);
  addSettingOptions(
    command,
    language,
    SETTING_KEYS.filter((key) => key !== "reviewPlan"),
  );
  addResumeOptions(command, language);
  addOutputOptions(command, language);
  command.action((words: string[], flags: RunFlags) => run(words, flags, invocation));
}
