import type { CommandArgument, TestExpression } from "unbash";
import { fixedValue } from "../system/shell-syntax.ts";
import type { Call } from "./syntax.ts";

/** True or false where a command succeeds or fails whatever the workspace holds, and undefined where it depends. */
export type ConstantResult = boolean | undefined;

const opposite = (result: ConstantResult): ConstantResult => (result === undefined ? undefined : !result);

const ALWAYS_SUCCEED = new Set(
  `true : echo printf pwd sleep date whoami id uname hostname yes seq env clear
   cd set shopt export unset local declare readonly trap umask alias`.split(/\s+/),
);
/** These observe nothing unless they are given a path. */
const NEED_A_PATH = new Set(["ls", "cat", "head", "tail", "wc", "sort", "wait"]);
const IDLE_PROGRAM =
  /^\s*((import sys|pass|(process\.|sys\.)?exit\(0?\)|(console\.log|print)\(('[^']*'|"[^"]*"|\d*)\)|assert True|true|\d+)\s*(;\s*|$))*$/;

function isNonEmpty(word: CommandArgument | undefined): ConstantResult {
  const value = fixedValue(word);
  if (value !== undefined) return value !== "";
  // `[ "$a"=1 ]` is one word, and so always true.
  return word?.type === "Word" && word.parts?.some(({ type }) => type === "Literal") ? true : undefined;
}

function compare(left: CommandArgument, operator: string, right: CommandArgument): ConstantResult {
  const [a, b] = left.text === right.text ? ["0", "0"] : [fixedValue(left), fixedValue(right)];
  if (a === undefined || b === undefined) return undefined;
  const gap = Number(a) - Number(b);
  const byText = new Map(Object.entries({ "=": a === b, "==": a === b, "!=": a !== b }));
  const byNumber = {
    "-eq": gap === 0,
    "-ne": gap !== 0,
    "-lt": gap < 0,
    "-le": gap <= 0,
    "-gt": gap > 0,
    "-ge": gap >= 0,
  };
  return byText.get(operator) ?? (Number.isNaN(gap) ? undefined : new Map(Object.entries(byNumber)).get(operator));
}

function unary(operator: string, operand: CommandArgument): ConstantResult {
  if (operator === "-n") return isNonEmpty(operand);
  if (operator === "-z") return opposite(isNonEmpty(operand));
  return /^-[de]$/.test(operator) && /^(\.\/?|\/)$/.test(operand.text) ? true : undefined;
}

function testResult(args: CommandArgument[]): ConstantResult {
  const [first, second, third] = args;
  if (!first) return false;
  if (!second) return isNonEmpty(first);
  if (first.text === "!") return opposite(testResult(args.slice(1)));
  if (!third) return unary(first.text, second);
  return args.length === 3 ? compare(first, second.text, third) : undefined;
}

/** The result of what stands between `[[` and `]]`. */
export function expressionResult(expression: TestExpression): ConstantResult {
  switch (expression.type) {
    case "TestUnary":
      return unary(expression.operator, expression.operand);
    case "TestBinary":
      return compare(expression.left, expression.operator, expression.right);
    case "TestGroup":
      return expressionResult(expression.expression);
    case "TestNot": {
      const result = expressionResult(expression.operand);
      return expression.negations.length % 2 === 1 ? opposite(result) : result;
    }
    case "TestLogical": {
      const results = expression.operands.map(expressionResult);
      const decides = expression.operator === "||";
      return results.includes(decides) ? decides : results.includes(undefined) ? undefined : !decides;
    }
  }
}

/** These succeed whether or not there was anything to do, or to find. */
function isIndifferent({ program, args }: Call): boolean {
  const has = (flag: RegExp): boolean => args.some(({ text }) => flag.test(text));
  if (program === "find") return args[0]?.text === "." && !has(/^-(exec|execdir|newer)$/);
  if (program === "rm") return has(/^-[a-zA-Z]*f/);
  return program === "touch" || (program === "mkdir" && has(/^-p$/));
}

export function callResult(call: Call): ConstantResult {
  const { program, args } = call;
  if (isIndifferent(call)) return true;
  if (ALWAYS_SUCCEED.has(program)) return args.some(({ text }) => /\$\{\w+:?\?/.test(text)) ? undefined : true;
  if (program === "false") return false;
  if (program === "test") return testResult(args);
  if (program === "[") return testResult(args.slice(0, -1));
  if (NEED_A_PATH.has(program) && args.every(({ text }) => /^(-.*|\.|\/dev\/null)$/.test(text))) return true;
  const isInline = /^(node|python3?)$/.test(program) && args.length === 2 && /^-[ce]$/.test(args[0]?.text ?? "");
  return isInline && IDLE_PROGRAM.test(fixedValue(args[1]) ?? "?") ? true : undefined;
}
