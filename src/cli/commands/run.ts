import type { Command } from "commander";
import { SETTING_KEYS, type SettingValues } from "../../settings/table.ts";
import { UserError } from "../../text/phrase.ts";
import type { Invocation } from "../command.ts";
import { phrases } from "../phrases.ts";
import { addPlanFileOption, type PlanFileFlags, planFileRequest, withPlanFile } from "../plan-file.ts";
import { phrases as planPhrases } from "../plan-file-phrases.ts";
import { requestOf } from "../request.ts";
import { addSettingOptions } from "../setting-options.ts";
import { addResumeOptions, agentSetupOf, type ResumeFlags, settingsFor } from "../setup.ts";
import { addOutputOptions, type OutputFlags, runUnattended } from "../unattended.ts";

export type RunFlags = SettingValues & ResumeFlags & OutputFlags & PlanFileFlags & { planOnly?: boolean };

export async function run(words: readonly string[], flags: RunFlags, invocation: Invocation): Promise<void> {
  const settings = settingsFor(flags, invocation);
  const { planOnly } = flags;
  const { language, values } = settings;
  if (planOnly && values.plan === "off") throw new UserError(planPhrases.needsPlanning("--plan-only", values.plan));
  const setup = await withPlanFile({ ...agentSetupOf(settings, flags), planOnly }, flags.planFile);
  const implied = setup.resume === undefined ? planFileRequest(setup) : phrases.goOn[language];
  const request = (await requestOf(words)) || implied;
  if (!request) throw new UserError(phrases.noRequest);
  const ending = planOnly ? (await import("../plan-only.ts")).planOnlyEnding(setup, flags) : undefined;
  invocation.exitCode = await runUnattended(setup, request, flags, ending);
}

export function define(command: Command, invocation: Invocation): void {
  const { language } = invocation;
  command.description(phrases.run[language]).argument("[request...]", phrases.request[language]);
  addSettingOptions(
    command,
    language,
    SETTING_KEYS.filter((key) => key !== "reviewPlan"),
  );
  addPlanFileOption(command, language).option("--plan-only", planPhrases.planOnly[language]);
  addResumeOptions(command, language);
  addOutputOptions(command, language);
  command.action((words: string[], flags: RunFlags) => run(words, flags, invocation));
}
