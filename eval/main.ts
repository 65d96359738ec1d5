import { join } from "node:path";
import { type Interrupt, interruptible } from "../src/cli/interrupt.ts";
import { writeAtomically } from "../src/system/atomic-write.ts";
import { acquireLock } from "../src/system/lock.ts";
import { messageOf } from "../src/text/phrase.ts";
import { ARMS } from "./arms.ts";
import { evaluateHistory } from "./history/main.ts";
import { type Job, loadJobs } from "./jobs.ts";
import { connectionOf, type Options, parseOptions } from "./options.ts";
import { evaluatePatches } from "./patches/main.ts";
import { reportOf } from "./report.ts";
import { prepareResults, readResults, runFoldersIn } from "./results.ts";
import { runMissing } from "./schedule.ts";
import { openStage, type Stage } from "./stage.ts";

/** Returns the exit code. */
async function evaluate(jobs: readonly Job[], options: Options, interrupt: Interrupt): Promise<number> {
  const { out } = options;
  const connection = connectionOf(options);
  const lock = await acquireLock(join(out, "lock"));
  if ("holder" in lock) throw new Error(`Process ${lock.holder} is already writing to ${out}.`);
  let stage: Stage | undefined;
  try {
    prepareResults(out, connection.settings);
    stage = await openStage(runFoldersIn(out));
    if (stage.veil.length === 0) console.error("Sandboxes cannot nest here, so the hidden tests stay readable.");
    return (await runMissing(jobs, options, { ...connection, stage, signal: interrupt.signal })) ? 0 : 1;
  } catch (error) {
    const exitCode = interrupt.exitCode();
    if (exitCode === undefined) throw error;
    console.error("interrupted. The same command resumes.");
    return exitCode;
  } finally {
    lock.release();
    stage?.close();
  }
}

async function main(): Promise<void> {
  if (process.argv.some((word) => /^--history(?:=|$)/.test(word))) return evaluateHistory(process.argv.slice(2));
  if (process.argv.some((word) => /^--patches(?:=|$)/.test(word))) return evaluatePatches(process.argv.slice(2));
  const jobs = loadJobs();
  const names = jobs.map((job) => job.name);
  const options = parseOptions(process.argv.slice(2), names);
  if (options.report) return void process.stdout.write(reportOf(readResults(options.out), options.arms, options.jobs));
  process.exitCode = await interruptible((interrupt) => evaluate(jobs, options, interrupt));
  const report = reportOf(readResults(options.out), ARMS);
  writeAtomically(join(options.out, "report.md"), report);
  process.stdout.write(report);
}

await main().catch((error: unknown) => {
  console.error(`Error: ${messageOf(error)}`);
  process.exitCode = 1;
});
