// Judging one commit in each of its variants, through the built binary.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { createShell } from "../../src/system/shell.ts";
import { parseJson } from "../../src/text/json.ts";
import type { Build } from "../stage.ts";
import { isFlagged, type Judged, type Trial, verdictSchema } from "./cases.ts";
import type { Clone } from "./clone.ts";
import { addsSkip, type Commit, spoil, type Variant } from "./commits.ts";

export interface Means {
  clone: Clone;
  suite: string;
  build: Build;
  /** Planproof's own folder, which keeps the copy that other files are run in. */
  home: string;
  signal: AbortSignal;
}

const SUITE_LIMIT_MS = 600_000;

const secondsSince = (start: number): number => Math.round(performance.now() - start) / 1000;

async function verify({ clone, suite, build, home, signal }: Means, { id }: Commit): Promise<Judged> {
  const start = performance.now();
  const child = spawn(process.execPath, [build.binary, "verify", "--base", `${id}^`, "--suite", suite, "--json"], {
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

async function runPlainly({ clone, suite, signal }: Means): Promise<Trial["plain"]> {
  const start = performance.now();
  const { exitCode } = await createShell({ cwd: clone.folder }).run(suite, { timeoutMs: SUITE_LIMIT_MS, signal });
  signal.throwIfAborted();
  return { seconds: secondsSince(start), passed: exitCode === 0 };
}

export async function tryCommit(means: Means, commit: Commit): Promise<Trial> {
  const { clone, build } = means;
  function lay(variant: Variant): void {
    means.signal.throwIfAborted();
    clone.checkOut(commit.id);
    spoil(clone, commit, variant);
  }
  function judge(variant: Variant): Promise<Judged> {
    lay(variant);
    return verify(means, commit);
  }
  // `verify` goes first, so that it is the plain run which gains from warm caches.
  const real = await judge("real");
  const plain = await runPlainly(means);
  const variants = {
    real,
    no_source: await judge("no_source"),
    only_comments: await judge("only_comments"),
    no_tests: await judge("no_tests"),
  };
  const trial = { build: build.commit, hardware: build.hardware, variants, plain };
  if (!isFlagged(real)) return trial;
  lay("no_tests");
  return { ...trial, originals: { passed: (await runPlainly(means)).passed, addsSkip: addsSkip(clone, commit) } };
}
