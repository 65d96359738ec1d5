import type { AndOr, Command, If, Pipeline, Statement, SyntaxNode } from "unbash";
import { fixedValue, loadShellParser, type ShellParser } from "../system/shell-syntax.ts";
import { oneLine } from "../text/clip.ts";
import type { Phrase } from "../text/phrase.ts";
import { type ConstantResult, callResult, expressionResult } from "./constant-result.ts";
import { fatalStatements } from "./fatal-statements.ts";
import { cannotFail, notBash } from "./phrases.ts";
import { callOf, innerScript, isFilter, isNegated, isSearch, programOf } from "./syntax.ts";
import { CANNOT_FAIL, invalidBash } from "./wording.ts";

/** One way in which a piece of a script can end. */
interface Ending {
  ok: boolean;
  flow: "next" | "loop" | "return" | "exit";
}

const ending = (result: ConstantResult, flow: Ending["flow"] = "next"): Ending[] =>
  (result === undefined ? [true, false] : [result]).map((ok) => ({ ok, flow }));

const distinct = (endings: Ending[]): Ending[] => [...new Map(endings.map((e) => [`${e.ok}${e.flow}`, e])).values()];

/** The endings as seen from outside a construct that absorbs these jumps. */
const absorbing = (endings: Ending[], ...flows: Ending["flow"][]): Ending[] =>
  endings.map((each) => (flows.includes(each.flow) ? { ok: each.ok, flow: "next" } : each));

const inSubshell = (endings: Ending[]): Ending[] => absorbing(endings, "loop", "return", "exit");

/** Goes on with `next` from the endings that reach it. */
function onward(
  endings: Ending[],
  reaches: (ok: boolean) => boolean,
  next: (ok: ConstantResult) => Ending[],
): Ending[] {
  const going = endings.filter(({ ok, flow }) => flow === "next" && reaches(ok));
  const [first] = going;
  if (!first) return endings;
  const status = going.every(({ ok }) => ok === first.ok) ? first.ok : undefined;
  return distinct([...endings.filter((each) => !going.includes(each)), ...next(status)]);
}

