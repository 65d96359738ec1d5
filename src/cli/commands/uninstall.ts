import type { Command } from "commander";
import type { ScopeFlags } from "../../hosts/install/install.ts";
import type { Invocation } from "../command.ts";
import { addSettingOptions } from "../options.ts";
import { hostPhrases } from "../phrases.ts";

export function define(command: Command, { language }: Invocation): void {
  command.description(hostPhrases.uninstall[language]).argument("<host>", hostPhrases.host[language]);
  addSettingOptions(command, language, ["lang"])
    .option("--user", hostPhrases.user[language])
    .option("--dry-run", hostPhrases.dryRun[language])
    .action(async (host: string, flags: ScopeFlags) =>
      (await import("../../hosts/install/install.ts")).uninstall(host, flags, language),
    );
}
