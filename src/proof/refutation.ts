// The harness's side of refuting: a scratch copy, and the rules by which a counter-example is kept.
import { parse } from "node:path";
import { canPass } from "../checks/can-fail.ts";
import { type CheckRun, runCheck } from "../checks/run.ts";
import type { Found, Refutation, RequestPart, Witness } from "../plan/findings.ts";
import { patchOf } from "../snapshot/patch.ts";
import { statsOf } from "../system/file-state.ts";
import type { Shell } from "../system/shell.ts";
import type { JobFiles } from "./job-files.ts";
import type { LaidOut, OtherTree } from "./other-tree.ts";
import { refuted, refuterStopped } from "./refutation/phrases.ts";
import { NotCompared, type RunMeans } from "./runs.ts";

/** Only one that `fails` is kept. */
export interface Attempt {
  is: "fails" | "passes" | "not_quoted" | "cannot_pass" | "did_not_run" | "alters_code";
  output: string;
}

/** All that a refuter gets. Nothing that the builder said is among it. */
export interface Brief {
  request: string;
  diff: string;
  witnesses: readonly Witness[];
  /** The scratch copy, which each attempt resets. */
  cwd: string;
  shell: Shell;
  /** Tries a counter-example, in place of any earlier one for the same words. */
  attempt(quote: string, command: string): Promise<Attempt>;
}

export interface Refuter {
  request: string;
  /** Gives the parts of the request as the agent sees them. A failure of its model is `cutShort`. */
  play(brief: Brief, signal: AbortSignal): Promise<Refutation>;
  /** What it found earlier in this turn. Those counter-examples are then run again, and no model is asked. */
  earlier?: Refutation;
}

