// `--history`: how `planproof verify` judges a project's own commits, as they are and spoiled.
import { basename, join } from "node:path";
import { Command } from "commander";
import { count, seconds } from "../../src/settings/values.ts";
import { ROOT } from "../jobs.ts";
import { option } from "../options.ts";
import { readCases, saveCase } from "./cases.ts";
import { type Commit, recentCommits, VARIANTS } from "./commits.ts";
import { asTyped, inClone, inTurn } from "./judging.ts";
import { remarksOn, reportOf } from "./report.ts";
import { type Means, tryCommit } from "./trial.ts";

interface Options {
  history: string;
  suite?: string;
  commits: number;
  again?: string[];
  budget?: number;
  report?: boolean;
  out: string;
}

function parseOptions(argv: readonly string[]): Options {
  const flags = new Command("npm run eval --")
    .description("Judges a clone's recent commits, as they are and spoiled. The same command resumes.")
    .requiredOption("--history <repository>", "a clone with its dependencies installed, and no uncommitted changes")
    .option("--suite <command>", "the command that runs its tests")
    .addOption(option("--commits <n>", "how many of the commits that change code and tests", count).default(30))
    .option("--again <a,b>", "judge these commits again, and keep their earlier results", (raw) => raw.split(/[,，]/))
    .addOption(option("--budget <time>", "start no further commit after this long, such as 1h", seconds))
    .option("--report", "print the figures, and run nothing")
    .option("--out <folder>", "where the results of all projects go", join(ROOT, "eval-results", "history"))
    .parse(argv, { from: "user" })
    .opts<Options>();
  return { ...flags, history: asTyped(flags.history), out: asTyped(flags.out) };
}

async function judgeMissing(means: Means, { out, commits, again, budget }: Options): Promise<void> {
  const { clone, suite } = means;
  const project = basename(clone.folder);
  const kept = readCases(out).filter((each) => each.project === project);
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
    const earlier = before ? [...before.earlier, { ...before, earlier: undefined }] : [];
    const trial = await tryCommit(means, commit);
    const result = { project, suite, commit: commit.id, subject: commit.subject, ...trial, earlier };
    saveCase(out, result);
    const statuses = VARIANTS.map((variant) => trial.variants[variant].status).join(", ");
    const times = `${trial.variants.real.seconds.toFixed(1)} s against ${trial.plain.seconds.toFixed(1)} s`;
    console.error([statuses, times, ...remarksOn(result)].join("; "));
  }
}

/** Returns the exit code. */
function evaluate(options: Options): Promise<number> {
  const { suite, out, history } = options;
  if (!suite) throw new Error("Name the command that runs the tests: --suite CMD");
  return inClone(history, out, (bench) =>
    judgeMissing({ ...bench, suite, home: join(out, basename(bench.clone.folder), "home") }, options),
  );
}

export async function evaluateHistory(argv: readonly string[]): Promise<void> {
  const options = parseOptions(argv);
  if (!options.report) process.exitCode = await evaluate(options);
  const cases = readCases(options.out);
  if (cases.length > 0) process.stdout.write(reportOf(cases));
  else if (!process.exitCode) throw new Error(`There are no results in ${options.out}.`);
}
