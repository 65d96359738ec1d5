// Judging one commit in each of its variants, through the built binary.
import { createShell } from "../../src/system/shell.ts";
import type { Trial } from "./cases.ts";
import { addsSkip, type Commit, spoil, type Variant } from "./commits.ts";
import { type Bench, isFlagged, type Judged, secondsSince, verify } from "./judging.ts";

export interface Means extends Bench {
  suite: string;
}

const SUITE_LIMIT_MS = 600_000;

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
    return verify(means, ["--base", `${commit.id}^`, "--suite", means.suite]);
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
