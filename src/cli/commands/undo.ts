import type { Command } from "commander";
import { findJob, withStoredPlanner } from "../../hosts/stored-job.ts";
import { renderUndo } from "../../ui/undo.ts";
import type { Invocation } from "../command.ts";
import { printJson } from "../output.ts";
import { jobPhrases } from "../phrases.ts";
import { settingsFor } from "../setup.ts";
import { addJobOptions, type JobFlags } from "./diff.ts";

export function define(command: Command, invocation: Invocation): void {
  const { language } = invocation;
  addJobOptions(command.description(jobPhrases.undo[language]), jobPhrases.undoTask, language);
  command.action(async ({ lang, task, conversation, json }: JobFlags) => {
    const settings = settingsFor({ lang }, invocation);
    const file = findJob(settings, conversation);
    const outcome = await withStoredPlanner(settings, file, (planner) => planner.undo(task));
    if (json) printJson({ conversation: file.id, ...outcome });
    else process.stdout.write(`${renderUndo(outcome, settings.language).join("\n")}\n`);
    if (outcome.notRestored.length > 0) invocation.exitCode = 2;
  });
}
