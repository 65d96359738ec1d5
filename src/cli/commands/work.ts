import type { Command } from "commander";
import { addUsage, NO_USAGE, stamped } from "../../agent/events.ts";
import type { Settings } from "../../settings/load.ts";
import { flagOf, SETTING_KEYS, type SettingValues } from "../../settings/table.ts";
import { waitingForWriter } from "../../system/phrases.ts";
import { UserError } from "../../text/phrase.ts";
import { plain } from "../../text/plain.ts";
import { type Look, styleFor } from "../../text/style.ts";
import { headline, renderWork } from "../../ui/board.ts";
import { type Board, withBoard } from "../../work/board/board.ts";
import { type WorkEvent, type WorkOutcome, workBoard } from "../../work/board/work.ts";
import type { Engine } from "../../work/temporal/server.ts";
import { explainMissingSdk, readEngine, readJobs, readOwner } from "../board/arguments.ts";
import { taskJson } from "../board/command.ts";
import { help, said } from "../board/phrases.ts";
import type { Invocation } from "../command.ts";
import { interruptible } from "../interrupt.ts";
import { addSettingOptions } from "../options.ts";
import { printJson } from "../output.ts";
import { agentSetupOf, settingsFor } from "../setup.ts";
import { addOutputOptions, type OutputFlags, printOutcome, watcherFor } from "../unattended.ts";
import { runUsersCheck, usersProver } from "../users-shell.ts";

type WorkFlags = SettingValues &
  OutputFlags & {
    owner?: string;
    jobs?: number;
    branch?: string;
    setup?: string;
    engine?: Engine;
    remote?: string;
    cancel?: boolean;
  };

/** Agents at once on all machines together, unless `--jobs` says otherwise. */
const JOBS_ON_TEMPORAL = 16;

/** Each flag, with those of which it needs one. */
const NEEDS: [keyof WorkFlags, (keyof WorkFlags)[]][] = [
  ["branch", ["jobs", "engine"]],
  ["setup", ["jobs", "engine"]],
  ["engine", ["remote"]],
  ["remote", ["engine"]],
  ["cancel", ["engine"]],
];

const say = (lines: string[]): void => void process.stderr.write(`${lines.join("\n")}\n`);

const printEvent = (event: object): void => printJson(stamped(event));

function show(event: WorkEvent, flags: OutputFlags, look: Look, saved: boolean): void {
  if (event.type === "folder_busy") say([waitingForWriter(event.holder)[look.language]]);
  if (event.type === "task_claimed") say(["", headline(event.task, look)]);
  // With `--json`, standard output is kept for the one object at the end.
  if (event.type === "task_ended") {
    const outcome = flags.json ? { ...event.outcome, answer: "" } : event.outcome;
    printOutcome(outcome, { events: flags.events }, look.language, { saved });
  }
  if (flags.events) printEvent("task" in event ? { type: event.type, task: taskJson(event.task) } : event);
}

const outcomeJson = ({ attempts, ...outcome }: WorkOutcome): object => ({
  ...outcome,
  tasks: attempts.map((attempt) => ({ ...taskJson(attempt.task), outcome: attempt.outcome })),
  usage: attempts.map((attempt) => attempt.outcome.usage).reduce(addUsage, NO_USAGE),
});

/** What every way of working is given. */
interface Run {
  board: Board;
  settings: Settings;
  flags: WorkFlags;
  look: Look;
  owner: string;
  signal: AbortSignal;
}

function inThisFolder({ board, settings, flags, look, owner, signal }: Run): Promise<WorkOutcome> {
  const { home, workspace: cwd, language } = settings;
  const setup = { ...agentSetupOf(settings), onEvent: watcherFor(flags, language) };
  return workBoard(board, {
    ...{ home, cwd, owner, setup, signal },
    onEvent: (event) => show(event, flags, look, setup.home !== undefined),
    prover: usersProver(settings),
    onRecheck: watcherFor({}, language),
    runCheck: (command) => runUsersCheck(command, settings, signal),
  });
}

