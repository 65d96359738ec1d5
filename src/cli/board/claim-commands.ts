import type { Command } from "commander";
import { claimNext, claimTask, completeTask, releaseTask } from "../../work/board/claims.ts";
import type { Invocation } from "../command.ts";
import { interruptible } from "../interrupt.ts";
import { addSettingOptions } from "../options.ts";
import { runUsersCheck } from "../users-shell.ts";
import { readId, readOwner, readReason } from "./arguments.ts";
import { type BoardCommand, onBoard } from "./command.ts";
import { help, said } from "./phrases.ts";

function finishTask({ board, settings, printTask, fail }: BoardCommand, id: number, owner: string): Promise<void> {
  return interruptible(async ({ signal, exitCode }) => {
    const completion = completeTask(board, id, owner, (command) => runUsersCheck(command, settings, signal));
    const task = await completion.catch((error: unknown) => {
      if (!signal.aborted) throw error;
      return board.read((tasks) => tasks.get(id));
    });
    if (task.status === "completed") return printTask(task);
    const why = signal.aborted ? said.interrupted(id) : said.notCompleted(id);
    printTask(task, { reasons: [why[settings.language]] });
    fail(why, exitCode() ?? 2);
  });
}

function claim({ board, look, print, printTask, fail }: BoardCommand, id: number | undefined, owner: string): void {
  const result = id === undefined ? claimNext(board, { owner }) : claimTask(board, id, { owner });
  if ("task" in result) {
    printTask(result.task);
    return;
  }
  print(
    () => ({ id: null, reasons: [result.refusal[look.language]] }),
    () => [],
  );
  fail(result.refusal, 2);
}

/** The commands by which a task is taken, finished and given back. */
export function defineClaims(tasks: Command, invocation: Invocation): void {
  const { language } = invocation;
  tasks
    .command("claim")
    .description(help.claim[language])
    .argument("[id]", help.id[language], readId)
    .requiredOption("--owner <name>", help.owner[language], readOwner)
    .action((id: number | undefined, { owner }: { owner: string }, command: Command) =>
      onBoard(command, invocation, (opened) => claim(opened, id, owner)),
    );
  const done = tasks
    .command("done")
    .description(help.done[language])
    .argument("<id>", help.id[language], readId)
    .requiredOption("--owner <name>", help.owner[language], readOwner)
    .action((id: number, { owner }: { owner: string }, command: Command) =>
      onBoard(command, invocation, async (opened) => finishTask(opened, id, owner)),
    );
  addSettingOptions(done, language, ["checkTimeout", "sandbox", "sandboxNetwork", "trust"]);
  tasks
    .command("release")
    .description(help.release[language])
    .argument("<id>", help.id[language], readId)
    .option("--owner <name>", help.onlyOwner[language], readOwner)
    .option("--blocked <reason>", help.blocked[language], readReason)
    .action((id: number, terms: { owner?: string; blocked?: string }, command: Command) =>
      onBoard(command, invocation, ({ board, printTask }) => printTask(releaseTask(board, id, terms))),
    );
}
