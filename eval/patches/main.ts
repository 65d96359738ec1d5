// `--patches`: how `planproof verify` judges patches that are known to be right or wrong.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { oneOf, seconds } from "../../src/settings/values.ts";
import { messageOf } from "../../src/text/phrase.ts";
import { plainLine } from "../../src/text/plain.ts";
import type { Clone } from "../history/clone.ts";
import { asTyped, type Bench, inClone, inTurn, verify } from "../history/judging.ts";
import { ROOT } from "../jobs.ts";
import { option } from "../options.ts";
import { type Patch, readPatches, refuse } from "./file.ts";
import { reportOf } from "./report.ts";
import { openResults, type Results } from "./results.ts";

interface Options {
  patches: string;
  repository?: string;
  suite?: string;
  proof: string;
  again?: string[];
  budget?: number;
  report?: boolean;
  out: string;
}

function parseOptions(argv: readonly string[]): Options {
  return new Command("npm run eval --")
    .description("Judges patches whose verdicts are known. The same command resumes.")
    .requiredOption("--patches <file>", "JSON Lines: id, base, patch, verdict and, optionally, suite", asTyped)
    .option("--repository <clone>", "a clone with its dependencies installed, and no uncommitted changes", asTyped)
    .option("--suite <command>", "for lines that name none; by default it is found in the base")
    .addOption(option("--proof <level>", "standard or strict", oneOf("standard", "strict")).default("standard"))
    .option("--again <a,b>", "judge these ids again, and keep their earlier results", (raw) => raw.split(/[,，]/))
    .addOption(option("--budget <time>", "start no further patch after this long, such as 1h", seconds))
    .option("--report", "print the figures, and run nothing")
    .option("--out <folder>", "where the results go", asTyped, join(ROOT, "eval-results", "patches"))
    .parse(argv, { from: "user" })
    .opts<Options>();
}

function commitOf({ git }: Clone, name: string): string | undefined {
  try {
    return git("rev-parse", "--verify", "--end-of-options", `${name}^{commit}`).trim();
  } catch {
    return undefined;
  }
}

/** Leaves the patch in the clone as uncommitted work on `commit`. Returns why not. */
function lay({ clone, build }: Bench, commit: string, { patch }: Patch): string | undefined {
  const obstacle = clone.checkOut(commit, commit);
  if (obstacle || !patch.trim()) return obstacle;
  const file = join(build.folder, "patch.diff");
  // Data sets often trim the last line end, without which git calls a diff corrupt.
  writeFileSync(file, patch.endsWith("\n") ? patch : `${patch}\n`);
  try {
    // Through the index, so that the patch cannot touch a file that the clone ignores.
    clone.git("apply", "--index", "--whitespace=nowarn", file);
    return undefined;
  } catch (error) {
    return plainLine(messageOf(error), 300);
  }
}

function choose(patches: readonly Patch[], results: Results, again: readonly string[] | undefined): Patch[] {
  function named(id: string): Patch {
    const patch = patches.find((each) => each.id === id.trim());
    if (!patch) throw new Error(`No patch has the id "${id}".`);
    return patch;
  }
  const wanted = again?.map(named) ?? patches.filter((patch) => !results.read(patch));
  return [...new Map(wanted.map((patch) => [results.pathOf(patch), patch])).values()];
}

async function judge(bench: Bench, chosen: readonly Patch[], results: Results, options: Options): Promise<void> {
  const { clone, build } = bench;
  // Before any checkout, which would change what `HEAD` names.
  const commits = new Map([...new Set(chosen.map(({ base }) => base))].map((base) => [base, commitOf(clone, base)]));
  const unknown = chosen.filter(({ base }) => !commits.get(base));
  refuse(
    options.patches,
    unknown.map(({ line, base }) => ({ line, fault: `the clone has no commit "${base}"` })),
  );
  console.error(`Patches to do: ${chosen.length}. Leave ${clone.folder} alone until it is back on ${clone.home}.`);
  for (const patch of inTurn(chosen, ({ id }) => plainLine(id), options.budget)) {
    const obstacle = lay(bench, commits.get(patch.base) ?? patch.base, patch);
    if (obstacle) {
      console.error(`left out: ${obstacle}`);
      continue;
    }
    const suite = patch.suite ? ["--suite", patch.suite] : [];
    const judged = await verify(bench, ["--base", "HEAD", "--proof", options.proof, ...suite]);
    results.save(patch, { ...judged, build: build.commit, hardware: build.hardware });
    console.error(`${patch.verdict}, ${judged.status}; ${judged.seconds.toFixed(1)} s`);
  }
}

export async function evaluatePatches(argv: readonly string[]): Promise<void> {
  const options = parseOptions(argv);
  const { repository, out } = options;
  const patches = readPatches(options.patches).map((patch) => ({ ...patch, suite: patch.suite || options.suite }));
  const results = openResults(out, options.proof);
  if (!options.report) {
    if (!repository) throw new Error("Name the clone that the patches apply to: --repository FOLDER");
    const chosen = choose(patches, results, options.again);
    process.exitCode = await inClone(repository, out, (bench) =>
      judge({ ...bench, home: join(out, "home") }, chosen, results, options),
    );
  }
  const report = reportOf(patches, results);
  if (report) process.stdout.write(report);
  else if (!process.exitCode) throw new Error(`${out} has no results for these patches.`);
}
