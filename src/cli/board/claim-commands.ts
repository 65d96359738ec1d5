import type { Command } from "commander";
import { claimNext, claimTask, releaseTask } from "../../work/board/claims.ts";
import type { Invocation } from "../command.ts";
import { addSettingOptions } from "../setting-options.ts";
import { readId, readOwner, readReason } from "./arguments.ts";
import { atDesk, type Desk } from "./desk.ts";
import { help } from "./phrases.ts";

function claim({ board, look, print, printTask, fail }: Desk, id: number | undefined, owner: string): void {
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
      atDesk(command, invocation, (desk) => claim(desk, id, owner)),
    );
  const done = tasks
    .command("done")
    .description(help.done[language])
    .argument("<id>", help.id[language], readId)
    .requiredOption("--owner <name>", help.owner[language], readOwner)
    .action((id: number, { owner }: { owner: string }, command: Command) =>
      atDesk(command, invocation, async (desk) => (await import("./done.ts")).finishTask(desk, id, owner)),
    );
  addSettingOptions(done, language, ["checkTimeout", "sandbox", "sandboxNetwork", "trust"]);
  tasks
    .command("release")
    .description(help.release[language])
    .argument("<id>", help.id[language], readId)
    .option("--owner <name>", help.onlyOwner[language], readOwner)
    .option("--blocked <reason>", help.blocked[language], readReason)
    .action((id: number, terms: { owner?: string; blocked?: string }, command: Command) =>
      atDesk(command, invocation, ({ board, printTask }) => printTask(releaseTask(board, id, terms))),
    );
}
