import { type Command, Option } from "commander";
import { readConversation } from "../../agent/stored.ts";
import { findJournal, latestJournal } from "../../journal/find.ts";
import { buildReport } from "../../report/audit.ts";
import { renderHtml } from "../../report/render/html.ts";
import { renderMarkdown } from "../../report/render/markdown.ts";
import { renderText } from "../../report/render/text.ts";
import type { SettingValues } from "../../settings/table.ts";
import { UserError } from "../../text/phrase.ts";
import { styleFor } from "../../text/style.ts";
import type { Invocation } from "../command.ts";
import { printJson } from "../output.ts";
import { reportPhrases } from "../phrases.ts";
import { addSettingOptions } from "../setting-options.ts";
import { settingsFor } from "../setup.ts";

const RENDERERS = { text: renderText, markdown: renderMarkdown, html: renderHtml };
const FORMATS = ["text", "markdown", "json", "html"] as const;
type Format = (typeof FORMATS)[number];

interface ReportFlags extends SettingValues {
  format?: Format;
  json?: boolean;
  exitCode?: boolean;
}

function readFormat(given: string): Format {
  const format = FORMATS.find((each) => each === given.toLowerCase());
  if (!format) throw new UserError(reportPhrases.badFormat(given));
  return format;
}

export function define(command: Command, invocation: Invocation): void {
  const { language } = invocation;
  command
    .description(reportPhrases.report[language])
    .argument("[id]", reportPhrases.id[language])
    .option("--format <format>", reportPhrases.format[language], readFormat)
    .addOption(new Option("--json", reportPhrases.asJson[language]).conflicts("format"))
    .option("--exit-code", reportPhrases.exitCode[language]);
  addSettingOptions(command, language, ["lang"]);
  command.action((id: string | undefined, { lang, json, format = json ? "json" : "text", exitCode }: ReportFlags) => {
    const settings = settingsFor({ lang }, invocation);
    const { home, workspace } = settings;
    const { path } = id === undefined ? latestJournal(home, workspace, { hosts: true }) : findJournal(home, id);
    const report = buildReport(readConversation(path));
    if (format === "json") printJson(report);
    else process.stdout.write(RENDERERS[format](report, settings.language, styleFor(process.stdout, process.env)));
    if (exitCode) invocation.exitCode = report.exitCode;
  });
}
