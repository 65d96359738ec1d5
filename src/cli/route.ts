import { type Phrase, UserError } from "../text/phrase.ts";
import { editDistance } from "./settings/nearest.ts";

export const DEFAULT_COMMAND = "chat";
const PROGRAM_FLAGS = ["--help", "-h", "--version", "-V"];
/** A longer run of words is a request, whatever its first word looks like. */
const MOST_WORDS_OF_A_SLIP = 3;

const mistyped = (word: string, command: string): Phrase => ({
  en: `There is no command "${word}". Did you mean \`planproof ${command}\`? To send it as a request, put \`chat\` before it.`,
  zh: `没有“${word}”这个命令。是想用 \`planproof ${command}\` 吗？如果要把它作为请求发送，请在前面加上 \`chat\`。`,
});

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
  // The flags go last, where a command's own subcommands can see them too.
  if (word && commands.includes(word)) return [...argv.slice(place, end), ...argv.slice(0, place), ...argv.slice(end)];
  if (word === "help" && (next === undefined || commands.includes(next))) return next ? [word, next] : [word];
  const programFlag = argv.slice(0, place).find((flag) => PROGRAM_FLAGS.includes(flag));
  if (programFlag) return [programFlag];
  if (word && places.length <= MOST_WORDS_OF_A_SLIP && word !== "help") {
    const meant = [...commands, "help"].find((command) => isSlipFor(word.toLowerCase(), command));
    if (meant) throw new UserError(mistyped(word, meant));
  }
  return [DEFAULT_COMMAND, ...argv];
}
