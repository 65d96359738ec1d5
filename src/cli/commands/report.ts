import type { Command } from "commander";
import { readConversation } from "../../agent/stored.ts";
import { findJournal, latestJournal } from "../../journal/find.ts";
import { buildReport } from "../../report/audit.ts";
import { renderHtml } from "../../report/render/html.ts";
import { renderMarkdown } from "../../report/render/markdown.ts";
import { renderText } from "../../report/render/text.ts";
import type { SettingValues } from "../../settings/table.ts";
import { styleFor } from "../../text/style.ts";
import type { Invocation } from "../command.ts";
import { addFormatOptions, FORMATS } from "../format.ts";
import { printJson } from "../output.ts";
import { reportPhrases } from "../phrases.ts";
import { addSettingOptions } from "../setting-options.ts";
import { settingsFor } from "../setup.ts";

const RENDERERS = { text: renderText, markdown: renderMarkdown, html: renderHtml };

interface ReportFlags extends SettingValues {
  format?: (typeof FORMATS)[number];
  exitCode?: boolean;
}

export function define(command: Command, invocation: Invocation): void {
  const { language } = invocation;
  command.description(reportPhrases.report[language]).argument("[id]", reportPhrases.id[language]);
  addFormatOptions(command, FORMATS, language).option("--exit-code", reportPhrases.exitCode[language]);
  addSettingOptions(command, language, ["lang"]);
  command.action((id: string | undefined, { lang, format = "text", exitCode }: ReportFlags) => {
    const settings = settingsFor({ lang }, invocation);
    const { home, workspace } = settings;
    const { path } = id === undefined ? latestJournal(home, workspace, { hosts: true }) : findJournal(home, id);
    const report = buildReport(readConversation(path));
    if (format === "json") printJson(report);
    else process.stdout.write(RENDERERS[format](report, settings.language, styleFor(process.stdout, process.env)));
    if (exitCode) invocation.exitCode = report.exitCode;
  });
}
