import type { Pipeline, Statement, SyntaxNode } from "unbash";
import type { ShellParser } from "../system/shell-syntax.ts";
import { callOf, finalJump, isNegated, isSearch, programOf } from "./syntax.ts";

// `calc div 1 0 2>&1 | grep -q zero` hides no failure: it asks for one. Only the text that is sought tells it from
// `calc add 1 2 | grep -q 3`, so a check expects a failure when it looks for an error message outside a test run.

const COMPLAINT =
  /error|exception|panic|usage|invalid|unknown|unsupported|cannot|can.t|unable|denied|required|must|missing|zero|not (found|a |allowed|exist)|no such|错误|用法|无效|不能|无法|未知|不支持|不存在|必须|零/i;
const ALL_CLEAR = /\b(0|no|zero|without) +(error|exception|missing|fail)|errors?\W+0\b|[无零]错误|没有/i;
const TEST_RUN = /(?<![a-z])((py|vi|unit|doc|c)?tests?|r?specs?|jest|mocha|tox|phpunit)(?![a-z])/i;

/** From 126 up, a program was not found or was killed, which no check expects. */
export const LAST_EXPECTED_CODE = 125;
const TIMED_OUT = 124;

const isComplaint = (text: string): boolean => COMPLAINT.test(text) && !ALL_CLEAR.test(text);

const runsTests = (parser: ShellParser, root: SyntaxNode): boolean =>
  parser
    .nodesOf(root)
    .some(
      (node) => node.type === "Command" && [node.name, ...node.args].some((word) => TEST_RUN.test(word?.text ?? "")),
    );

/** The pattern of a search that succeeds only by finding it. */
function soughtBy(node: SyntaxNode | undefined): string | undefined {
  if (node?.type !== "Command" || !isSearch(node)) return undefined;
  const words = callOf(node).args.map(({ text }) => text);
  if (words.some((word) => /^-[a-zA-Z]*[vL]|^--(invert|files-without)/.test(word))) return undefined;
  return words.find((word) => !word.startsWith("-"));
}

function givesUp(node: SyntaxNode): boolean {
  const jump = finalJump(node);
  return jump ? jump.args[0]?.text !== "0" : programOf(node) === "false";
}

function demandsComplaint(node: SyntaxNode | undefined): boolean {
  switch (node?.type) {
    case "Pipeline":
      return !isNegated(node) && demandsComplaint(node.commands.at(-1));
    case "AndOr": {
      // A miss must end in failure and a match must not: `SEARCH && echo ok || exit 1`.
      const agrees = (command: SyntaxNode, at: number): boolean => givesUp(command) === (node.operators[at] === "||");
      return demandsComplaint(node.commands[0]) && node.commands.slice(1).every(agrees);
    }
    case "TestCommand": {
      const test = node.expression;
      return test.type === "TestBinary" && test.operator.startsWith("=") && isComplaint(test.right.text);
    }
    default:
      return isComplaint(soughtBy(node) ?? "");
  }
}

/** The lowest exit code that a writer may have, provided that the search at the end of its pipeline succeeds. */
export function firstExpectedCode(parser: ShellParser, { commands }: Pipeline): number | undefined {
  const writers = commands.slice(0, -1);
  const sought = soughtBy(commands.at(-1));
  if (sought === undefined || writers.some((writer) => runsTests(parser, writer))) return undefined;
  if (isComplaint(sought)) return 1;
  // `timeout 2 server | grep -q listening`
  return writers.some((writer) => writer.type === "Command" && writer.name?.text === "timeout") ? TIMED_OUT : undefined;
}

/** `out=$(x 2>&1); echo "$out" | grep -q zero`, or the same through a file. */
export function isJudgedByComplaint(parser: ShellParser, statement: Statement, next: Statement | undefined): boolean {
  if (statement.command.type !== "Command" || !demandsComplaint(next?.command)) return false;
  const keepsErrors = (node: SyntaxNode): boolean =>
    node.type === "Redirect" &&
    node.target?.text !== "/dev/null" &&
    (node.operator === "&>" || (node.descriptor?.type === "FileDescriptor" && node.descriptor.value === 2));
  return parser.nodesOf(statement).some(keepsErrors) && !runsTests(parser, statement);
}
