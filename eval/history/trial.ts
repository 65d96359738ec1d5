// Judging one commit in each of its variants, through the built binary.
import { quote } from "../../src/system/shell-syntax.ts";
import { takeOutAssertions } from "./assertions.ts";
import type { StrictTrial, Trial } from "./cases.ts";
import { addsSkip, type Commit, spoil, type Variant } from "./commits.ts";
import { type Bench, isFlagged, type Judged, type Timed, timed, verify } from "./judging.ts";

export interface Means extends Bench {
  suite: string;
}

const SUITE_LIMIT_MS = 600_000;

const runPlainly = (means: Means): Promise<Timed> =>
  timed(means, `(eval ${quote(means.suite)}) >/dev/null 2>&1`, SUITE_LIMIT_MS);

const verifyAt = (proof: string, means: Means, { id }: Commit): Promise<Judged> =>
  verify(means, ["--base", `${id}^`, "--suite", means.suite, "--proof", proof]);

export async function tryCommit(means: Means, commit: Commit): Promise<Trial> {
  const { clone, build } = means;
  function lay(variant: Variant): void {
    means.signal.throwIfAborted();
    clone.checkOut(commit.id);
    spoil(clone, commit, variant);
  }
  function judge(variant: Variant): Promise<Judged> {
    lay(variant);
    return verifyAt("standard", means, commit);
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

/** `strict` goes first each time, so that warm caches cannot make probing look cheap. */
export async function tryStrictly(means: Means, commit: Commit): Promise<StrictTrial> {
  const { clone, build } = means;
  const atBothLevels = async (): Promise<StrictTrial["real"]> => ({
    strict: await verifyAt("strict", means, commit),
    standard: await verifyAt("standard", means, commit),
  });
  const real = await atBothLevels();
  const plain = await runPlainly(means);
  clone.checkOut(commit.id);
  const takenOut = await takeOutAssertions(clone, commit);
  const noAssertions = takenOut > 0 ? { takenOut, ...(await atBothLevels()) } : undefined;
  return { build: build.commit, hardware: build.hardware, plain, real, noAssertions };
}
