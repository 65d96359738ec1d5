import type { Command } from "commander";
import { TERM_KEYS } from "../../hosts/hooks/terms.ts";
import type { InstallFlags } from "../../hosts/install/install.ts";
import type { Invocation } from "../command.ts";
import { phrases } from "../hosts/phrases.ts";
import { addSettingOptions } from "../setting-options.ts";

export function define(command: Command, { language }: Invocation): void {
  command.description(phrases.install[language]).argument("<host>", phrases.host[language]);
  addSettingOptions(command, language, TERM_KEYS)
    .option("-y, --yes", phrases.yes[language])
    .option("--user", phrases.user[language])
    .option("--dry-run", phrases.dryRun[language])
    .action(async (host: string, flags: InstallFlags) =>
      (await import("../../hosts/install/install.ts")).install(host, flags, language),
    );
}
