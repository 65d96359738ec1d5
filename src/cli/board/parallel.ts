// Connects parallel work to this machine's settings and to the screen.
import { stamped } from "../../agent/events.ts";
import { phrases } from "../../report/phrases.ts";
import type { Settings } from "../../settings/load.ts";
import type { Phrase } from "../../text/phrase.ts";
import { plain } from "../../text/plain.ts";
import { styleFor } from "../../text/style.ts";
import { createWorkersView } from "../../ui/workers.ts";
import type { WorkEvent } from "../../work/board/work.ts";
import type { Means, Progress } from "../../work/parallel/site.ts";
import { printJson } from "../output.ts";
import { agentSetupOf } from "../setup.ts";
import type { OutputFlags } from "../unattended.ts";
import { checkTimeoutMs, withUsersShell } from "../users-shell.ts";
import { taskJson } from "./command.ts";

export interface Display {
  onProgress(progress: Progress): void;
  onEvent(event: WorkEvent): void;
  onLeft(ids: readonly number[]): void;
  say(note: Phrase): void;
  warn(note: Phrase): void;
}

export async function withDisplay<Value>(
  { language }: Settings,
  flags: OutputFlags,
  work: (display: Display) => Promise<Value>,
): Promise<Value> {
  const look = { style: styleFor(process.stderr, process.env), language };
  // Events on the same terminal would come between the rows and their erasing.
  const isLive = process.stderr.isTTY && process.env.TERM !== "dumb" && !(flags.events && process.stdout.isTTY);
  const view = createWorkersView(process.stderr, look, isLive === true);
  try {
    return await work({
      onProgress(progress): void {
        view.onProgress(progress);
        if (!flags.events) return;
        if (progress.type === "agent") printJson({ ...progress.event, boardTask: progress.task.id });
        else printJson(stamped({ ...progress, task: taskJson(progress.task) }));
      },
      onEvent(event): void {
        if (event.type === "task_ended") view.onEnded(event.task);
        if (flags.events && "task" in event) printJson(stamped({ type: event.type, task: taskJson(event.task) }));
      },
      onLeft: view.onLeft,
      say: (note) => view.print([plain(note[language])]),
      warn: (note) => view.print([look.style("yellow", phrases.warning[language] + plain(note[language]))]),
    });
  } finally {
    view.close();
  }
}

export const meansOf = (settings: Settings, prepare: string | undefined): Omit<Means, "onProgress"> => ({
  setup: agentSetupOf(settings),
  prepare,
  checkTimeoutMs: checkTimeoutMs(settings),
  withShell: (workspace, work) => withUsersShell({ ...settings, workspace }, work),
});