/** A model that quotes may join lines, drop Markdown's marks or change the first letter's case. */
const plain = (text: string): string =>
  text
    .replace(/[`*"'“”‘’]/g, "")
    .replace(/\s+/g, " ")
    .trim()
    .toLowerCase();

const isQuoted = (quote: string, request: string): boolean =>
  /[\p{L}\p{N}]{2}/u.test(quote) && plain(request).includes(plain(quote));

const OWN_SYNTAX = /^(?:SyntaxError|IndentationError): (?!.*export named|Named export)|: syntax error\b/m;
const LACKING = [
  /(?:Cannot find (?:module|package)|No module named|can't open file|Could not find|No such file or directory:) '([^'\n]+)'/g,
  /(\S+): No such file or directory/g,
  /file or directory not found: (\S+)/g,
];

/** A command has not run where it lacks a program or a file. A file that the request asks for is another matter. */
function hasRun({ verdict, exitCode, output }: CheckRun, request: string): boolean {
  const lacking = LACKING.flatMap((pattern) => [...output.matchAll(pattern)].map(([, path = ""]) => parse(path).base));
  const isOwnFault = OWN_SYNTAX.test(output) || lacking.some((name) => !isQuoted(name, request));
  return verdict === "failed" && exitCode !== null && exitCode !== 126 && exitCode !== 127 && !isOwnFault;
}

function openScratch(tree: OtherTree, files: JobFiles, means: RunMeans, request: string): Scratch {
  const { signal, timeoutMs } = means;
  const sources = files.changes().map(({ path }) => path);
  let laid: LaidOut | undefined;

  async function reset(): Promise<LaidOut> {
    const result = await tree.use(files.state.now, signal);
    if ("fault" in result) throw new NotCompared(result.fault);
    laid = result;
    return result;
  }

  async function once(command: string): Promise<Attempt> {
    const { shell, cwd } = await reset();
    const stamps = (): string => sources.map((path) => statsOf(`${cwd}/${path}`)?.mtimeMs).join();
    const before = stamps();
    means.onRun(command, "counter_example");
    const run = await runCheck(command, { shell, timeoutMs, signal });
    const failure = stamps() !== before ? "alters_code" : hasRun(run, request) ? "fails" : "did_not_run";
    return { is: run.verdict === "passed" ? "passes" : failure, output: run.output };
  }

  return {
    reset,
    run: async (command, options) => (laid ?? (await reset())).shell.run(command, options),
    async twice(command): Promise<Attempt> {
      const first = await once(command);
      return first.is === "fails" ? once(command) : first;
    },
  };
}

interface Scratch {
  reset(): Promise<LaidOut>;
  run: Shell["run"];
  /** Each time on the final files, with nothing that the refuter has done to them. */
  twice(command: string): Promise<Attempt>;
}

async function ask(
  refuter: Refuter,
  scratch: Scratch,
  given: Pick<Brief, "diff" | "witnesses">,
  signal: AbortSignal,
): Promise<Refutation> {
  const { request } = refuter;
  const kept = new Map<string, RequestPart>();
  async function attempt(quote: string, command: string): Promise<Attempt> {
    if (!isQuoted(quote, request)) return { is: "not_quoted", output: "" };
    if (!(await canPass(command))) return { is: "cannot_pass", output: "" };
    const result = await scratch.twice(command);
    if (result.is === "fails") kept.set(plain(quote), { quote, counterExample: { command, stillFails: true } });
    if (result.is === "passes") kept.delete(plain(quote));
    return result;
  }
  const { cwd, shell } = await scratch.reset();
  const said = await refuter.play({ ...given, request, cwd, shell: { ...shell, run: scratch.run }, attempt }, signal);
  const named = said.parts.filter(({ quote }) => isQuoted(quote, request));
  const parts = new Map(named.map((part) => [plain(part.quote), part]));
  for (const [key, part] of kept) parts.set(key, { ...parts.get(key), ...part });
  const placeOf = ({ quote }: RequestPart): number => plain(request).indexOf(plain(quote));
  return { ...said, parts: [...parts.values()].sort((a, b) => placeOf(a) - placeOf(b)) };
}

/** Only a pass clears a counter-example: to keep it from running is not to meet the request. */
async function tryAgain(earlier: Refutation, scratch: Scratch, witnesses: readonly Witness[]): Promise<Refutation> {
  const parts: RequestPart[] = [];
  for (const { quote, witness, counterExample } of earlier.parts) {
    const command = counterExample?.command;
    parts.push({
      quote,
      witness: witnesses.find(({ check, test }) => check === witness?.check && test === witness.test),
      counterExample: command ? { command, stillFails: (await scratch.twice(command)).is !== "passes" } : undefined,
    });
  }
  return { ...earlier, parts };
}

/** Has the refuter try the final files. What it finds can lower a status, and never raise one. */
export async function refute(
  refuter: Refuter,
  files: JobFiles,
  means: RunMeans,
  witnesses: readonly Witness[],
): Promise<{ refutation: Refutation; found: Found[] }> {
  const { store, root: workspace, state } = files;
  const { shellOptions, sandbox, signal } = means;
  const { openOtherTree } = await import("./other-tree.ts");
  const tree = await openOtherTree({ store, workspace, present: state.now, shellOptions, sandbox });
  const scratch = openScratch(tree, files, means, refuter.request);
  const found: Found[] = [];
  let refutation = refuter.earlier ?? { parts: [], tokens: 0 };
  try {
    refutation = refuter.earlier
      ? await tryAgain(refuter.earlier, scratch, witnesses)
      : await ask(refuter, scratch, { witnesses, diff: await patchOf(store, files.changes()) }, signal);
  } catch (error) {
    if (!(error instanceof NotCompared)) throw error;
    found.push(refuterStopped(error.phrase));
  } finally {
    await tree.close();
  }
  signal.throwIfAborted();
  const { parts, cutShort } = refutation;
  for (const { quote, counterExample } of parts)
    if (counterExample?.stillFails) found.push(refuted(quote, counterExample.command));
  if (cutShort) found.push(refuterStopped({ en: cutShort, zh: cutShort }));
  return { refutation, found };
}
