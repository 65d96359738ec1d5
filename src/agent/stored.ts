import * as z from "zod/mini";
import { patched, patchSchema } from "../journal/patch.ts";
import { type JournalHeader, readJournal } from "../journal/read.ts";
import { IMAGE_TYPES } from "../models/image.ts";
import { TEST_CHANGE_KINDS } from "../plan/findings.ts";
import { STATUSES } from "../plan/outcome.ts";
import {
  evidenceSchema,
  findingSchema,
  scrutinyFields,
  taskSchema,
  verdictSchema,
  witnessSchema,
} from "../plan/schema.ts";
import { TASK_STATUSES, type Task } from "../plan/task.ts";
import type { SavedPlanner } from "../planner/options.ts";
import { isRecord } from "../text/json.ts";
import type { AgentEvent } from "./events.ts";

const string = z.string();
const number = z.number();
const strings = z.array(string);
const maybeString = z.optional(string);
const taskId = z.optional(number);
const status = z.enum(TASK_STATUSES);
const purpose = z.enum(["completion", "recheck", "goal", "baseline", "suite"]);
const usage = z.object({ inputTokens: number, cachedTokens: number, outputTokens: number, cost: z.optional(number) });
const images = z.optional(z.array(z.object({ mediaType: z.enum(IMAGE_TYPES), data: string })));
const call = { callId: string, name: string, subject: string };

const message = z.object({
  role: z.literal("assistant"),
  text: string,
  calls: z.array(
    z.object({ id: string, name: string, arguments: string, fault: z.optional(z.enum(["cut_off", "not_json"])) }),
  ),
  replay: z.optional(z.object({ model: string, data: z.unknown() })),
});

const parameters = z.object({ type: z.literal("object") });

/** The plans of one journal share the tasks that did not change, so each is tested once. */
const soundTasks = new WeakSet<object>();
const task = z.custom<Task>(
  (value) =>
    isRecord(value) && (soundTasks.has(value) || (taskSchema.safeParse(value).success && soundTasks.add(value))),
);

const change = z.discriminatedUnion("kind", [
  z.object({ taskId: number, kind: z.literal("added") }),
  z.object({ taskId: number, kind: z.literal("moved") }),
  z.object({ taskId: number, kind: z.literal("status"), from: status, to: status }),
  z.object({ taskId: number, kind: z.literal("reworded"), from: string, to: string }),
  z.object({ taskId: number, kind: z.literal("check"), from: maybeString, to: maybeString }),
]);

const outcome = z.object({
  status: z.enum(STATUSES),
  answer: string,
  conversation: z.nullable(string),
  rounds: number,
  exitCode: number,
  reasons: strings,
  witnesses: z._default(z.array(witnessSchema), []),
  ...scrutinyFields,
  findings: z._default(z.array(findingSchema), []),
  tasks: z.array(z.extend(taskSchema, { check: z.nullable(string), verdict: z.nullable(verdictSchema) })),
  goal: z.array(z.object({ check: string, verdict: z.nullable(verdictSchema), before: z.nullable(verdictSchema) })),
  filesChanged: strings,
  usage,
});

type Fields<Type> = Omit<Extract<AgentEvent, { type: Type }>, "type" | "time">;

