// What the evaluations of `planproof verify` share: a clone that is theirs for a while, and the binary's verdict on it.
import { readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import * as z from "zod/mini";
import { interruptible } from "../../src/cli/interrupt.ts";
import { PROBE_RESULTS } from "../../src/plan/findings.ts";
import { STATUSES } from "../../src/plan/outcome.ts";
import { LONGEST_TIMER_MS } from "../../src/system/async.ts";
import { acquireLock } from "../../src/system/lock.ts";
import { createShell } from "../../src/system/shell.ts";
import { quote } from "../../src/system/shell-syntax.ts";
import { parseJson } from "../../src/text/json.ts";
import { type Build, copyBuild } from "../stage.ts";
import { type Clone, openClone } from "./clone.ts";

export interface Bench {
  clone: Clone;
  build: Build;
  /** Planproof's own folder, which keeps the copy that other files are run in. */
  home: string;
  signal: AbortSignal;
}

const verdictSchema = z.object({
  status: z.enum(STATUSES),
  findings: z._default(z.array(z.object({ kind: z.string(), message: z.string() })), []),
  witnesses: z._default(z.array(z.object({ test: z.optional(z.string()), failure: z.string() })), []),
  probes: z.optional(
    z.array(z.object({ name: z.string(), result: z.enum(PROBE_RESULTS), test: z.optional(z.string()) })),
  ),
});

/** Processor time is that of all processes together. */
const times = { seconds: z.number(), processorSeconds: z.optional(z.number()) };

export const timedSchema = z.object({ ...times, passed: z.boolean() });
export const judgedSchema = z.extend(verdictSchema, { ...times, log: z.string() });

export type Timed = z.infer<typeof timedSchema>;
export type Judged = z.infer<typeof judgedSchema>;

export const isFlagged = ({ status }: Judged): boolean => status === "needs_review" || status === "incomplete";
export const isVerified = ({ status }: Judged): boolean => status === "verified";
export const isUncompared = ({ status, findings }: Judged): boolean =>
  status === "error" || findings.some(({ kind }) => kind === "not_compared" || kind === "suite_not_run");

/** npm runs a script in the checkout, wherever it was typed. */
export const asTyped = (path: string): string => resolve(process.env.INIT_CWD ?? ".", path);

/** `command` must send its output elsewhere, since what comes back is read as that of `times`. */
export async function timed({ clone, signal }: Bench, command: string, timeoutMs: number): Promise<Timed> {
  const script = `${command}; code=$?; times; exit $code`;
  const { exitCode, output, durationMs } = await createShell({ cwd: clone.folder }).run(script, { timeoutMs, signal });
  const spans = [...output.matchAll(/(\d+)m(\d+)[.,](\d{3})s/g)];
  const ms = spans.reduce(
    (sum, [, minutes, whole, part]) => sum + Number(minutes) * 60_000 + Number(`${whole}${part}`),
    0,
  );
  return { seconds: durationMs / 1000, processorSeconds: ms / 1000, passed: exitCode === 0 };
}

/** Runs `planproof verify` with these flags on the clone's files as they are. */
export async function verify(bench: Bench, flags: readonly string[]): Promise<Judged> {
  const { build, home } = bench;
  const [output, log] = [join(build.folder, "output"), join(build.folder, "log")];
  const words = ["env", `PLANPROOF_HOME=${home}`, process.execPath, build.binary, "verify", ...flags, "--json"];
  const command = `${words.map(quote).join(" ")} >${quote(output)} 2>${quote(log)}`;
  const { seconds, processorSeconds } = await timed(bench, command, LONGEST_TIMER_MS);
  const printed = parseJson(readFileSync(output, "utf8"));
  const verdict = verdictSchema.safeParse(printed).data ?? { status: "error", findings: [], witnesses: [] };
  return { ...verdict, seconds, processorSeconds, log: readFileSync(log, "utf8") };
}

/** Gives the items one by one, and begins a line of progress for each, until `budget` seconds have passed. */
export function* inTurn<Item>(
  items: readonly Item[],
  nameOf: (item: Item) => string,
  budget?: number,
): Generator<Item> {
  const deadline = performance.now() + (budget ?? Number.POSITIVE_INFINITY) * 1000;
  for (const [index, item] of items.entries()) {
    if (performance.now() > deadline) return console.error("The time budget is used up. The same command resumes.");
    process.stderr.write(`[${index + 1}/${items.length}] ${nameOf(item)} … `);
    yield item;
  }
}

/** Lends `work` the clone at `path`, which is put back when the process ends. Returns the exit code. */
export function inClone(
  path: string,
  out: string,
  work: (bench: Omit<Bench, "home">) => Promise<void>,
): Promise<number> {
  return interruptible(async ({ signal, exitCode }) => {
    const clone = openClone(path);
    if (!relative(clone.folder, out).startsWith("..")) throw new Error("Give an --out that is outside the clone.");
    const lock = await acquireLock(resolve(clone.folder, clone.git("rev-parse", "--git-path", "eval.lock").trim()));
    if ("holder" in lock) throw new Error(`Process ${lock.holder} is already judging ${clone.folder}.`);
    // These run on an error and a second Ctrl-C too.
    process.once("exit", clone.putBack).once("exit", lock.release);
    const build = copyBuild();
    process.once("exit", build.close);
    try {
      await work({ clone, build, signal });
      return 0;
    } catch (error) {
      const code = exitCode();
      if (code === undefined) throw error;
      console.error("interrupted. The same command resumes.");
      return code;
    }
  });
}
