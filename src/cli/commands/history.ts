import type { Command } from "commander";
import { listHistory } from "../../report/history.ts";
import { renderHistory } from "../../report/render/history.ts";
import type { SettingValues } from "../../settings/table.ts";
import { styleFor } from "../../text/style.ts";
import type { Invocation } from "../command.ts";
import { addSettingOptions } from "../options.ts";
import { printJson } from "../output.ts";
import { phrases, reportPhrases } from "../phrases.ts";
import { settingsFor } from "../setup.ts";

const COLUMNS_OF_A_PIPE = 160;

export function define(command: Command, invocation: Invocation): void {
  command
    .description(reportPhrases.history[invocation.language])
    .option("--all", reportPhrases.all[invocation.language])
    .option("--json", phrases.json[invocation.language]);
  addSettingOptions(command, invocation.language, ["lang"]);
  command.action(({ lang, all = false, json }: SettingValues & { all?: boolean; json?: boolean }) => {
    const { home, workspace, language } = settingsFor({ lang }, invocation);
    const conversations = listHistory(home, all ? undefined : workspace);
    const { stdout, stderr, env } = process;
    const layout = {
      language,
      style: styleFor(stdout, env),
      columns: stdout.columns || COLUMNS_OF_A_PIPE,
      withFolders: all,
    };
    if (json) printJson({ format: "planproof-history", version: 1, conversations });
    else if (conversations.length > 0) stdout.write(renderHistory(conversations, layout));
    else stderr.write(`${(all ? reportPhrases.none : reportPhrases.noneHere)[language]}\n`);
  });
}
