import type { Command } from "commander";
import type { SettingKey, SettingValues } from "../../settings/table.ts";
import type { Invocation } from "../command.ts";
import { phrases as common } from "../phrases.ts";
import { phrases } from "../plan-file-phrases.ts";
import { addSettingOptions } from "../setting-options.ts";
import { settingsFor } from "../setup.ts";

const KEYS: SettingKey[] = ["until", "requireProof", "checkTimeout", "sandbox", "sandboxNetwork", "lang", "trust"];

export function define(command: Command, invocation: Invocation): void {
  const { language } = invocation;
  command.description(phrases.verify[language]).argument("<file>", phrases.verifyFile[language]);
  addSettingOptions(command, language, KEYS).option("--json", common.json[language]);
  command.action(async (path: string, flags: SettingValues & { json?: boolean }) => {
    const { verifyFile } = await import("../verify.ts");
    invocation.exitCode = await verifyFile(path, settingsFor(flags, invocation), flags.json ?? false);
  });
}
