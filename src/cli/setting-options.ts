import { type Command, Option } from "commander";
import { NO_SUITE_HELP } from "../settings/phrases.ts";
import { flagOf, readValue, SETTING_KEYS, type SettingKey, settingOf } from "../settings/table.ts";
import type { Language } from "../text/phrase.ts";

/** Adds the settings' flags. One that is not given stays undefined, and a bad value makes parsing throw a `UserError`. */
export function addSettingOptions(
  command: Command,
  language: Language,
  keys: readonly SettingKey[] = SETTING_KEYS,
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
