import type { Command } from "commander";
import { findJob, storedPlanner } from "../../hosts/stored-job.ts";
import { diffLines } from "../../report/marks.ts";
import type { SettingValues } from "../../settings/table.ts";
import type { Language, Phrase } from "../../text/phrase.ts";
import { plain } from "../../text/plain.ts";
import { styleFor } from "../../text/style.ts";
import { readId } from "../board/arguments.ts";
import type { Invocation } from "../command.ts";
import { addSettingOptions } from "../options.ts";
import { printJson } from "../output.ts";
import { jobPhrases, phrases } from "../phrases.ts";
import { settingsFor } from "../setup.ts";

export type JobFlags = SettingValues & { task?: number; conversation?: string; json?: boolean };

export const addJobOptions = (command: Command, taskHelp: Phrase, language: Language): Command =>
  addSettingOptions(command, language, ["lang"])
    .option("--task <id>", taskHelp[language], readId)
    .option("--conversation <id>", jobPhrases.conversation[language])
    .option("--json", phrases.json[language]);

export function define(command: Command, invocation: Invocation): void {
  const { language } = invocation;
  addJobOptions(command.description(jobPhrases.diff[language]), jobPhrases.diffTask, language);
  command.action(async ({ lang, task, conversation, json }: JobFlags) => {
    const settings = settingsFor({ lang }, invocation);
    const file = findJob(settings, conversation);
    const { paths, patch } = await storedPlanner(settings, file).diff(task);
    const { stdout, env } = process;
    if (json) printJson({ conversation: file.id, paths, patch });
    // A pipe gets the patch as it is, and only a terminal needs to be kept from obeying it.
    else stdout.write(stdout.isTTY ? diffLines(plain(patch), styleFor(stdout, env)).join("\n") : patch);
  });
}
