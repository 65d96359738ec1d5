import type { Command } from "commander";
import type { ScopeFlags } from "../../hosts/install/install.ts";
import type { Invocation } from "../command.ts";
import { phrases } from "../hosts/phrases.ts";
import { addSettingOptions } from "../setting-options.ts";

export function define(command: Command, { language }: Invocation): void {
  command.description(phrases.uninstall[language]).argument("<host>", phrases.host[language]);
  addSettingOptions(command, language, ["lang"])
    .option("--user", phrases.user[language])
    .option("--dry-run", phrases.dryRun[language])
    .action(async (host: string, flags: ScopeFlags) =>
      (await import("../../hosts/install/install.ts")).uninstall(host, flags, language),
    );
}
