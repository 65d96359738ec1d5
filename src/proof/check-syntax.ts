import { basename } from "node:path";
import type { Command, CommandArgument, PipelineNode, Statement, SyntaxNode } from "unbash";
import { fixedValue, type ShellParser } from "../workspace/shell-syntax.ts";

/** The program that a command really runs, seen through `env`, `timeout` and the like. */
export interface Call {
  /** Without its folder. Empty where it is only known when the command runs. */
  program: string;
  name: CommandArgument | undefined;
  args: CommandArgument[];
}

const WRAPPERS = ["env", "command", "builtin", "exec", "nice", "nohup", "timeout"];
const SYSTEM_FOLDER = /^(\/usr(\/local)?)?\/bin\/[^/]+$/;

export function callOf(command: Command): Call {
  let [name, ...args]: (CommandArgument | undefined)[] = [command.name, ...command.args];
  const programOf = (): string => {
    const path = fixedValue(name) ?? "";
    return SYSTEM_FOLDER.test(path) ? basename(path) : path;
  };
  while (WRAPPERS.includes(programOf())) {
    const at = args.findIndex((word) => !/^(\w+=|[\d.]+[smhd]?$)/.test(word?.text ?? ""));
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
function finalJump(node: PipelineNode | Statement["command"] | undefined): Call | undefined {
  if (node?.type === "BraceGroup") return finalJump(node.body.commands.at(-1)?.command);
  const call = node?.type === "Command" ? callOf(node) : undefined;
  return call && ["exit", "return", "break", "continue"].includes(call.program) ? call : undefined;
}

/** Whether a non-zero status of this command is part of a common idiom, and no sign that anything is wrong. */
function mayBeNonZero(node: Statement["command"], previous: SyntaxNode | undefined, endsLoop = false): boolean {
  switch (node.type) {
    case "AndOr": {
      // `x && exit 1` is an `if`. Only a retry loop that never reached its `break` has failed.
      const jump = node.operators.at(-1) === "&&" ? finalJump(node.commands.at(-1)) : undefined;
      return jump !== undefined && !(endsLoop && jump.program === "break");
    }
    case "For":
    case "ArithmeticFor":
    case "While": {
      const last = node.body.commands.at(-1);
      return last !== undefined && mayBeNonZero(last.command, undefined, true);
    }
    case "Redirected":
      return mayBeNonZero(node.command, previous);
    case "ArithmeticCommand":
      return /\+\+|--|[^=!<>]=(?!=)/.test(node.body);
    case "Command": {
      const { program, args } = callOf(node);
      if (!node.name)
        return node.prefix.some((item) => "text" in item && /^\w+="?\$\(grep -\w*c[^|;&]*$/.test(item.text));
      if (program === "wait") return programOf(previous) === "kill";
      return ["kill", "pkill"].includes(program) && args[0]?.text !== "-0";
    }
    default:
      return false;
  }
}

/** Whether the statement decides something by the variable, as opposed to just printing it. */
function actsOn(parser: ShellParser, statement: Statement, variable: string): boolean {
  if (["echo", "printf"].includes(programOf(statement.command))) return false;
  return parser.nodesOf(statement).some((node) => {
    if (node.type === "SimpleExpansion") return node.text === `$${variable}`;
    if (node.type === "ArithmeticWord") return node.value === variable || node.value === `$${variable}`;
    return node.type === "ParameterExpansion" && node.parameter === variable;
  });
}

/** Whether the statements that follow look at the exit status themselves, at once or through a variable. */
export function judgesStatus(parser: ShellParser, [next, ...later]: readonly Statement[], status: string): boolean {
  if (!next || !actsOn(parser, next, status)) return false;
  const { command } = next;
  if (command.type !== "Command" || command.name) return true;
  return command.prefix.some(
    (item) => item.type === "Assignment" && later.some((statement) => actsOn(parser, statement, item.name)),
  );
}

const turnsErrorsOff = ({ command }: Statement): boolean =>
  command.type === "Command" && programOf(command) === "set" && command.args.some(({ text }) => /^\+\w*e/.test(text));

const turnsErrorsOn = ({ command }: Statement): boolean =>
  command.type === "Command" && programOf(command) === "set" && command.args.some(({ text }) => /^-\w*e/.test(text));

/** The statements of a list whose failure fails the check there and then. */
export function decisiveStatements(parser: ShellParser, list: readonly Statement[], isLoop: boolean): Set<Statement> {
  const decisive = new Set<Statement>();
  let isStrict = true;
  for (const [at, statement] of list.entries()) {
    isStrict = turnsErrorsOn(statement) || (isStrict && !turnsErrorsOff(statement));
    const later = list.slice(at + 1);
    const isExcused =
      statement.background ||
      (later.length === 0 && !isLoop) ||
      mayBeNonZero(statement.command, list[at - 1]?.command) ||
      judgesStatus(parser, later, "?") ||
      judgesStatus(parser, later, "PIPESTATUS");
    if (isStrict && !isExcused) decisive.add(statement);
  }
  return decisive;
}
