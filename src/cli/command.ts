import type { Command } from "commander";
import type { Language } from "../text/phrase.ts";

/** One start of the program. */
export interface Invocation {
  /** From the flags and the locale at first. Loading the settings corrects it. */
  language: Language;
  exitCode: number;
}

/** Each file in `commands/` is the command of its name, and is loaded only when that is called. */
export interface CommandModule {
  /** An action reports bad input by throwing a `UserError`, and sets `invocation.exitCode` for anything but 0. */
  define(command: Command, invocation: Invocation): void;
}
