import type { Command } from "commander";
import { TERM_KEYS } from "../../hosts/hooks/terms.ts";
import type { InstallFlags } from "../../hosts/install/install.ts";
import type { Invocation } from "../command.ts";
import { addSettingOptions } from "../options.ts";
import { hostPhrases } from "../phrases.ts";

export function define(command: Command, { language }: Invocation): void {
  command.description(hostPhrases.install[language]).argument("<host>", hostPhrases.host[language]);
  addSettingOptions(command, language, TERM_KEYS)
    .option("-y, --yes", hostPhrases.yes[language])
    .option("--user", hostPhrases.user[language])
    .option("--dry-run", hostPhrases.dryRun[language])
    .action(async (host: string, flags: InstallFlags) =>
      (await import("../../hosts/install/install.ts")).install(host, flags, language),
    );
}
