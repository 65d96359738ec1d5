import type { Command } from "commander";
import { readValue, SETTING_KEYS, type SettingKey, type SettingValues } from "../../settings/table.ts";
import { count } from "../../settings/values.ts";
import type { Invocation } from "../command.ts";
import { addSettingOptions } from "../options.ts";
import { phrases } from "../phrases.ts";
import { settingsFor } from "../setup.ts";
import type { WorkflowFlags } from "../workflow/flags.ts";
import { help } from "../workflow/phrases.ts";

/** A step's `check` is its goal, and no one reviews its plan. */
const NOT_FOR_STEPS: SettingKey[] = ["until", "reviewPlan", "save"];

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function define(command: Command, invocation: Invocation): void {
  const { language } = invocation;
  command
    .description(help.workflow[language])
    .argument("<file>", help.file[language])
    .option("--input <name=value>", help.input[language], collect)
    .option("--resume", help.resume[language])
    .option("--approve <id>", help.approve[language], collect)
    .option("--answer <id=text>", help.answer[language], collect)
    .option("-j, --jobs <n>", help.jobs[language], (raw) => readValue(count, raw, "--jobs"))
    .option("--json", phrases.json[language]);
  const keys = SETTING_KEYS.filter((key) => !NOT_FOR_STEPS.includes(key));
  addSettingOptions(command, language, keys).action(async (path: string, flags: SettingValues & WorkflowFlags) => {
    const { runWorkflowFile } = await import("../workflow/run.ts");
    invocation.exitCode = await runWorkflowFile(path, flags, settingsFor(flags, invocation));
  });
}
