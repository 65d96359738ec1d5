import type { Command } from "commander";
import type { Settings } from "../../settings/load.ts";
import type { SettingValues } from "../../settings/table.ts";
import type { Phrase } from "../../text/phrase.ts";
import { plain } from "../../text/plain.ts";
import { type Look, styleFor } from "../../text/style.ts";
import { renderTask } from "../../ui/board.ts";
import { type Board, withBoard } from "../../work/board/board.ts";
import { isClaimable } from "../../work/board/claims.ts";
import type { BoardTask } from "../../work/board/task.ts";
import type { Invocation } from "../command.ts";
import { printJson } from "../output.ts";
import { settingsFor } from "../setup.ts";

/** What each `tasks` command works with. */
export interface BoardCommand {
  board: Board;
  settings: Settings;
  look: Look;
  /** With `--json` the object, and otherwise the lines. */
  print(json: () => object, lines: () => string[]): void;
  printTask(task: BoardTask, extra?: object): void;
  /** Says on standard error why the command did not do its job. */
  fail(why: Phrase, exitCode: number): void;
}

/** A task as `--json` shows it. As in an outcome, what scripts test most is null where there is none. */
export const taskJson = (task: BoardTask): Record<string, unknown> => ({
  id: task.id,
  text: task.text,
  status: task.status,
  check: task.check ?? null,
  verdict: task.evidence?.verdict ?? null,
  owner: task.owner ?? null,
  after: task.after,
  author: task.author,
  folder: task.folder,
  once: task.once,
  section: task.section,
  notes: task.notes,
  reason: task.reason,
  conversation: task.conversation,
  branch: task.branch,
  commit: task.commit,
  evidence: task.evidence,
});

export function onBoard(
  command: Command,
  invocation: Invocation,
  work: (opened: BoardCommand) => Promise<void> | void,
): Promise<void> {
  const { json, lang, checkTimeout, sandbox, sandboxNetwork, trust } = command.optsWithGlobals<
    SettingValues & { json?: boolean }
  >();
  const settings = settingsFor({ lang, checkTimeout, sandbox, sandboxNetwork, trust }, invocation);
  const look = { style: styleFor(process.stdout, process.env), language: settings.language };
  function print(object: () => object, lines: () => string[]): void {
    if (json) printJson(object());
    else process.stdout.write([...lines(), ""].join("\n"));
  }
  return withBoard({ home: settings.home, cwd: settings.workspace }, (board) =>
    work({
      board,
      settings,
      look,
      print,
      printTask(task, extra): void {
        const ready = board.read((tasks) => isClaimable(tasks, task));
        print(
          () => ({ ...taskJson(task), ready, ...extra }),
          () => renderTask(task, look, ready),
        );
      },
      fail(why, exitCode): void {
        process.stderr.write(`${plain(why[look.language])}\n`);
        invocation.exitCode = exitCode;
      },
    }),
  );
}
