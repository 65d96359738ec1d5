import type { Command } from "commander";
import { addUsage, NO_USAGE, stamped } from "../../agent/events.ts";
import type { CheckResult } from "../../plan/task.ts";
import { SETTING_KEYS, type SettingValues } from "../../settings/table.ts";
import { waitingForWriter } from "../../system/phrases.ts";
import { type Look, styleFor } from "../../text/style.ts";
import { headline, renderWork } from "../../ui/board.ts";
import { withBoard } from "../../work/board/board.ts";
import { type WorkEvent, type WorkOutcome, workBoard } from "../../work/board/work.ts";
import { readOwner } from "../board/arguments.ts";
import { taskJson } from "../board/command.ts";
import { help } from "../board/phrases.ts";
import type { Invocation } from "../command.ts";
import { interruptible } from "../interrupt.ts";
import { printJson } from "../output.ts";
import { addSettingOptions } from "../setting-options.ts";
import { agentSetupOf, settingsFor } from "../setup.ts";
import { addOutputOptions, type OutputFlags, printOutcome, watcherFor } from "../unattended.ts";
import { runUsersCheck, usersProver } from "../users-shell.ts";

export type WorkFlags = SettingValues & OutputFlags & { owner?: string };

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

export async function work(
  { owner = `worker-${process.pid}`, ...flags }: WorkFlags,
  invocation: Invocation,
): Promise<void> {
  const settings = settingsFor(flags, invocation);
  const { home, workspace: cwd, language } = settings;
  const setup = { ...agentSetupOf(settings), onEvent: watcherFor(flags, language) };
  const look = { style: styleFor(process.stderr, process.env), language };
  const onEvent = (event: WorkEvent): void => show(event, flags, look, setup.home !== undefined);
  await interruptible(async ({ signal, exitCode }) => {
    const means = {
      prover: usersProver(settings),
      onRecheck: watcherFor({}, language),
      runCheck: (command: string): Promise<CheckResult> => runUsersCheck(command, settings, signal),
    };
    const ended = await withBoard({ home, cwd }, (board) =>
      workBoard(board, { home, cwd, owner, setup, signal, onEvent, ...means }),
    );
    const outcome = { ...ended, exitCode: exitCode() ?? ended.exitCode };
    if (flags.json) printJson(outcomeJson(outcome));
    if (flags.events) printEvent({ type: "work_ended", outcome: outcomeJson(outcome) });
    say(["", ...renderWork(outcome, look)]);
    invocation.exitCode = outcome.exitCode;
  });
}

export function define(command: Command, invocation: Invocation): void {
  const { language } = invocation;
  command.description(help.work[language]).option("--owner <name>", help.owner[language], readOwner);
  addSettingOptions(
    command,
    language,
    SETTING_KEYS.filter((key) => key !== "reviewPlan"),
  );
  addOutputOptions(command, language);
  command.action((flags: WorkFlags) => work(flags, invocation));
}
