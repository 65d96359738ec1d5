import { isOpen, TASK_STATUSES } from "../../plan/task.ts";
import { boardWords } from "../../ui/board/phrases.ts";
import { renderList } from "../../ui/board/tasks.ts";
import { claimable } from "../../work/board/claims.ts";
import type { BoardTask } from "../../work/board/task.ts";
import { type Desk, taskJson } from "./desk.ts";

export const FILTERS = ["open", "ready", ...TASK_STATUSES] as const;

export function listTasks({ board, look, print }: Desk, filter?: (typeof FILTERS)[number]): void {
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
