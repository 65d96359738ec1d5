import type { Command, Pipeline, Statement, SyntaxNode } from "unbash";
import { quote, type ShellParser } from "../system/shell-syntax.ts";
import { firstExpectedCode, LAST_EXPECTED_CODE } from "./expected-failure.ts";
import { fatalStatements, judgesStatus } from "./fatal-statements.ts";
import { callOf, innerScript, isFilter, isNegated, isSearch, programOf } from "./syntax.ts";
import { stoppedAt, WRITER_FAILED } from "./wording.ts";

/** A writer that has more than this to say after its reader has left is taken to be endless, as `yes` is. */
const DRAINED_BYTES = 32 * 1024 * 1024;
/** These may write slowly for ever, so only a broken pipe ends them. */
const ENDLESS_WRITERS = ["tail", "ping", "journalctl"];

/**
 * `set -e` misses `x && y; z` and `! x; z`, and breaks `x; test $? = 2`. `pipefail` fails `seq 99999 | grep -q 1`, and
 * passes `! x | grep -q error` when x crashes. So each statement and pipeline gets its own guard from these functions.
 * - drain: reads what a reader left, so that the writer ends with its true exit code and not with a broken pipe.
 * - pipe: takes a mode, the stages that may find nothing, the first code that is expected of a writer, and the stages'
 *   codes (141 is SIGPIPE). A failed writer fails the pipeline, or in mode `exit` the whole check, and outside mode
 *   `filter` is pointed out.
 * - stop: ends the check early, and says where.
 * - ran: keeps `!` from turning a missing program into a pass.
 * They stand on one line, so that bash's messages give the check's own line numbers.
 */
const GUARDS = [
  `__check_drain() { local code=$?; PATH=/usr/bin:/bin:$PATH head -c ${DRAINED_BYTES} >/dev/null 2>&1; return $code; };`,
  '__check_pipe() { local mode=$1 searches=$2 expected=$3 stage=0 failed=0; shift 3; while [ $# -gt 1 ]; do case "$1 $searches" in',
  '0\\ *|141\\ *|1\\ *",$stage,"*) ;; *) [ $failed != 0 ] || failed=$1;; esac; stage=$((stage + 1)); shift; done;',
  `[ $1 != 0 ] || [ $failed -lt $expected ] || [ $failed -gt ${LAST_EXPECTED_CODE} ] || return 0;`,
  `[ $failed != 0 ] || return $1; [ $1 != 0 ] || [ $mode = filter ] || echo ${quote(WRITER_FAILED)} >&2;`,
  "[ $mode != exit ] || exit $failed; return $failed; };",
  '__check_stop() { local code=$?; printf "%s\\n" "$1" >&2; exit $code; };',
  "__check_ran() { local code=$?; case $code in 126|127) exit $code;; esac; return $code; };",
].join(" ");

interface Place {
  /** Under `!`, where one more way to fail would be one more way to pass. */
  negated: boolean;
  /** In a condition or before `||`, where a failure chooses a branch. */
  tested: boolean;
  /** In `name=$(…)`, where what is printed gets judged later. */
  captured: boolean;
  /** How a failed statement leaves. */
  leave: "exit" | "return";
}

