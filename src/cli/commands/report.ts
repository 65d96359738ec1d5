import type { Command } from "commander";
import { buildReport } from "../../agent/report/build.ts";
import { readConversation } from "../../agent/stored.ts";
import { findJournal, latestJournal } from "../../journal/find.ts";
import { phrases } from "../../ui/report/command-phrases.ts";
import type { Invocation } from "../command.ts";
import { printJson } from "../output.ts";
import { addSettingOptions } from "../settings/options.ts";
import type { SettingValues } from "../settings/table.ts";
import { settingsFor } from "../setup.ts";

export function define(command: Command, invocation: Invocation): void {
  const { language } = invocation;
  command
    .description(phrases.report[language])
    .argument("[id]", phrases.id[language])
    .option("--format <format>", phrases.format[language])
    .option("--exit-code", phrases.exitCode[language]);
  addSettingOptions(command, language, ["lang"]);
  command.action((id: string | undefined, flags: SettingValues & { exitCode?: boolean }) => {
    const { home, workspace } = settingsFor({ lang: flags.lang }, invocation);
    const { path } = id === undefined ? latestJournal(home, workspace, { hosts: true }) : findJournal(home, id);
    const report = buildReport(readConversation(path));
    printJson(report);
    if (flags.exitCode) invocation.exitCode = report.exitCode;
  });
}