/** Its type makes the compiler insist on a schema for every kind of event. */
const FIELDS: { [Type in AgentEvent["type"]]: z.ZodMiniType<Fields<Type>> } = {
  prompt: z.object({
    system: string,
    tools: z.array(z.object({ name: string, description: string, parameters })),
    profile: z.optional(z.object({ name: string, tools: strings })),
  }),
  turn_started: z.object({ conversation: string, model: string, goal: strings }),
  turn_ended: z.object({ outcome }),
  memory_saved: z.object({ section: string, content: string }),
  subagent: z.object({ callId: string, event: z.custom<AgentEvent>((event) => isRecord(event) && isEvent(event)) }),
  request: z.object({ text: string, images, typed: maybeString, attached: z.optional(strings) }),
  note: z.object({ text: string }),
  text: z.object({ text: string }),
  retry: z.object({ cause: string, attempt: number, waitMs: number }),
  reply: z.object({ message, stop: z.enum(["done", "length", "pause", "refusal"]), usage }),
  tool_started: z.object({ ...call, effect: z.enum(["read", "write", "run"]), diff: maybeString }),
  tool_finished: z.object({ ...call, text: string, isError: z.boolean(), images }),
  compaction_started: z.object({}),
  compacted: z.object({ text: string, usage }),
  warning: z.object({ message: string }),
  plan_changed: z.object({
    by: z.enum(["model", "user", "harness"]),
    tasks: z.array(task),
    changes: z.array(change),
    reason: maybeString,
  }),
  plan_cleared: z.object({}),
  watch_partial: z.object({}),
  check_started: z.object({ command: string, purpose, taskId }),
  check_finished: z.object({ evidence: evidenceSchema, purpose, taskId, reused: z.boolean() }),
  files_changed: z.object({ paths: strings, taskId, before: maybeString, after: maybeString }),
  test_edited: z.object({ change: z.object({ path: string, kind: z.enum(TEST_CHANGE_KINDS) }) }),
  comparing: z.object({ command: string, side: z.enum(["start", "originals", "control", "probe", "counter_example"]) }),
  compared: z.object({ witnesses: z.array(witnessSchema), telling: strings }),
  undone: z.object({ paths: strings, taskId, isRedo: z.optional(z.boolean()) }),
  accepted: z.object({ path: string }),
  test_changed: z.object({ change: z.object({ path: string, kind: z.enum(TEST_CHANGE_KINDS) }) }),
  protected_changed: z.object({ path: string }),
  check_dodged: z.object({ taskId: number, command: string, how: z.enum(["cancelled", "replaced"]) }),
  reminder: z.object({}),
  drift: z.object({ cause: z.enum(["check_keeps_failing", "call_repeats", "outside_files"]), subject: string, taskId }),
  sent_back: z.object({
    count: number,
    openTasks: z.array(number),
    failingGoals: strings,
    protectedPaths: strings,
    causes: z.optional(strings),
    brokenTests: z.optional(strings),
  }),
};

const isEventType = (type: unknown): type is AgentEvent["type"] =>
  typeof type === "string" && Object.hasOwn(FIELDS, type);

/** It only tests the record. A parsed copy would have its keys in another order, and so would every later request. */
export function isEvent(record: Record<string, unknown>): record is Record<string, unknown> & AgentEvent {
  return isEventType(record.type) && typeof record.time === "string" && FIELDS[record.type].safeParse(record).success;
}

export interface StoredConversation {
  header: JournalHeader;
  events: AgentEvent[];
  /** The planner as it was at the last line. */
  planner: SavedPlanner | undefined;
}

/** Reads a journal whole, with `secrets` back in their places. A type of event that a later release added is passed over. */
export function readConversation(path: string, secrets: readonly string[] = []): StoredConversation {
  const events: AgentEvent[] = [];
  let fields: Record<string, unknown> = {};
  const header = readJournal(
    path,
    ({ planner, patch, ...record }) => {
      // Version 1 stores each field of the planner that changed, whole.
      if (isRecord(planner)) fields = { ...fields, ...planner };
      if (patch !== undefined) {
        const edits = patchSchema.safeParse(patch).data;
        const next = edits && patched(fields, edits);
        if (!next) return false;
        fields = next;
      }
      if (record.type === "plan_changed") record.tasks ??= fields.tasks;
      const { type, outcome } = record.type === "subagent" && isRecord(record.event) ? record.event : record;
      if (isRecord(outcome)) Object.assign(outcome, { findings: [], witnesses: [], ...outcome });
      if (!isEventType(type)) return typeof type === "string";
      return isEvent(record) && events.push(record) > 0;
    },
    secrets,
  );
  const { version } = fields;
  return { header, events, planner: typeof version === "number" ? { ...fields, version } : undefined };
}
