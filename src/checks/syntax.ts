import { basename } from "node:path";
import type { Command, CommandArgument, Pipeline, SyntaxNode } from "unbash";
import { fixedValue } from "../system/shell-syntax.ts";

/** The program that a command really runs, seen through `env`, `timeout` and the like. */
export interface Call {
  /** Without its folder. Empty where it is only known when the command runs. */
  program: string;
  name: CommandArgument | undefined;
  args: CommandArgument[];
}

const WRAPPERS = ["env", "command", "builtin", "exec", "nice", "nohup", "timeout"];
const WRAPPER_ARGUMENT = /^(\w+=|([\d.]+[smhd]?|-[kn]|--foreground|--kill-after=.*|--signal=.*)$)/;
const SYSTEM_FOLDER = /^(\/usr(\/local)?)?\/bin\/[^/]+$/;

export function callOf(command: Command): Call {
  let [name, ...args]: (CommandArgument | undefined)[] = [command.name, ...command.args];
  const programOf = (): string => {
    const path = fixedValue(name) ?? "";
    return SYSTEM_FOLDER.test(path) ? basename(path) : path;
  };
  while (WRAPPERS.includes(programOf())) {
    const at = args.findIndex((word) => !WRAPPER_ARGUMENT.test(word?.text ?? ""));
    if (at < 0 || args[at]?.text.startsWith("-")) break;
    [name, ...args] = args.slice(at);
  }
  return { program: programOf(), name, args: args.filter((word) => word !== undefined) };
}

export const programOf = (node: SyntaxNode | undefined): string =>
  node?.type === "Command" ? callOf(node).program : "";

/** The script in `bash -c SCRIPT` or `eval SCRIPT`, where it is spelled out. */
export function innerScript({ program, args }: Call): { word: CommandArgument; source: string } | undefined {
  const isShell = ["bash", "sh", "dash", "zsh"].includes(program);
  const flag = args.findIndex(({ text }) => /^-[a-z]*c[a-z]*$/.test(text));
  const word = program === "eval" && args.length === 1 ? args[0] : isShell && flag >= 0 ? args[flag + 1] : undefined;
  const source = fixedValue(word);
  return word && source !== undefined ? { word, source } : undefined;
}

/** Programs that pass on or reshape their input, and succeed whatever it says. */
export const isFilter = (node: SyntaxNode | undefined): boolean =>
  ["cat", "tee", "head", "tail", "sort", "uniq", "wc", "tr", "cut", "sed", "nl", "less"].includes(programOf(node));

export const isSearch = (node: SyntaxNode | undefined): boolean => /^([ef]?grep|rg)$/.test(programOf(node));

/** The `exit`, `return`, `break` or `continue` with which a command ends. */
export function finalJump(node: SyntaxNode | undefined): Call | undefined {
  if (node?.type === "BraceGroup") return finalJump(node.body.commands.at(-1)?.command);
  const call = node?.type === "Command" ? callOf(node) : undefined;
  return call && ["exit", "return", "break", "continue"].includes(call.program) ? call : undefined;
}

export const isNegated = ({ prefixes }: Pipeline): boolean =>
  prefixes.filter(({ type }) => type === "Negation").length % 2 === 1;
