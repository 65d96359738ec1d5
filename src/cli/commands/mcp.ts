import type { Command } from "commander";
import { hostName, TERM_KEYS } from "../../hosts/hooks/terms.ts";
import { readValue } from "../../settings/table.ts";
import type { Invocation } from "../command.ts";
import type { McpFlags } from "../hosts/mcp.ts";
import { phrases } from "../hosts/phrases.ts";
import { addSettingOptions } from "../setting-options.ts";

export function define(command: Command, invocation: Invocation): void {
  const { language } = invocation;
  command
    .description(phrases.mcp[language])
    .option("--host <name>", phrases.sharedWithHooks[language], (name) => readValue(hostName, name, "--host"));
  addSettingOptions(command, language, [...TERM_KEYS, "trust"]);
  command.action(async (flags: McpFlags) => (await import("../hosts/mcp.ts")).runMcp(flags, invocation));
}