async function inWorktrees({ board, settings, flags, owner, signal }: Run, jobs: number): Promise<WorkOutcome> {
  const { meansOf, withDisplay } = await import("../board/parallel.ts");
  const { workInParallel } = await import("../../work/parallel/local.ts");
  const terms = { home: settings.home, cwd: settings.workspace, jobs, owner, signal, branch: branchOf(flags) };
  const means = meansOf(settings, flags.setup);
  return withDisplay(settings, flags, (display) => workInParallel(board, { ...terms, ...means, ...display }));
}

async function onTemporal(
  { board, settings, flags, signal }: Run,
  engine: Engine,
  remote: string,
): Promise<WorkOutcome> {
  const { withDisplay } = await import("../board/parallel.ts");
  const { submit } = await import("../../work/temporal/submit.ts").catch(explainMissingSdk);
  const { home, workspace: cwd, language, sources } = settings;
  const { jobs = JOBS_ON_TEMPORAL, cancel } = flags;
  const given = SETTING_KEYS.filter((key) => key !== "lang" && sources[key] === flagOf(key)).map(flagOf);
  const unused = [...given, ...(flags.setup === undefined ? [] : ["--setup"])];
  const terms = { home, cwd, language, engine, remote, jobs, cancel, signal, branch: branchOf(flags) };
  return withDisplay(settings, flags, (display) => {
    if (unused.length > 0) display.warn(said.forWorkers(unused));
    return submit(board, { ...terms, ...display });
  });
}

const branchOf = ({ branch = "planproof/work" }: WorkFlags): string => branch;

function refuseLoneFlags(flags: WorkFlags): void {
  for (const [flag, others] of NEEDS)
    if (flags[flag] !== undefined && others.every((other) => flags[other] === undefined))
      throw new UserError(said.needs(`--${flag}`, `--${others[0]}`));
}

async function work(flags: WorkFlags, invocation: Invocation): Promise<void> {
  const { owner = `worker-${process.pid}`, jobs, engine, remote, branch: _, setup: __, cancel: ___, ...values } = flags;
  refuseLoneFlags(flags);
  const branch = (jobs ?? engine) === undefined ? undefined : branchOf(flags);
  const settings = settingsFor(values, invocation);
  const { home, workspace: cwd, language } = settings;
  const look = { style: styleFor(process.stderr, process.env), language };
  await interruptible(async ({ signal, exitCode }) => {
    const ended = await withBoard({ home, cwd }, (board) => {
      const run = { board, settings, flags, look, owner, signal };
      if (engine && remote !== undefined) return onTemporal(run, engine, remote);
      return jobs === undefined ? inThisFolder(run) : inWorktrees(run, jobs);
    });
    const outcome = { ...ended, exitCode: exitCode() ?? ended.exitCode };
    const json = { ...outcomeJson(outcome), branch };
    if (flags.json) printJson(json);
    if (flags.events) printEvent({ type: "work_ended", outcome: json });
    const hasMerged = branch && outcome.attempts.some(({ task }) => task.commit);
    say([
      "",
      ...renderWork(outcome, look),
      ...(hasMerged ? [plain(said.onBranch(remote ? `${remote}/${branch}` : branch)[language])] : []),
    ]);
    invocation.exitCode = outcome.exitCode;
  });
}

export function define(command: Command, invocation: Invocation): void {
  const { language } = invocation;
  command
    .description(help.work[language])
    .option("--owner <name>", help.owner[language], readOwner)
    .option("--jobs <n>", help.jobs[language], readJobs)
    .option("--branch <name>", help.branch[language])
    .option("--setup <command>", help.setup[language])
    .option("--engine <url>", help.engine[language], readEngine)
    .option("--remote <name>", help.remote[language])
    .option("--cancel", help.cancelRun[language]);
  addSettingOptions(command, language);
  addOutputOptions(command, language);
  command.action((flags: WorkFlags) => work(flags, invocation));
}
