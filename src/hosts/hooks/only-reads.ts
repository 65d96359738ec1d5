/** A word that the shell takes literally, globs aside: no expansion, no escape, no redirection. */
const WORD = /(?:[^\s'"\\$`<>&|;(){}#]|'[^']*'|"(?:[^"\\$`]|\\[^"\\$`\n])*")+/;
const DISCARD = /2>(?:&1|\/dev\/null)(?=[ \t;|&]|$)/;
const TOKEN = new RegExp(`[ \\t]*(?:${DISCARD.source}|(&&|\\|\\|?|;)|(${WORD.source}))`, "gy");

/** No command that reads is longer, and one that is would only cost time. */
const MAX_LENGTH = 10_000;

const HARMLESS = ["cat", "cd", "echo", "grep", "head", "ls", "nl", "pwd", "stat", "tail", "wc", "which"];
const GIT_READERS = ["status", "diff", "log", "show", "blame", "ls-files"];

/** The words of each simple command, without their quotes. Undefined for any syntax beyond pipes and lists. */
function partsOf(command: string): string[][] | undefined {
  const parts: string[][] = [[]];
  let length = 0;
  for (const [token, operator, word] of command.matchAll(TOKEN)) {
    length += token.length;
    if (operator) parts.push([]);
    if (word) parts.at(-1)?.push(word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2"));
  }
  return length === command.length ? parts : undefined;
}

function reads([program = "", ...words]: readonly string[]): boolean {
  const [first = "", second = "", ...rest] = words;
  const lacks = (option: RegExp): boolean => !words.some((word) => option.test(word));
  switch (program) {
    case "rg":
      return lacks(/^--(pre|hostname-bin)(=|$)/);
    case "find":
      return lacks(/^-(exec|ok|delete|fprint|fls)/);
    case "git":
      return GIT_READERS.includes(first) && lacks(/^--(ou|ext|textc)/);
    case "sed":
      return first === "-n" && /^[\d,$]+p$/.test(second) && rest.every((word) => !word.startsWith("-"));
    default:
      return HARMLESS.includes(program);
  }
}

/**
 * Codex reads files through its shell, and a question about the code must not count as work on it. No one looks at
 * the files after a command that passes here, so in doubt this says no. A shell parser would cost a hook too much.
 */
export const onlyReads = (command: string): boolean =>
  command.length <= MAX_LENGTH && (partsOf(command)?.every(reads) ?? false);
