import * as z from "zod/mini";
import type { ListItem, PlanEdit } from "../plan/edit.ts";
import { TASK_STATUSES, type TaskStatus } from "../plan/task.ts";
import { argumentReader } from "../tools/arguments.ts";
import type { PlanToolName } from "./plan-tools.ts";
import { EXAMPLES } from "./wording.ts";

const OTHER_SPELLINGS: Record<TaskStatus, string[]> = {
  pending: ["todo", "to_do", "not_started", "待办", "未开始"],
  in_progress: ["inprogress", "started", "doing", "进行中"],
  completed: ["complete", "done", "finished", "完成", "已完成"],
  cancelled: ["canceled", "取消", "已取消"],
  blocked: ["受阻"],
};

function spellStatus(text: string): string {
  const word = text
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, "_");
  return TASK_STATUSES.find((status) => OTHER_SPELLINGS[status].includes(word)) ?? word;
}

const MAX_ITEMS = 1000;

const text = z.optional(z.string());
const id = z.optional(z.int());
const status = z.optional(z.pipe(z.pipe(z.string(), z.transform(spellStatus)), z.enum(TASK_STATUSES)));
const reason = z.optional(z.string().check(z.trim()));
const details = {
  text,
  content: text,
  check: text,
  once: z.optional(z.boolean()),
  files: z.optional(z.array(z.string())),
};
const item = z.union([z.string(), z.object({ ...details, id, status })]);
const items = z.array(item).check(z.maxLength(MAX_ITEMS));

/** The tools of other agents call the same field `text` or `content`, and models mix them up. */
function toItem(raw: z.infer<typeof item>): ListItem {
  if (typeof raw === "string") return { text: raw };
  const { content, ...fields } = raw;
  return { ...fields, text: raw.text ?? content ?? "" };
}

const readCreate = argumentReader(z.object({ tasks: items.check(z.minLength(1)), before: id }), EXAMPLES.create);
const readUpdate = argumentReader(
  z.object({ ...details, task_id: id, id, new_status: status, status, reason }),
  EXAMPLES.update,
);
const readWrite = argumentReader(z.object({ todos: items, reason }), EXAMPLES.write);
const readTodo = argumentReader(z.object({ items, reason }), EXAMPLES.todo);

function toUpdate(input: unknown): PlanEdit {
  const { task_id, id, new_status, status, content, reason, ...fields } = readUpdate(input);
  const taskId = task_id ?? id;
  const revision = { ...fields, text: fields.text ?? content, status: new_status ?? status };
  if (taskId === undefined) throw new Error(`task_id is missing. A valid call: ${EXAMPLES.update}`);
  if (new_status && status && new_status !== status) {
    throw new Error(`status and new_status disagree. A valid call: ${EXAMPLES.update}`);
  }
  if (Object.values(revision).every((value) => value === undefined)) {
    throw new Error(`Give new_status, text or check. A valid call: ${EXAMPLES.update}`);
  }
  return { kind: "update", id: taskId, ...revision, reason };
}

/** The edit that a plan call asks for. Throws a message for the model where the arguments have no one clear meaning. */
export function readEdit(name: Exclude<PlanToolName, "todo_list">, input: unknown): PlanEdit {
  switch (name) {
    case "todo_create": {
      const { tasks, before } = readCreate(input);
      return { kind: "add", tasks: tasks.map(toItem), before };
    }
    case "todo_update":
      return toUpdate(input);
    case "todo_write": {
      const { todos, reason } = readWrite(input);
      return { kind: "rewrite", items: todos.map(toItem), reason };
    }
    case "todo": {
      const { items, reason } = readTodo(input);
      return { kind: "rewrite", items: items.map(toItem), reason };
    }
  }
}
