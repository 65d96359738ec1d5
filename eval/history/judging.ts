// What the evaluations of `planproof verify` share: a clone that is theirs for a while, and the binary's verdict on it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { relative, resolve } from "node:path";
import { text } from "node:stream/consumers";
import * as z from "zod/mini";
import { interruptible } from "../../src/cli/interrupt.ts";
import { STATUSES } from "../../src/plan/outcome.ts";
import { acquireLock } from "../../src/system/lock.ts";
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
});

export const judgedSchema = z.extend(verdictSchema, { seconds: z.number(), log: z.string() });

export type Judged = z.infer<typeof judgedSchema>;

export const isFlagged = ({ status }: Judged): boolean => status === "needs_review" || status === "incomplete";
export const isVerified = ({ status }: Judged): boolean => status === "verified";
export const isUncompared = ({ status, findings }: Judged): boolean =>
  status === "error" || findings.some(({ kind }) => kind === "not_compared" || kind === "suite_not_run");

export const secondsSince = (start: number): number => Math.round(performance.now() - start) / 1000;

/** npm runs a script in the checkout, wherever it was typed. */
export const asTyped = (path: string): string => resolve(process.env.INIT_CWD ?? ".", path);

/** Runs `planproof verify` with these flags on the clone's files as they are. */
export async function verify({ clone, build, home, signal }: Bench, flags: readonly string[]): Promise<Judged> {
  const start = performance.now();
  const child = spawn(process.execPath, [build.binary, "verify", ...flags, "--json"], {
    cwd: clone.folder,
    env: { ...process.env, PLANPROOF_HOME: home },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const stop = (): void => void child.kill();
  signal.addEventListener("abort", stop);
  const [output, log] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  signal.removeEventListener("abort", stop);
  signal.throwIfAborted();
  const verdict = verdictSchema.safeParse(parseJson(output)).data ?? { status: "error", findings: [], witnesses: [] };
  return { ...verdict, seconds: secondsSince(start), log };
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
