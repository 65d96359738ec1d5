// `--history`: how `planproof verify` judges a project's own commits, as they are and spoiled.
import { basename, join, relative, resolve } from "node:path";
import { Command } from "commander";
import { type Interrupt, interruptible } from "../../src/cli/interrupt.ts";
import { count, seconds } from "../../src/settings/values.ts";
import { acquireLock } from "../../src/system/lock.ts";
import { ROOT } from "../jobs.ts";
import { option } from "../options.ts";
import { copyBuild } from "../stage.ts";
import { readCases, saveCase } from "./cases.ts";
import { openClone } from "./clone.ts";
import { type Commit, recentCommits, VARIANTS } from "./commits.ts";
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
  // npm runs a script in the checkout, wherever it was typed.
  const typedIn = process.env.INIT_CWD ?? ".";
  return { ...flags, history: resolve(typedIn, flags.history), out: resolve(typedIn, flags.out) };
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
  const deadline = performance.now() + (budget ?? Number.POSITIVE_INFINITY) * 1000;
  console.error(`Commits to do: ${chosen.length}. Leave ${clone.folder} alone until it is back on ${clone.home}.`);
  for (const [index, commit] of chosen.entries()) {
    if (performance.now() > deadline) return console.error("The time budget is used up. The same command resumes.");
    process.stderr.write(`[${index + 1}/${chosen.length}] ${project} ${commit.id.slice(0, 7)} … `);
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
async function evaluate(options: Options, { signal, exitCode }: Interrupt): Promise<number> {
  const { suite, out, history } = options;
  if (!suite) throw new Error("Name the command that runs the tests: --suite CMD");
  const clone = openClone(history);
  if (!relative(clone.folder, out).startsWith("..")) throw new Error("Give an --out that is outside the clone.");
  const lock = await acquireLock(resolve(clone.folder, clone.git("rev-parse", "--git-path", "eval.lock").trim()));
  if ("holder" in lock) throw new Error(`Process ${lock.holder} is already judging ${clone.folder}.`);
  // These run on an error and a second Ctrl-C too.
  process.once("exit", clone.putBack).once("exit", lock.release);
  const build = copyBuild();
  process.once("exit", build.close);
  try {
    await judgeMissing({ clone, suite, build, signal, home: join(out, basename(clone.folder), "home") }, options);
    return 0;
  } catch (error) {
    const code = exitCode();
    if (code === undefined) throw error;
    console.error("interrupted. The same command resumes.");
    return code;
  }
}

export async function evaluateHistory(argv: readonly string[]): Promise<void> {
  const options = parseOptions(argv);
  if (!options.report) process.exitCode = await interruptible((interrupt) => evaluate(options, interrupt));
  const cases = readCases(options.out);
  if (cases.length > 0) process.stdout.write(reportOf(cases));
  else if (!process.exitCode) throw new Error(`There are no results in ${options.out}.`);
}
