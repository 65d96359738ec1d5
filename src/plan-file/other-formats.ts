// The plans of other tools: Task Master's tasks.json, Ralph's prd.json and GSD's <task> elements. None marks a check.
import { existsSync } from "node:fs";
import * as z from "zod/mini";
import type { NewTask } from "../plan/task.ts";
import { atLine } from "../system/phrases.ts";
import { oneLine } from "../text/clip.ts";
import { isRecord } from "../text/json.ts";
import { messageOf, type Phrase, UserError, type Warn } from "../text/phrase.ts";
import { type PlanItem, sectionOf } from "./parse.ts";
import { doubted, foreign } from "./phrases.ts";

/** A task on its way to a board. */
export interface Entry extends Omit<NewTask, "files">, Pick<PlanItem, "optional" | "section" | "notes"> {
  status: "pending" | "completed" | "cancelled" | "blocked";
  reason?: string;
  /** Places in the list, from 0. Without it, the file says nothing of what the task waits for. */
  after?: number[];
  /** Says where in the file a fault of this task is. */
  locate(fault: Phrase): Phrase;
}

const MAX_TITLE_LENGTH = 200;

const id = z.union([z.string(), z.number()]);
const prose = z.nullish(z.union([z.string(), z.array(z.string())]));
const ids = z.nullish(z.array(id));

const subtask = z.object({
  id,
  title: z.string(),
  status: z.nullish(z.string()),
  dependencies: ids,
  description: prose,
  details: prose,
  testStrategy: prose,
});
const taskMaster = z.object({ tasks: z.array(z.extend(subtask, { subtasks: z.nullish(z.array(subtask)) })) });

const ralph = z.object({
  userStories: z.array(
    z.object({
      id,
      title: z.string(),
      passes: z.nullish(z.boolean()),
      priority: z.catch(z.coerce.number(), Number.MAX_SAFE_INTEGER),
      dependsOn: ids,
      description: prose,
      acceptanceCriteria: prose,
      notes: prose,
    }),
  ),
});

const STATUSES = new Map<string, Entry["status"]>([
  ["done", "completed"],
  ["completed", "completed"],
  ["cancelled", "cancelled"],
  ["deferred", "blocked"],
  ["blocked", "blocked"],
]);

function parsed<Value>(schema: z.ZodMiniType<Value>, json: unknown, path: string): Value {
  const result = schema.safeParse(json);
  if (result.success) return result.data;
  throw new UserError(foreign.badField(path, z.core.toDotPath(result.error.issues[0]?.path ?? [])));
}

/** Each part under the name that the file gives it. */
const notesOf = (parts: Record<string, z.infer<typeof prose>>): string | undefined =>
  Object.entries(parts)
    .map(([name, part]) => [name, Array.isArray(part) ? part.map((each) => `- ${each}`).join("\n") : part?.trim()])
    .flatMap(([name, part]) => (part ? `${name}:\n${part}` : []))
    .join("\n\n") || undefined;

/** An entry with the file's own ids. */
type Named = Omit<Entry, "after" | "locate"> & { id: string; waitsFor?: string[] };

function linked(named: readonly Named[], path: string, warn: Warn): Entry[] {
  const places = new Map(named.map((each, place) => [each.id, place]));
  return named.map(({ id, waitsFor, ...entry }) => {
    const locate = (fault: Phrase): Phrase => foreign.atTask(path, id, fault);
    for (const name of waitsFor ?? []) if (!places.has(name)) warn(locate(foreign.noSuchTask(name)));
    return { ...entry, after: waitsFor?.flatMap((name) => places.get(name) ?? []), locate };
  });
}

/** A task comes after its subtasks and waits for them, and they wait for all that it waits for. */
function ofTaskMaster({ tasks }: z.infer<typeof taskMaster>): Named[] {
  const named = ({
    title,
    status: given,
    description,
    details,
    testStrategy,
  }: z.infer<typeof subtask>): Omit<Named, "id"> => {
    const status = STATUSES.get(given?.toLowerCase() ?? "") ?? "pending";
    const reason = status === "blocked" ? (given ?? undefined) : undefined;
    return { text: title, status, reason, notes: notesOf({ description, details, testStrategy }) };
  };
  return tasks.flatMap((task) => {
    const whole = named(task);
    const inherited = (task.dependencies ?? []).map(String);
    const siblings = new Set(task.subtasks?.map((part) => String(part.id)));
    const fullId = (name: string | number): string =>
      siblings.has(String(name)) ? `${task.id}.${name}` : String(name);
    const parts = (task.subtasks ?? []).map((part): Named => {
      const own = named(part);
      // Work that is closed or put off as a whole is not to be taken up in parts.
      const { status, reason } = own.status === "pending" ? whole : own;
      const waitsFor = [...inherited, ...(part.dependencies ?? []).map(fullId)];
      return { ...own, status, reason, id: fullId(part.id), section: sectionOf([task.title]), waitsFor };
    });
    return [...parts, { ...whole, id: String(task.id), waitsFor: [...inherited, ...parts.map((part) => part.id)] }];
  });
}

