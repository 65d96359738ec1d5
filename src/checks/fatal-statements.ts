import type { Command, Statement, SyntaxNode } from "unbash";
import type { ShellParser } from "../system/shell-syntax.ts";
import { isJudgedByComplaint } from "./expected-failure.ts";
import { callOf, finalJump, isFilter, isSearch, programOf } from "./syntax.ts";

/** These prepare for a check or tidy up after it. They judge nothing. */
const CHORES = ["rm", "rmdir", "mkdir", "source", ".", "export", "deactivate"];

const isSilenced = ({ redirects }: Command): boolean =>
  redirects.some((each) => each.type === "Redirect" && each.target?.text === "/dev/null");
const isTest = (node: SyntaxNode | undefined): boolean =>
  node?.type === "TestCommand" || ["test", "["].includes(programOf(node));

/** Whether a non-zero status of this command is part of a common idiom, and no sign that anything is wrong. */
function mayBeNonZero(node: Statement["command"], previous: SyntaxNode | undefined, endsLoop = false): boolean {
  switch (node.type) {
    case "AndOr": {
      if (node.commands.length === 2 && isTest(node.commands[0]) && CHORES.includes(programOf(node.commands[1])))
        return true;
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
      if (CHORES.includes(program)) return isSilenced(node);
      if (program === "wait")
        return programOf(previous?.type === "AndOr" ? previous.commands.at(-1) : previous) === "kill";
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

/** `found=$(grep x file); test -z "$found"`: finding nothing is an answer, which a later statement judges. */
function keepsFindings(parser: ShellParser, { command }: Statement, later: readonly Statement[]): boolean {
  const [item] = command.type === "Command" && !command.name ? command.prefix : [];
  if (item?.type !== "Assignment") return false;
  const calls = parser.nodesOf(item).filter((node) => node.type === "Command");
  const onlySearches = calls.some(isSearch) && calls.every((call) => isSearch(call) || isFilter(call));
  return onlySearches && later.some((statement) => actsOn(parser, statement, item.name));
}

const turnsErrorsOff = ({ command }: Statement): boolean =>
  command.type === "Command" && programOf(command) === "set" && command.args.some(({ text }) => /^\+\w*e/.test(text));

const turnsErrorsOn = ({ command }: Statement): boolean =>
  command.type === "Command" && programOf(command) === "set" && command.args.some(({ text }) => /^-\w*e/.test(text));

/** The statements of a list whose failure fails the check there and then. */
export function fatalStatements(parser: ShellParser, list: readonly Statement[], isLoop: boolean): Set<Statement> {
  const fatal = new Set<Statement>();
  let isStrict = true;
  for (const [at, statement] of list.entries()) {
    isStrict = turnsErrorsOn(statement) || (isStrict && !turnsErrorsOff(statement));
    const later = list.slice(at + 1);
    const isExcused =
      statement.background ||
      (later.length === 0 && !isLoop) ||
      mayBeNonZero(statement.command, list[at - 1]?.command) ||
      keepsFindings(parser, statement, later) ||
      isJudgedByComplaint(parser, statement, later[0]) ||
      judgesStatus(parser, later, "?") ||
      judgesStatus(parser, later, "PIPESTATUS");
    if (isStrict && !isExcused) fatal.add(statement);
  }
  return fatal;
}
