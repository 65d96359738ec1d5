import type { Command, CommandArgument, ParameterExpansionPart, Redirect, SyntaxNode } from "unbash";
import { fixedValue, loadShellParser } from "../system/shell-syntax.ts";

/** One simple command, in the form that rules are matched against. */
export interface CommandPart {
  /** Leading `NAME=value` words. */
  assignments: string[];
  /** The program and its arguments. */
  words: string[];
}

/** `obstacle` says why no rule can match, in words that follow "because". */
export type CommandReading = { parts: CommandPart[] } | { obstacle: string };

const WRITES = "it redirects output to a file";
const EVALUATES = "it has the shell evaluate text that is only known when it runs";
const UNCLEAR = "it holds a control character, or a line break inside a word";

/** Programs read upper-case variables, and lower-case ones such as `https_proxy`. Other names are the script's own. */
const isOwnVariable = (name: string): boolean => /^(?!npm_|.*_proxy$)[a-z][a-z0-9_]*$/.test(name);
const isNumber = (text: string): boolean => /^\s*(-?\d+|\$[?#])\s*$/.test(text);

function redirectObstacle({ operator, target, descriptor }: Redirect): string | undefined {
  const path = fixedValue(target);
  if (descriptor?.type === "FileDescriptorVariable") return EVALUATES;
  if (operator === "<") return path === undefined || /^\/dev\/(tcp|udp)\//.test(path) ? EVALUATES : undefined;
  const isDuplicate = (operator === ">&" || operator === "<&") && /^(\d+|-)$/.test(path ?? "");
  return isDuplicate || path === "/dev/null" ? undefined : WRITES;
}

/** Bash runs the substitutions that it finds in a subscript, an offset or an indirect name, even if they were quoted. */
function isPlainExpansion({ prefix, index, operation, text }: ParameterExpansionPart): boolean {
  if (prefix === "!" || (index && !/^(\d+|[@*])$/.test(index.text)) || /[(`]/.test(text)) return false;
  if (operation?.type === "Slice") return isNumber(operation.offset.text) && isNumber(operation.length?.text ?? "0");
  if (operation?.type === "Default") return !operation.operator.endsWith("=");
  return operation?.type !== "Transform" && operation?.type !== "Unknown";
}

const staysOneWord = (word: CommandArgument): boolean =>
  word.type === "Word" &&
  (isNumber(word.text) ||
    fixedValue(word) !== undefined ||
    (word.parts ?? []).every((part) => /Quoted|Literal/.test(part.type) && !/\$(@|\{[^}]*@)/.test(part.text)));

/** `printf -v` and `test -v` take a variable's name, and a subscript in that name can run a command. */
function commandObstacle({ name, args }: Command): string | undefined {
  const program = fixedValue(name);
  if (name && program === undefined) return "the name of its program is only known when it runs";
  const values = args.map(fixedValue);
  if (program === "printf" && args.length > 0 && (values[0] ?? "-v").startsWith("-v")) return EVALUATES;
  if (program !== "test" && program !== "[") return undefined;
  if (!args.every(staysOneWord)) return "an argument of test is expanded outside double quotes";
  const mayBeName = (value: string | undefined): boolean => value?.includes("[") ?? true;
  return values.slice(1).some((value, at) => (values[at] ?? "-v") === "-v" && mayBeName(value)) ? EVALUATES : undefined;
}

function obstacleIn(node: SyntaxNode): string | undefined {
  const unless = (isSafe: boolean): string | undefined => (isSafe ? undefined : EVALUATES);
  switch (node.type) {
    case "Script":
      return node.errors?.[0] && `it is not valid bash (${node.errors[0].message})`;
    case "Command":
      return commandObstacle(node);
    case "Redirect":
      return redirectObstacle(node);
    case "HereDoc":
    case "HereString":
      return unless(node.descriptor?.type !== "FileDescriptorVariable");
    case "Function":
    case "Coproc":
    case "Select":
      return "it defines a function, a coprocess or a menu";
    case "For":
      return isOwnVariable(node.name.text) ? undefined : "its loop variable is not in lower case";
    case "Assignment":
      return unless(node.index === undefined && node.value.type === "Word");
    case "ParameterExpansion":
      return unless(isPlainExpansion(node));
    case "CommandExpansion":
    case "ProcessSubstitution":
      return unless(node.script !== undefined);
    case "ArithmeticExpansion":
      return unless(/^\$\(\([\d\s()+*/%-]*\)\)$/.test(node.text));
    case "ArithmeticCommand":
    case "ArithmeticFor":
    case "ExtendedGlob":
      return EVALUATES;
    case "TestUnary":
      return unless(node.operator !== "-v" && node.operator !== "-R");
    case "TestBinary":
      return unless(
        !/^-(eq|ne|lt|le|gt|ge)$/.test(node.operator) || (isNumber(node.left.text) && isNumber(node.right.text)),
      );
    default:
      return undefined;
  }
}

/** Needless quotes do not count, so that `"npm" 'test'` is `npm test`. */
function spelling(word: CommandArgument): string {
  const value = fixedValue(word);
  return value !== undefined && /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(value) ? value : word.text;
}

function partsOf(node: SyntaxNode): CommandPart[] {
  if (node.type === "TestCommand") return [{ assignments: [], words: ["[["] }];
  if (node.type !== "Command") return [];
  const assignments = node.prefix.filter((item) => item.type === "Assignment");
  // `$(<file)` is bash's own way to write `$(cat file)`.
  const input = node.name ? undefined : node.redirects.find(({ operator }) => operator === "<");
  if (input?.type === "Redirect" && input.target)
    return [{ assignments: assignments.map(({ text }) => text), words: ["cat", spelling(input.target)] }];
  if (!node.name && assignments.every(({ name }) => isOwnVariable(name))) return [];
  const words = node.name ? [node.name, ...node.args].map(spelling) : [];
  return [{ assignments: assignments.map(({ text }) => text), words }];
}

/** Every simple command that `command` can run, wherever it stands. */
export async function readCommand(command: string): Promise<CommandReading> {
  if (/[^\P{Cc}\n\t]|\S\\\n/u.test(command)) return { obstacle: UNCLEAR };
  const { parse, nodesOf } = await loadShellParser();
  const nodes = nodesOf(parse(command));
  const obstacle = nodes.map(obstacleIn).find((found) => found !== undefined);
  return obstacle ? { obstacle } : { parts: nodes.flatMap(partsOf) };
}