const ofRalph = ({ userStories }: z.infer<typeof ralph>): Named[] =>
  userStories
    .toSorted((a, b) => a.priority - b.priority)
    .map(({ id, title, passes, dependsOn, description, acceptanceCriteria, notes }) => ({
      id: String(id),
      text: title,
      status: passes ? "completed" : "pending",
      notes: notesOf({ description, acceptanceCriteria, notes }),
      waitsFor: dependsOn?.map(String),
    }));

function ofJson(text: string, path: string, warn: Warn, tag: string | undefined): Named[] {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new UserError(foreign.notJson(path, oneLine(messageOf(error))), { cause: error });
  }
  if (!isRecord(json)) return [];
  if ("userStories" in json) return ofRalph(parsed(ralph, json, path));
  const lists = Array.isArray(json.tasks) ? { master: json } : json;
  const tags = Object.entries(lists).flatMap(([name, list]) => (isRecord(list) && "tasks" in list ? name : []));
  if (tags.length === 0) return [];
  const chosen = tag ?? (tags.length === 1 ? tags.join("") : "master");
  if (!tags.includes(chosen)) throw new UserError(foreign.noSuchTag(path, chosen, tags));
  if (tag === undefined && tags.length > 1) warn(foreign.otherTags(path, chosen, tags));
  return ofTaskMaster(parsed(taskMaster, new Map(Object.entries(lists)).get(chosen), path));
}

const TASKS = /^[ \t]*<tasks>[ \t]*$/im;
const TASK = /^[ \t]*<task(?:[ \t][^>\n]*)?>/i;
const FENCE = /^[ \t]*(?:```|~~~)/;

function elementOf(source: string, name: string): string | undefined {
  const [start, end] = [source.indexOf(`<${name}>`), source.indexOf(`</${name}>`)];
  return start >= 0 && end > start ? source.slice(start + name.length + 2, end).trim() : undefined;
}

/** The elements hold Markdown and code with no escaping, so no XML parser reads them. */
function ofGsd(text: string, path: string, warn: Warn): Entry[] {
  const blocks: { line: number; lines: string[]; isClosed?: boolean }[] = [];
  let isInCode = false;
  for (const [index, line] of text.split("\n").entries()) {
    const isOutside = blocks.at(-1)?.isClosed ?? blocks.length === 0;
    if (isOutside && FENCE.test(line)) isInCode = !isInCode;
    if (!isInCode && TASK.test(line)) blocks.push({ line: index + 1, lines: [] });
    const block = blocks.at(-1);
    if (!block || block.isClosed) continue;
    block.lines.push(line);
    block.isClosed = /<\/task>\s*$/i.test(line);
  }
  // GSD marks a plan as done by writing a summary beside it.
  const isDone = path.endsWith("PLAN.md") && existsSync(path.replace(/PLAN\.md$/, "SUMMARY.md"));
  const open = isDone ? "completed" : "pending";
  const plans = /^depends_on:[ \t]*(?:\[([^\]\n]+)\]|((?:\n[ \t]*-[ \t].*)+))/m.exec(text);
  if (plans && blocks.length > 0 && !isDone)
    warn(foreign.otherPlans(path, oneLine(plans[1] ?? plans[2] ?? "", MAX_TITLE_LENGTH)));
  const objective = elementOf(text, "objective")?.split("\n", 1) ?? [];
  const verified = blocks
    .filter(({ lines }) => lines.some((line) => line.includes("<verify>")))
    .map(({ line }) => line);
  if (verified.length > 0) warn(doubted(path, verified, "verifyElements"));
  const entries = blocks.map(({ line, lines }): Entry => {
    const source = lines.join("\n");
    const body = source
      .replace(TASK, "")
      .replace(/<\/task>\s*$/i, "")
      .trim();
    const title = ["name", "decision", "what-built", "action"].map((name) => elementOf(body, name)).find(Boolean);
    // A checkpoint is for a person, so no worker may take it.
    const reason = isDone ? undefined : /type=["']?(checkpoint[\w:-]*)/i.exec(lines[0] ?? "")?.[1];
    return {
      text: oneLine(title ?? body, MAX_TITLE_LENGTH),
      status: reason ? "blocked" : open,
      reason,
      section: sectionOf(objective),
      notes: body,
      locate: (fault) => atLine(path, line, fault),
    };
  });
  const ending = notesOf({
    verification: elementOf(text, "verification"),
    success_criteria: elementOf(text, "success_criteria"),
  });
  const last = entries.at(-1);
  if (!last || !ending) return entries;
  const after = [...entries.keys()];
  return [...entries, { ...last, text: "Verification", status: open, reason: undefined, notes: ending, after }];
}

/** Undefined for a text that is none of these formats. */
export function readOtherFormat(text: string, path: string, warn: Warn, tag?: string): Entry[] | undefined {
  if (/\.json$/i.test(path) || /^\s*\{\s*"/.test(text)) {
    const named = ofJson(text, path, warn, tag);
    if (named.length === 0) throw new UserError(foreign.noTasks(path));
    return linked(named, path, warn);
  }
  const entries = TASKS.test(text) || /^<task\s+type=/im.test(text) ? ofGsd(text, path, warn) : [];
  return entries.length > 0 ? entries : undefined;
}
