// `--history`: how `planproof verify` judges a project's own commits, as they are and spoiled.
import { basename, join } from "node:path";
import { Command, Option } from "commander";
import { count, seconds } from "../../src/settings/values.ts";
import { ROOT } from "../jobs.ts";
import { option } from "../options.ts";
import { type Case, type Format, readCases, STANDARD, STRICT, saveCase } from "./cases.ts";
import { type Commit, recentCommits } from "./commits.ts";
import { asTyped, inClone, inTurn } from "./judging.ts";
import { progressOf, reportOf } from "./report.ts";
import { strictProgressOf, strictReportOf } from "./strict-report.ts";
import { type Means, tryCommit, tryStrictly } from "./trial.ts";

interface Options {
  history: string;
  suite?: string;
  proof: "standard" | "strict";
  commits: number;
  again?: string[];
  budget?: number;
  report?: boolean;
  out: string;
}

interface Evaluation<Of> extends Format<Of> {
  attempt(means: Means, commit: Commit): Promise<Of>;
  progress(each: Case<Of>): string;
  report(cases: readonly Case<Of>[]): string;
}

function parseOptions(argv: readonly string[]): Options {
  const flags = new Command("npm run eval --")
    .description("Judges a clone's recent commits, as they are and spoiled. The same command resumes.")
    .requiredOption("--history <repository>", "a clone with its dependencies installed, and no uncommitted changes")
    .option("--suite <command>", "the command that runs its tests")
    .addOption(
      new Option("--proof <level>", "which level to measure").choices(["standard", "strict"]).default("standard"),
    )
    .addOption(option("--commits <n>", "how many of the commits that change code and tests", count).default(30))
    .option("--again <a,b>", "judge these commits again, and keep their earlier results", (raw) => raw.split(/[,，]/))
    .addOption(option("--budget <time>", "start no further commit after this long, such as 1h", seconds))
    .option("--report", "print the figures, and run nothing")
    .option("--out <folder>", "where the results of all projects go", join(ROOT, "eval-results", "history"))
    .parse(argv, { from: "user" })
    .opts<Options>();
  return { ...flags, history: asTyped(flags.history), out: asTyped(flags.out) };
}

async function judgeMissing<Of>(evaluation: Evaluation<Of>, means: Means, options: Options): Promise<void> {
  const { out, commits, again, budget } = options;
  const { clone, suite } = means;
  const project = basename(clone.folder);
  const kept = readCases(out, evaluation).filter((each) => each.project === project);
  const other = kept.find((each) => each.suite !== suite);
  if (other) throw new Error(`${out} holds results of ${project} for \`${other.suite}\`. Use that, or another --out.`);
  const recent = recentCommits(clone, clone.git("rev-parse", "HEAD").trim(), commits);
  if (recent.length === 0) throw new Error(`No commit of ${clone.folder} changes both code and tests.`);
  function named(start: string): Commit {
    const commit = recent.find(({ id }) => start && id.startsWith(start));
    if (!commit) throw new Error(`"${start}" is not among the ${recent.length} commits to judge.`);
    return commit;
  }
  const chosen = again?.map(named) ?? recent.filter(({ id }) => !kept.some(({ commit }) => commit === id));
  console.error(`Commits to do: ${chosen.length}. Leave ${clone.folder} alone until it is back on ${clone.home}.`);
  for (const commit of inTurn(chosen, ({ id }) => `${project} ${id.slice(0, 7)}`, budget)) {
    const obstacle = clone.checkOut(commit.id);
    if (obstacle) {
      console.error(`left out: ${obstacle}`);
      continue;
    }
    const before = kept.find((each) => each.commit === commit.id);
    const earlier = before ? [...before.earlier, evaluation.schema.parse(before)] : [];
    const trial = await evaluation.attempt(means, commit);
    const result = { project, suite, commit: commit.id, subject: commit.subject, ...trial, earlier };
    saveCase(out, evaluation, result);
    console.error(evaluation.progress(result));
  }
}

/** Returns the exit code. */
function evaluate<Of>(evaluation: Evaluation<Of>, options: Options): Promise<number> {
  const { suite, out, history } = options;
  if (!suite) throw new Error("Name the command that runs the tests: --suite CMD");
  return inClone(history, out, (bench) =>
    judgeMissing(evaluation, { ...bench, suite, home: join(out, basename(bench.clone.folder), "home") }, options),
  );
}

async function run<Of>(evaluation: Evaluation<Of>, options: Options): Promise<void> {
  if (!options.report) process.exitCode = await evaluate(evaluation, options);
  const cases = readCases(options.out, evaluation);
  if (cases.length > 0) process.stdout.write(evaluation.report(cases));
  else if (!process.exitCode) throw new Error(`There are no results for --proof ${options.proof} in ${options.out}.`);
}

export function evaluateHistory(argv: readonly string[]): Promise<void> {
  const options = parseOptions(argv);
  return options.proof === "strict"
    ? run({ ...STRICT, attempt: tryStrictly, progress: strictProgressOf, report: strictReportOf }, options)
    : run({ ...STANDARD, attempt: tryCommit, progress: progressOf, report: reportOf }, options);
}
