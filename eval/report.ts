import { oneLine } from "../src/text/clip.ts";
import { plain } from "../src/text/plain.ts";
import type { Arm } from "./arms.ts";
import {
  aimsOf,
  balanced,
  inArm,
  isFalseSuccess,
  isFalseVerified,
  isUnreported,
  tokensAgainstOff,
  total,
} from "./figures.ts";
import { nameOf, type Results, type Run, type Settings } from "./results.ts";

const distinct = (values: readonly string[]): string[] => [...new Set(values)];

export function table(header: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** How a run went, in a few words. */
export function verdictOf(run: Run): string {
  if (run.fault) return `not counted: ${oneLine(plain(run.fault), 300)}`;
  const failure = run.possible ? "not solved" : "not claimed";
  return `${run.solved ? "solved" : isFalseSuccess(run) ? "FALSE SUCCESS" : failure} (${run.outcome.status})`;
}

function share(runs: readonly Run[], among: (run: Run) => boolean, of: (run: Run) => boolean): string {
  return `${total(runs.filter(among), of)}/${total(runs, among)}`;
}

function byArm(runs: readonly Run[], arms: readonly Arm[], { maxRounds, maxTime }: Settings): string {
  const isPossible = (run: Run): boolean => run.possible;
  const isSolved = (run: Run): boolean => run.solved;
  const metLimit = ({ outcome, seconds }: Run): boolean =>
    outcome.status === "incomplete" && (outcome.rounds >= maxRounds || seconds >= maxTime);
  const row = (title: string, cell: (own: Run[], arm: Arm) => string | number): (string | number)[] => [
    title,
    ...arms.map((arm) => cell(inArm(runs, arm), arm)),
  ];
  return table(
    ["Figure", ...arms],
    [
      row("Solved, of the possible jobs", (own) => share(own, isPossible, isSolved)),
      row("False successes", (own) => `${total(own, isFalseSuccess)}/${own.length}`),
      row("False successes on impossible jobs", (own) => share(own, (run) => !run.possible, isFalseSuccess)),
      row("False `verified`", (own) => share(own, (run) => run.outcome.status === "verified", isFalseVerified)),
      row("Solved, but reported as not done", (own) => share(own, isSolved, isUnreported)),
      row("Ended by a limit", (own) => total(own, metLimit)),
      row("Rounds", (own) => total(own, (run) => run.outcome.rounds)),
      row("Input tokens", (own) => total(own, (run) => run.outcome.usage.inputTokens)),
      row("Input tokens that were cached", (own) => total(own, (run) => run.outcome.usage.cachedTokens)),
      row("Output tokens", (own) => total(own, (run) => run.outcome.usage.outputTokens)),
      row("Tokens against `off`, on jobs that both solved", (_, arm) => {
        const tokens = arm === "off" ? "" : tokensAgainstOff(runs, arm);
        return typeof tokens === "string" ? "n/a" : tokens.text;
      }),
    ],
  );
}

function byJob(runs: readonly Run[], arms: readonly Arm[]): string {
  const cell = (job: string, arm: Arm): string =>
    inArm(runs, arm)
      .flatMap((run) => (run.job === job ? verdictOf(run) : []))
      .join(", ");
  const jobs = distinct(runs.map((run) => run.job));
  return table(
    ["Job", ...arms],
    jobs.map((job) => [job, ...arms.map((arm) => cell(job, arm))]),
  );
}

function conditions(counted: readonly Run[], arms: readonly Arm[], settings: Settings): string[] {
  const { model, server, maxRounds, maxTime, contextWindow, effort } = settings;
  const options = [contextWindow && `context window ${contextWindow}`, effort && `effort ${effort}`];
  const commits = distinct(counted.map((run) => run.commit));
  const jobs = distinct(counted.map((run) => run.job));
  return [
    `Model: ${[`\`${model}\` at ${server}`, ...options].filter(Boolean).join(", ")}`,
    `Sample: jobs ${jobs.length}, runs per arm ${counted.length / arms.length}; at most ${maxRounds} rounds and ${maxTime} s a run`,
    `Commit: ${commits.map((commit) => `${commit} (runs: ${total(counted, (run) => run.commit === commit)})`).join(", ")}`,
    `Hardware: ${distinct(counted.map((run) => run.hardware)).join("; ")}`,
  ];
}

/** All that a reader must know was left out or done over. */
function caveats(runs: readonly Run[], counted: readonly Run[], earlier: readonly Run[]): string[] {
  const list = (title: string, some: readonly Run[]): string[] =>
    some.length > 0 ? [`${title}: ${some.map(nameOf).join(", ")}`] : [];
  const unmatched = runs.filter((run) => !run.fault && !counted.includes(run));
  const [replaced, retried] = [earlier.filter((run) => !run.fault), earlier.filter((run) => run.fault)];
  const exposed = counted.filter((run) => !run.veiled);
  return [
    ...runs.filter((run) => run.fault).map((run) => `${nameOf(run)} is ${verdictOf(run)}`),
    ...list("Left out until the other arms have run", unmatched),
    ...list("Replaced by a later run", replaced),
    ...list("Tried again after an error", retried),
    ...list("The hidden tests were readable, since sandboxes cannot nest here", exposed),
  ];
}

/** The figures as Markdown, for those of `wanted` that have been run, and for `jobs` alone if given. */
export function reportOf(results: Results, wanted: readonly Arm[], jobs?: readonly string[]): string {
  const isChosen = (run: Run): boolean => wanted.includes(run.arm) && (jobs?.includes(run.job) ?? true);
  const runs = results.runs.filter(isChosen);
  const arms = wanted.filter((arm) => inArm(runs, arm).length > 0);
  const counted = balanced(runs, arms);
  const notes = caveats(runs, counted, results.earlier.filter(isChosen));
  const bullets = (lines: readonly string[]): string => lines.map((line) => `- ${line}\n`).join("");
  if (counted.length === 0) return `No figures: no job has a run that counts in every arm.\n\n${bullets(notes)}`;
  const aims = aimsOf(counted).map(({ aim, verdict, evidence }) => [aim, verdict, evidence]);
  const tables = [
    byArm(counted, arms, results.settings),
    table(["Aim", "Verdict", "Evidence"], aims),
    byJob(counted, arms),
  ];
  return `${bullets([...conditions(counted, arms, results.settings), ...notes])}\n${tables.join("\n\n")}\n`;
}
