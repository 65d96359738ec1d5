import type { Command } from "commander";
import { isOpen, TASK_STATUSES } from "../../plan/task.ts";
import { readValue } from "../../settings/table.ts";
import { oneOf } from "../../settings/values.ts";
import { UserError } from "../../text/phrase.ts";
import { renderList } from "../../ui/board.ts";
import { boardWords } from "../../ui/phrases.ts";
import { claimable } from "../../work/board/claims.ts";
import { addTask, cancelTask, type Draft, editTask } from "../../work/board/edits.ts";
import type { BoardTask } from "../../work/board/task.ts";
import type { Invocation } from "../command.ts";
import { readCheck, readId, readIds, readReason } from "./arguments.ts";
import { type BoardCommand, onBoard, taskJson } from "./command.ts";
import { help, said } from "./phrases.ts";

const FILTERS = ["open", "ready", ...TASK_STATUSES] as const;

function listTasks({ board, look, print }: BoardCommand, filter?: (typeof FILTERS)[number]): void {
  const all = board.read((tasks) => tasks.all());
  const ready = new Set(claimable(all).map((task) => task.id));
  const fits = (task: BoardTask): boolean =>
    filter === "open" ? isOpen(task) : filter === "ready" ? ready.has(task.id) : task.status === filter;
  const shown = filter ? all.filter(fits) : all;
  const completed = all.filter((task) => task.status === "completed").length;
  const total = all.length > 0 ? boardWords.total(completed, all.length, ready.size) : boardWords.empty;
  print(
    () => ({
      board: board.path,
      tasks: shown.map((task) => Object.assign(taskJson(task), { ready: ready.has(task.id), evidence: undefined })),
    }),
    () => [...renderList(shown, ready, look), total[look.language]],
  );
}

interface EditFlags {
  text?: string;
  check?: string | false;
  after?: number[];
  reopen?: boolean;
}

/** The commands that read and write the tasks themselves. */
export function defineEdits(tasks: Command, invocation: Invocation): void {
  const { language } = invocation;
  tasks
    .command("add")
    .description(help.add[language])
    .argument("<text...>", help.text[language])
    .option("--check <command>", help.check[language], readCheck)
    .option("--after <ids>", help.after[language], readIds)
    .action((words: string[], { check, after }: Omit<Draft, "text">, command: Command) =>
      onBoard(command, invocation, async ({ board, printTask }) =>
        printTask(await addTask(board, { text: words.join(" "), check, after }, "user")),
      ),
    );
  tasks
    .command("list")
    .description(help.list[language])
    .option(`--status <${FILTERS.join("|")}>`, help.status[language], (word: string) =>
      readValue(oneOf(...FILTERS), word, "--status"),
    )
    .action(({ status }: { status?: (typeof FILTERS)[number] }, command: Command) =>
      onBoard(command, invocation, (opened) => listTasks(opened, status)),
    );
  tasks
    .command("show")
    .description(help.show[language])
    .argument("<id>", help.id[language], readId)
    .action((id: number, _: unknown, command: Command) =>
      onBoard(command, invocation, ({ board, printTask }) => printTask(board.read((each) => each.get(id)))),
    );
  tasks
    .command("edit")
    .description(help.edit[language])
    .argument("<id>", help.id[language], readId)
    .argument("[text...]", help.text[language])
    .option("--text <text>", help.text[language])
    .option("--check <command>", help.check[language], readCheck)
    .option("--no-check", help.noCheck[language])
    .option("--after <ids>", help.after[language], readIds)
    .option("--reopen", help.reopen[language])
    .action((id: number, words: string[], { text, check, after, reopen }: EditFlags, command: Command) =>
      onBoard(command, invocation, async ({ board, printTask }) => {
        const parts = text === undefined ? words : [text, ...words];
        const worded = parts.length > 0 ? parts.join(" ") : undefined;
        const amendment = { text: worded, check: check === false ? null : check, after, reopen };
        if (Object.values(amendment).every((value) => value === undefined)) throw new UserError(said.nothingToEdit);
        printTask(await editTask(board, id, amendment));
      }),
    );
  tasks
    .command("cancel")
    .description(help.cancel[language])
    .argument("<id>", help.id[language], readId)
    .option("--reason <text>", help.reason[language], readReason)
    .action((id: number, { reason }: { reason?: string }, command: Command) =>
      onBoard(command, invocation, ({ board, printTask }) => printTask(cancelTask(board, id, reason))),
    );
}
