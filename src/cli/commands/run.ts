import type { Command } from "commander";
import type { SettingValues } from "../../settings/table.ts";
import { decodeText } from "../../system/encoding.ts";
import { UserError } from "../../text/phrase.ts";
import type { Invocation } from "../command.ts";
import { addSettingOptions } from "../options.ts";
import { phrases, planFilePhrases as planPhrases } from "../phrases.ts";
import { addPlanFileOption, type PlanFileFlags, planFileRequest, withPlanFile } from "../plan-file.ts";
import { addResumeOptions, agentSetupOf, type ResumeFlags, settingsFor } from "../setup.ts";
import { addOutputOptions, type OutputFlags, runUnattended } from "../unattended.ts";

const MAX_MEGABYTES = 16;

async function readStandardInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > MAX_MEGABYTES * 2 ** 20) throw new UserError(phrases.requestTooLong(MAX_MEGABYTES));
    chunks.push(chunk);
  }
  const decoded = decodeText(Buffer.concat(chunks));
  if (!decoded) throw new UserError(phrases.requestNotText);
  return decoded.text.replace(/\r\n?/g, "\n");
}

/** The request that the words on the command line stand for. A last `-` adds standard input. It may be empty. */
async function requestOf(words: readonly string[]): Promise<string> {
  if (words.at(-1) !== "-") return words.join(" ").trim();
  return `${words.slice(0, -1).join(" ")}\n\n${await readStandardInput()}`.trim();
}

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
  addSettingOptions(command, language);
  addPlanFileOption(command, language).option("--plan-only", planPhrases.planOnly[language]);
  addResumeOptions(command, language);
  addOutputOptions(command, language);
  command.action((words: string[], flags: RunFlags) => run(words, flags, invocation));
}
