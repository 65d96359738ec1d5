import { editDistance } from "../text/nearest.ts";
import { UserError } from "../text/phrase.ts";
import { mistyped } from "./phrases.ts";

export const DEFAULT_COMMAND = "chat";
const PROGRAM_FLAGS = ["--help", "-h", "--version", "-V"];
/** Requests begin with these words or with near ones, so they are commands only alone or with flags. */
export const ALSO_REQUESTS = ["diff", "undo", "worker", "acp"];
/** A longer run of words is a request, whatever its first word looks like. */
const MOST_WORDS_OF_A_SLIP = 3;

/** One wrong, missing, extra or swapped letter. A first letter that differs makes another word: "what", "fun". */
function isSlipFor(word: string, command: string): boolean {
  if (word[0] !== command[0] || word.length > command.length + 1) return false;
  const isSwap = [...word].sort().join() === [...command].sort().join();
  return editDistance(word, command) <= (isSwap ? 2 : 1);
}

/**
 * The arguments with a command's name first. Flags may come before that name; `takesValue` tells a flag's value from it.
 * Throws for what looks like a mistyped command, which would otherwise be sent to a model.
 */
export function route(
  argv: readonly string[],
  commands: readonly string[],
  takesValue: (flag: string) => boolean,
): string[] {
  const end = argv.includes("--") ? argv.indexOf("--") : argv.length;
  const places: number[] = [];
  for (let place = 0; place < end; place++) {
    const word = argv[place] ?? "";
    if (!word.startsWith("-")) places.push(place);
    else if (takesValue(word)) place++;
  }
  const [place = end] = places;
  const [word, next] = places.map((each) => argv[each]);
  if (word && next !== undefined && ALSO_REQUESTS.includes(word)) return [DEFAULT_COMMAND, ...argv];
  // The flags go last, where a command's own subcommands can see them too.
  if (word && commands.includes(word)) return [...argv.slice(place, end), ...argv.slice(0, place), ...argv.slice(end)];
  if (word === "help" && (next === undefined || commands.includes(next))) return next ? [word, next] : [word];
  const programFlag = argv.slice(0, place).find((flag) => PROGRAM_FLAGS.includes(flag));
  if (programFlag) return [programFlag];
  if (word && places.length <= MOST_WORDS_OF_A_SLIP && word !== "help") {
    const others = commands.filter((command) => next === undefined || !ALSO_REQUESTS.includes(command));
    const meant = [...others, "help"].find((command) => isSlipFor(word.toLowerCase(), command));
    if (meant) throw new UserError(mistyped(word, meant));
  }
  return [DEFAULT_COMMAND, ...argv];
}
