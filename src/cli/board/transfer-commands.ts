import { existsSync } from "node:fs";
import type { Command } from "commander";
import { writeAtomically } from "../../system/atomic-write.ts";
import { type Phrase, UserError } from "../../text/phrase.ts";
import { plain } from "../../text/plain.ts";
import type { Invocation } from "../command.ts";
import { printWarning } from "../output.ts";
import { type BoardCommand, onBoard, taskJson } from "./command.ts";
import { help, said } from "./phrases.ts";

interface ImportFlags {
  independent?: boolean;
  tag?: string;
}

async function importFrom({ board, look, print }: BoardCommand, path: string, flags: ImportFlags): Promise<void> {
  const warn = (warning: Phrase): void => printWarning(warning, look.language);
  const { added, known } = await (await import("../../work/board/transfer.ts")).importPlan(board, path, {
    ...flags,
    warn,
  });
  print(
    () => ({ tasks: added.map(taskJson), known }),
    () => [said.imported(added.length, known.length)[look.language]],
  );
}

async function exportTo({ board, look, print }: BoardCommand, path: string | undefined, force: boolean): Promise<void> {
  const { plan, ids } = (await import("../../work/board/transfer.ts")).exportPlan(board);
  if (path !== undefined) {
    if (existsSync(path) && !force) throw new UserError(said.exists(path));
    writeAtomically(path, plan);
  }
  // A pipe gets the file as it is, and only a terminal needs to be kept from obeying it.
  const shown = (): string => (process.stdout.isTTY ? plain(plan) : plan).replace(/\n$/, "");
  print(
    () => ({ file: path ?? null, ids, plan }),
    () => [path === undefined ? shown() : plain(said.exported(ids.length, path)[look.language])],
  );
}

export function defineTransfers(tasks: Command, invocation: Invocation): void {
  const { language } = invocation;
  tasks
    .command("import")
    .description(help.import[language])
    .argument("<file>", help.source[language])
    .option("--independent", help.independent[language])
    .option("--tag <name>", help.tag[language])
    .action((path: string, flags: ImportFlags, command: Command) =>
      onBoard(command, invocation, (opened) => importFrom(opened, path, flags)),
    );
  tasks
    .command("export")
    .description(help.export[language])
    .argument("[file]", help.target[language])
    .option("--force", help.force[language])
    .action((path: string | undefined, { force = false }: { force?: boolean }, command: Command) =>
      onBoard(command, invocation, (opened) => exportTo(opened, path === "-" ? undefined : path, force)),
    );
}
