import { type Command, Option } from "commander";
import { type Language, UserError } from "../text/phrase.ts";
import { reportPhrases } from "./phrases.ts";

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
