import type { Command } from "commander";
import { readConversation } from "../../agent/stored.ts";
import { findJournal, latestJournal } from "../../journal/find.ts";
import { listHistory } from "../../report/history.ts";
import { buildParallelReport, type ParallelReport } from "../../report/parallel.ts";
import { reportWithPatches } from "../../report/patches.ts";
import { describeParallel } from "../../report/render/describe-parallel.ts";
import { layOutHtml, renderHtml } from "../../report/render/html.ts";
import { layOutMarkdown, renderMarkdown } from "../../report/render/markdown.ts";
import { layOutText, renderText } from "../../report/render/text.ts";
import type { Describe } from "../../report/render/view.ts";
import type { Settings } from "../../settings/load.ts";
import type { SettingValues } from "../../settings/table.ts";
import { type Language, UserError } from "../../text/phrase.ts";
import { styleFor } from "../../text/style.ts";
import type { Invocation } from "../command.ts";
import { addFormatOptions, addSettingOptions, FORMATS } from "../options.ts";
import { printJson } from "../output.ts";
import { reportPhrases } from "../phrases.ts";
import { settingsFor } from "../setup.ts";

const RENDERERS = { text: renderText, markdown: renderMarkdown, html: renderHtml };
const LAYOUTS = {
  text: layOutText,
  markdown: layOutMarkdown,
  html: (describe: Describe, language: Language): string => layOutHtml(describe, language),
};

interface ReportFlags extends SettingValues {
  format?: (typeof FORMATS)[number];
  exitCode?: boolean;
  work?: boolean;
}

/** Parallel work, if it is asked for or is later than this folder's last conversation. */
async function runToReport({ home, workspace: cwd }: Settings, isAsked = false): Promise<ParallelReport | undefined> {
  const building = buildParallelReport({ home, cwd });
  // A board that cannot be read is no reason to withhold a conversation's report.
  const run = await (isAsked ? building : building.catch(() => undefined));
  if (isAsked && !run) throw new UserError(reportPhrases.noParallelWork);
  const [latest] = run && !isAsked ? listHistory(home, cwd) : [];
  return latest && latest.time > (run?.time ?? "") ? undefined : run;
}

export function define(command: Command, invocation: Invocation): void {
  const { language } = invocation;
  command.description(reportPhrases.report[language]).argument("[id]", reportPhrases.id[language]);
  addFormatOptions(command, FORMATS, language).option("--exit-code", reportPhrases.exitCode[language]);
  command.option("--work", reportPhrases.work[language]);
  addSettingOptions(command, language, ["lang"]);
  command.action(async (id: string | undefined, { lang, format = "text", exitCode, work }: ReportFlags) => {
    const settings = settingsFor({ lang }, invocation);
    const { home, workspace, language } = settings;
    const style = styleFor(process.stdout, process.env);
    const run = id === undefined ? await runToReport(settings, work) : undefined;
    const pathOf = (): string =>
      (id === undefined ? latestJournal(home, workspace, { hosts: true }) : findJournal(home, id)).path;
    const report = run ?? (await reportWithPatches(readConversation(pathOf()), home, settings.secrets));
    if (format === "json") printJson(report);
    else if (report.format === "planproof-work-report")
      process.stdout.write(LAYOUTS[format]((limits) => describeParallel(report, language, limits), language, style));
    else process.stdout.write(RENDERERS[format](report, language, style));
    if (exitCode) invocation.exitCode = report.exitCode;
  });
}
