import type { CommandPart } from "./command-parts.ts";

/** The plan and the project's test command that a check comes with, so that a person can be asked about all at once. */
export interface CheckedJob {
  tasks: readonly { text: string; check?: string }[];
  suite?: string;
}

/** Something that the model wants to do and that may need permission. Paths are relative to the workspace. */
export type Action =
  | { kind: "read"; path: string }
  /** `diff` is the change in unified form. */
  | { kind: "edit"; path: string; diff: string }
  | { kind: "command"; command: string }
  | { kind: "check"; command: string; job?: CheckedJob }
  /** A tool from elsewhere, such as an MCP server, whose effects cannot be inspected, or a fetch from `host`. */
  | { kind: "tool"; name: string; input: unknown; host?: string };

/** `read:GLOB`, `edit:GLOB`, `tool:NAME` and `fetch:HOST`. Any other rule is about commands. */
export type RuleKind = "read" | "edit" | "tool" | "fetch" | "command";

export function parseRule(rule: string): { kind: RuleKind; pattern: string } {
  const kind = (["read", "edit", "tool", "fetch"] as const).find((each) => rule.startsWith(`${each}:`));
  return kind ? { kind, pattern: rule.slice(kind.length + 1).trim() } : { kind: "command", pattern: rule };
}

/** A pattern that matches `text` and nothing else. */
export const literally = (text: string): string => text.replaceAll("*", "\\*");

/** `*` stands for any text, and `\*` for a star. */
export function matchesWildcard(pattern: string, text: string): boolean {
  const [first = "", ...rest] = pattern.split(/(?<!\\)\*/).map((piece) => piece.replaceAll("\\*", "*"));
  const last = rest.pop();
  if (last === undefined) return text === first;
  let at = first.length;
  for (const piece of rest) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return text.startsWith(first) && text.endsWith(last) && at <= text.length - last.length;
}

const textOf = (part: CommandPart): string => [...part.assignments, ...part.words].join(" ");

/** A star never reaches from a variable to the program, nor from the program's name into another folder. */
export function matchesPart(pattern: string, part: CommandPart): boolean {
  if (pattern === "*" || pattern === literally(textOf(part))) return true;
  const pieces = pattern.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  const count = part.assignments.length;
  const setsTheSame = part.assignments.every((assignment, at) => {
    const piece = pieces[at] ?? "";
    return /^\w+\+?=/.test(piece) && matchesWildcard(piece, assignment);
  });
  const [named = "", program = ""] = [pieces[count], part.words[0]];
  const staysInFolder = program.split("/").length === named.split("/").length;
  const rest = pieces.slice(count).join(" ");
  const text = part.words.join(" ");
  return setsTheSame && staysInFolder && (matchesWildcard(rest, text) || matchesWildcard(rest, `${text} `));
}

/** Commands whose further arguments only choose what to test or show. */
const OPEN_ENDED =
  /^((npm|pnpm|yarn|bun|cargo|go|dotnet) test|(npm|pnpm|yarn) run \w[\w:-]*|(python3? -m )?pytest|python3? -m unittest|git status|ls|echo|test|\[|grep)(?= |$)/;

/** The narrowest useful rule that matches the part. */
export function ruleFor(part: CommandPart): string {
  const start = OPEN_ENDED.exec(textOf(part))?.[0];
  return start ? `${start} *` : literally(textOf(part));
}

/** In a path, `*` stays within one folder and `**` crosses any number. */
export async function matchesPath(pattern: string, path: string): Promise<boolean> {
  const glob = pattern.replace(/^\.\//, "").replace(/\/$/, "/**");
  if (glob === "") return false;
  const { default: picomatch } = await import("picomatch");
  return glob === path || picomatch(glob, { dot: true, nonegate: true })(path);
}

export const globFor = (path: string): string => path.replace(/[\\*?[\]{}()!+@|]/g, "\\$&");

export const isHidden = (path: string): boolean =>
  path
    .replace(/(^|\/)\.env\.example$/, "")
    .split("/")
    .some((segment) => segment.startsWith(".") && segment !== ".");
