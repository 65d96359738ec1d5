import type { Language } from "../text/phrase.ts";
import { languageCode } from "./values.ts";

export type Environment = Record<string, string | undefined>;

/** The language as far as it can be known before arguments are parsed and files are read. */
export function languageOf(argv: readonly string[], env: Environment): Language {
  const options = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
  const flag = options
    .map((word, index) => (word === "--lang" ? options[index + 1] : /^--lang=(.*)/.exec(word)?.[1]))
    .findLast((value) => value !== undefined);
  const locale = env.LC_ALL || env.LC_MESSAGES || env.LANG;
  return languageCode.read(flag) ?? languageCode.read(env.PLANPROOF_LANG) ?? languageCode.read(locale) ?? "en";
}
