// Many tasks at once: a line for each that is under way, redrawn on a terminal, and a line for each change in a pipe.
import { duration } from "../text/figures.ts";
import { plain, plainLine } from "../text/plain.ts";
import type { Look } from "../text/style.ts";
import type { BoardTask } from "../work/board/task.ts";
import type { Progress, TaskState } from "../work/parallel/site.ts";
import { headline } from "./board.ts";
import { cut } from "./chat/layout.ts";
import { boardWords, TASK_STATE_WORDS } from "./phrases.ts";

const REDRAW_MS = 250;

type Screen = Pick<NodeJS.WriteStream, "write"> & { columns?: number; rows?: number };

interface Row {
  task: BoardTask;
  state: TaskState;
  since: number;
  worker?: string;
  doing?: string;
}

export interface WorkersView {
  onProgress(progress: Progress): void;
  onEnded(task: BoardTask): void;
  onLeft(ids: readonly number[]): void;
  /** Prints above the rows. */
  print(lines: readonly string[]): void;
  close(): void;
}

export function createWorkersView(screen: Screen, look: Look, isLive: boolean): WorkersView {
  const { style, language } = look;
  const rows = new Map<number, Row>();
  let drawn = 0;

  function rowLine({ task, state, since, worker, doing }: Row): string {
    const facts = [
      duration(Math.floor((Date.now() - since) / 1000) * 1000),
      worker && plainLine(worker),
      state === "working" && doing,
    ];
    const word = style(state === "working" ? "cyan" : "yellow", `[${TASK_STATE_WORDS[state][language]}]`);
    return `  #${task.id} ${plainLine(task.text, 40)}  ${word}  ${style("dim", facts.filter(Boolean).join("  "))}`;
  }

  /** Rows that wrapped or scrolled away could not be erased. */
  function print(lines: readonly string[]): void {
    const room = Math.max(1, (screen.rows || 24) - 2);
    const all = isLive ? [...rows.values()] : [];
    const live = all.slice(0, room).map((row) => cut(rowLine(row), (screen.columns || 80) - 1));
    if (all.length > room) live.push(`  +${all.length - room}`);
    const text = (drawn > 0 ? `\x1b[${drawn}A\r\x1b[J` : "") + [...lines, ...live].map((line) => `${line}\n`).join("");
    drawn = live.length;
    if (text) screen.write(text);
  }

  const timer = isLive ? setInterval(() => print([]), REDRAW_MS).unref() : undefined;
  const listed = (reasons: readonly string[]): string[] =>
    reasons.map((reason) => `    ${plain(reason).replaceAll("\n", "\n    ")}`);

  return {
    print,
    onProgress(progress): void {
      const { task } = progress;
      const row = rows.get(task.id);
      if (progress.type === "agent") {
        const { event } = progress;
        if (row && event.type === "tool_started") row.doing = plainLine(`${event.name} ${event.subject}`, 200);
        if (row && event.type === "check_started") row.doing = plainLine(event.command, 200);
        if (event.type === "warning") print([`#${task.id} ${style("yellow", plain(event.message))}`]);
        return;
      }
      const { state, worker, reasons = [] } = progress;
      if (row?.state === state && row.worker === worker) return;
      rows.set(task.id, { task, state, worker, since: row?.since ?? Date.now() });
      if (!isLive || state === "sent_back")
        print([
          `#${task.id} ${plainLine(task.text, 200)}  [${TASK_STATE_WORDS[state][language]}]${worker ? `  ${plainLine(worker)}` : ""}`,
          ...listed(reasons),
        ]);
    },
    onLeft(ids): void {
      for (const id of ids) rows.delete(id);
    },
    onEnded(task): void {
      rows.delete(task.id);
      const place = task.commit?.slice(0, 8) ?? (task.branch && boardWords.branch[language] + plainLine(task.branch));
      const head = [headline(task, look), place && style("dim", place)].filter(Boolean).join("  ");
      print([head, ...listed(task.reason ? [task.reason] : [])]);
    },
    close(): void {
      clearInterval(timer);
      rows.clear();
      print([]);
    },
  };
}
