// The flags that several commands share.
import { type Command, Option } from "commander";
import { NO_SUITE_HELP } from "../settings/phrases.ts";
import { flagOf, readValue, SETTING_KEYS, type SettingKey, settingOf } from "../settings/table.ts";
import { type Language, UserError } from "../text/phrase.ts";
import { reportPhrases } from "./phrases.ts";

/** Only in the chat is someone there to review a plan. */
const UNATTENDED_KEYS = SETTING_KEYS.filter((key) => key !== "reviewPlan");

/** Adds the settings' flags. One that is not given stays undefined, and a bad value makes parsing throw a `UserError`. */
export function addSettingOptions(
  command: Command,
  language: Language,
  keys: readonly SettingKey[] = UNATTENDED_KEYS,
): Command {
  for (const key of keys) {
    const { flag, kind, help } = settingOf(key);
    if (!flag) continue;
    const option = new Option(flag, help[language]);
    // A lone `--no-x` makes commander default x to true, which would outrank the files.
    if (option.negate) command.addOption(new Option(`--${key}`).hideHelp());
    if (option.required) {
      option.argParser((raw: string, earlier: unknown) =>
        readValue(kind, Array.isArray(earlier) ? [...earlier, raw] : raw, flagOf(key)),
      );
    }
    command.addOption(option);
    if (key === "suite") command.option("--no-suite", NO_SUITE_HELP[language]);
  }
  return command;
}

export const FORMATS = ["text", "markdown", "json", "html"] as const;

/** Adds `--format`, and `--json` as short for one of them. Either leaves its value in the flag `format`. */
export function addFormatOptions(command: Command, formats: readonly string[], language: Language): Command {
  function read(given: string): string {
    if (!formats.includes(given.toLowerCase())) throw new UserError(reportPhrases.badFormat(given, formats));
    return given.toLowerCase();
  }
  const json = new Option("--json", reportPhrases.asJson[language]).implies({ format: "json" });
  return command
    .option("--format <format>", reportPhrases.format(formats)[language], read)
    .addOption(json)
    .hook("preAction", () => {
      const { json, format } = command.opts();
      if (json && format !== "json") throw new UserError(reportPhrases.twoFormats);
    });
}
