import type { Command } from "commander";
import type { SettingValues } from "../../settings/table.ts";
import type { Invocation } from "../command.ts";
import { phrases } from "../doctor/phrases.ts";
import { addSettingOptions } from "../setting-options.ts";
import { settingsFor } from "../setup.ts";

export function define(command: Command, invocation: Invocation): void {
  const { language } = invocation;
  addSettingOptions(command.description(phrases.doctor[language]), language).option("--json", phrases.json[language]);
  command.action(async (flags: SettingValues & { json?: boolean }) => {
    const { examine } = await import("../doctor/examine.ts");
    invocation.exitCode = await examine(settingsFor(flags, invocation), flags);
  });
}