/** Follows every path through a script, as `strictScript` would run it. A program that is not known may do either. */
function endingsOf(parser: ShellParser, source: string): Ending[] {
  const functions = new Map<string, Ending[]>();
  let trapped: Ending[] = [];

  function ofList(list: readonly Statement[], before: ConstantResult, isLoop = false): Ending[] {
    const fatal = fatalStatements(parser, list, isLoop);
    const step = (statement: Statement, status: ConstantResult): Ending[] => {
      if (statement.background) return ending(true);
      const stops = (each: Ending): boolean => fatal.has(statement) && each.flow === "next" && !each.ok;
      return of(statement.command, status).map((each) => (stops(each) ? { ok: false, flow: "return" } : each));
    };
    const start = ending(list.length === 0 ? true : before);
    return list.reduce(
      (endings, statement) =>
        onward(
          endings,
          () => true,
          (status) => step(statement, status),
        ),
      start,
    );
  }

  function ofCommand(command: Command, before: ConstantResult): Ending[] {
    if (!command.name) {
      const scripts = parser.nodesOf(command).filter((node) => node.type === "Script");
      return scripts.length === 0
        ? ending(true)
        : scripts.flatMap((script) => inSubshell(ofList(script.commands, true)));
    }
    const call = callOf(command);
    const [first, second] = call.args;
    if (call.program === "exit" || call.program === "return") {
      const code = fixedValue(first);
      const result = !first || first.text === "$?" ? before : code === undefined ? undefined : Number(code) % 256 === 0;
      return ending(result, call.program);
    }
    if (call.program === "break" || call.program === "continue") return ending(true, "loop");
    if (call.program === "trap" && /^(EXIT|0)$/.test(second?.text ?? "") && /\bexit 0\b/.test(first?.text ?? ""))
      trapped = endingsOf(parser, fixedValue(first) ?? "false");
    const inner = innerScript(call);
    if (inner) return inSubshell(endingsOf(parser, inner.source));
    const readsFile = command.redirects.some(({ operator }) => operator === "<");
    return functions.get(call.program) ?? ending(readsFile ? undefined : callResult(call));
  }

  function ofPipeline(pipeline: Pipeline, before: ConstantResult): Ending[] {
    const { commands } = pipeline;
    const [first, ...readers] = commands;
    if (!first) return ending(true);
    const stages = [first, ...readers.filter((stage) => !isFilter(stage))].map((stage) => of(stage, before));
    const all = readers.length === 0 ? stages.flat() : inSubshell(stages.flat());
    const canPass = stages.every((stage) => stage.some(({ ok }) => ok));
    const endings = searchesItsOwnText(commands) ? ending(true) : all.filter(({ ok }) => canPass || !ok);
    const negates = isNegated(pipeline);
    return endings.map((each) => (negates && each.flow === "next" ? { ...each, ok: !each.ok } : each));
  }

  function ofAndOr({ commands, operators }: AndOr, before: ConstantResult): Ending[] {
    return commands.reduce((endings, command, at) => {
      const reaches = (ok: boolean): boolean => at === 0 || ok === (operators[at - 1] === "&&");
      return onward(endings, reaches, (status) => of(command, status));
    }, ending(before));
  }

  function ofIf(node: If, before: ConstantResult): Ending[] {
    const otherwise = node.else ? of(node.else, false) : ending(true);
    return [node, ...node.elif].reduceRight((rest, branch) => {
      const taken = of(branch.then, true);
      return distinct(of(branch.clause, before).flatMap((e) => (e.flow !== "next" ? [e] : e.ok ? taken : rest)));
    }, otherwise);
  }

  function of(node: SyntaxNode, before: ConstantResult): Ending[] {
    switch (node.type) {
      case "Command":
        return ofCommand(node, before);
      case "Pipeline":
        return ofPipeline(node, before);
      case "AndOr":
        return ofAndOr(node, before);
      case "If":
        return ofIf(node, before);
      case "CompoundList":
        return ofList(node.commands, before);
      case "Redirected":
        return of(node.command, before);
      case "BraceGroup":
        return of(node.body, before);
      case "Subshell":
        return inSubshell(of(node.body, before));
      case "Function":
        functions.set(node.name.value, absorbing(of(node.body, undefined), "return"));
        return ending(true);
      case "Case":
        return distinct([...ending(true), ...node.items.flatMap((item) => of(item.body, before))]);
      case "While":
      case "For":
      case "ArithmeticFor": {
        // `until x; do sleep 1; done` fails by timing out.
        const waits = node.type === "While" && node.kind === "until" && of(node.clause, before).some(({ ok }) => !ok);
        const body = absorbing(ofList(node.body.commands, undefined, true), "loop");
        return [...ending(waits ? undefined : true), ...body];
      }
      case "TestCommand":
        return ending(expressionResult(node.expression));
      case "ArithmeticCommand":
        return ending(/^\s*([1-9]\d*|(\d+)\s*==\s*\2)\s*$/.test(node.body) ? true : undefined);
      default:
        return ending(undefined);
    }
  }

  const endings = ofList(parser.parse(source).commands, true);
  return trapped.length > 0 && trapped.every(({ ok, flow }) => ok && flow === "exit") ? trapped : endings;
}

/** `echo ok | grep -q ok` */
function searchesItsOwnText([writer, reader, ...more]: Pipeline["commands"]): boolean {
  if (writer?.type !== "Command" || reader?.type !== "Command" || more.length > 0) return false;
  if (programOf(writer) !== "echo" || !isSearch(reader)) return false;
  const [pattern, ...files] = reader.args.filter(({ text }) => text !== "-q").map(fixedValue);
  return files.length === 0 && pattern !== undefined && writer.args.some((word) => fixedValue(word)?.includes(pattern));
}

/** Why `command` is useless as a check, in words for the model. Undefined for a check that can fail. */
function flawOfCheck(parser: ShellParser, command: string): string | undefined {
  const fault = parser.errorIn(parser.parse(command));
  if (fault) return invalidBash(fault);
  return endingsOf(parser, command).every(({ ok }) => ok) ? CANNOT_FAIL : undefined;
}

export async function whyCheckIsNoProof(command: string): Promise<string | undefined> {
  return flawOfCheck(await loadShellParser(), command);
}

/** False where no files could make the command succeed. */
export async function canPass(command: string): Promise<boolean> {
  const parser = await loadShellParser();
  return !parser.errorIn(parser.parse(command)) && endingsOf(parser, command).some(({ ok }) => ok);
}

/** Why a check is no proof, in words for the person who wrote it. */
export interface Flaw {
  kind: "cannot_fail" | "not_bash";
  why: Phrase;
}

/** For the checks of plan files, workflows and the board. */
export async function loadFlawFinder(): Promise<(check: string) => Flaw | undefined> {
  const parser = await loadShellParser();
  return (check) => {
    const flaw = flawOfCheck(parser, check);
    if (flaw === undefined) return undefined;
    const shown = oneLine(check, 120);
    return flaw === CANNOT_FAIL
      ? { kind: "cannot_fail", why: cannotFail(shown) }
      : { kind: "not_bash", why: notBash(shown) };
  };
}