/** `source` as a bash script that fails whenever a part of it fails unnoticed. */
export function strictScript(parser: ShellParser, source: string, isNested = false): string {
  const script = parser.parse(source);
  if (parser.errorIn(script)) return source;
  // Edits are recorded in the order of the source, and the sort at the end is stable.
  const edits: { pos: number; end: number; text: string }[] = [];
  const insert = (pos: number, text: string): void => void edits.push({ pos, end: pos, text });

  function visitList(list: readonly Statement[], place: Place, isLoop = false): void {
    const fatal = fatalStatements(parser, list, isLoop);
    for (const [at, statement] of list.entries()) {
      const { command } = statement;
      const readsStages = command.type === "Pipeline" && judgesStatus(parser, list.slice(at + 1), "PIPESTATUS");
      if (statement.background || readsStages) continue;
      visit(command, place);
      if (!fatal.has(statement) || place.negated) continue;
      // Further in, the note could end up in output that the check itself reads.
      const isOutermost = !isNested && list === script.commands;
      const note = quote(stoppedAt(source.slice(command.pos, command.end)));
      insert(command.end, isOutermost ? ` || __check_stop ${note}` : ` || ${place.leave} $?`);
    }
  }

  function visitPipeline(pipeline: Pipeline, outer: Place): void {
    const { commands, end } = pipeline;
    const [first, last] = [commands[0], commands.at(-1)];
    if (!first || !last) return;
    const negates = isNegated(pipeline);
    const place = { ...outer, negated: outer.negated !== negates, tested: outer.tested || negates };
    const isPiped = commands.length > 1;
    const isEndless = ENDLESS_WRITERS.includes(programOf(first));
    if (negates || isPiped) insert(first.pos, "{ ");
    for (const stage of commands) {
      const drains = stage !== first && !isEndless;
      if (drains) insert(stage.pos, "{ ");
      visit(stage, place);
      if (drains) insert(stage.end, "; __check_drain; }");
    }
    if (isPiped) {
      const isCounted = place.captured && commands.some((stage) => programOf(stage) === "wc");
      const isJudged = !isFilter(last) || isCounted;
      const searches = commands.flatMap((stage, at) => (isJudged && isSearch(stage) ? [at] : []));
      const mode = place.tested && isSearch(last) ? "exit" : isFilter(last) ? "filter" : "return";
      const expected = firstExpectedCode(parser, pipeline) ?? LAST_EXPECTED_CODE + 1;
      insert(end, `; __check_pipe ${mode} ,${searches.join(",")}, ${expected} "\${PIPESTATUS[@]}"`);
    }
    if (negates || isPiped) insert(end, negates ? " || __check_ran; }" : "; }");
  }

  function visitCommand(command: Command, place: Place): void {
    if (!command.name) {
      // The status of `out=$(x)` is that of x. Backticks with escapes have a source, and positions, of their own.
      for (const item of command.prefix) {
        const found = parser.nodesOf(item).find((node) => node.type === "CommandExpansion");
        if (found?.script && found.script.source === undefined)
          visitList(found.script.commands, { ...place, captured: true, leave: "exit" });
      }
      return;
    }
    const call = callOf(command);
    const inner = place.negated || call.program === "zsh" ? undefined : innerScript(call);
    const strict = inner && strictScript(parser, inner.source, true);
    if (!inner || !strict || !call.name || strict === inner.source) return;
    if (call.program.endsWith("sh")) edits.push({ pos: call.name.pos, end: call.name.end, text: '"$BASH"' });
    edits.push({ pos: inner.word.pos, end: inner.word.end, text: quote(strict) });
  }

  function visit(node: SyntaxNode, place: Place): void {
    switch (node.type) {
      case "Command":
        visitCommand(node, place);
        break;
      case "Pipeline":
        visitPipeline(node, place);
        break;
      case "AndOr":
        for (const [at, each] of node.commands.entries())
          visit(each, { ...place, tested: place.tested || at < node.operators.length });
        break;
      case "CompoundList":
        visitList(node.commands, place);
        break;
      case "Redirected":
        visit(node.command, place);
        break;
      case "Subshell":
        visit(node.body, { ...place, leave: "exit" });
        break;
      case "BraceGroup":
        visit(node.body, place);
        break;
      case "Function":
        visit(node.body, { ...place, leave: "return" });
        break;
      case "If":
        for (const branch of [node, ...node.elif]) {
          visit(branch.clause, { ...place, tested: true });
          visit(branch.then, place);
        }
        if (node.else) visit(node.else, place);
        break;
      case "Case":
        for (const item of node.items) visit(item.body, place);
        break;
      case "While":
      case "For":
      case "ArithmeticFor":
        visitList(node.body.commands, place, true);
        break;
    }
  }

  visitList(script.commands, { negated: false, tested: false, captured: false, leave: "exit" });
  let text = edits.some((edit) => edit.text.includes("__check_")) ? `${GUARDS} ` : "";
  let done = 0;
  for (const edit of edits.sort((a, b) => a.pos - b.pos)) {
    text += source.slice(done, edit.pos) + edit.text;
    done = edit.end;
  }
  return text + source.slice(done);
}
