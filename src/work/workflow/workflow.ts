import * as z from "zod/mini";
import { evidenceSchema } from "../../plan/schema.ts";
import type { Task, TaskStatus } from "../../plan/task.ts";

export const STEP_KINDS = ["run", "prompt", "approve"] as const;
export type StepKind = (typeof STEP_KINDS)[number];

/** A text of the file, with the line on which it starts. */
export interface Located {
  text: string;
  line: number;
}

export interface Step {
  id: string;
  line: number;
  kind: StepKind;
  /** The command, the request or the question. */
  body: Located;
  check?: Located;
  /** The check holds only when the step ends, so it is never run again. */
  once?: boolean;
  retries: number;
  /** The ids that this step waits for. Without it, the step waits for every step before it. */
  after?: string[];
}

export interface Workflow {
  /** What messages call the file. */
  path: string;
  /** Without a declaration, any input may be given. */
  inputs?: { name: string; line: number; default?: string }[];
  steps: Step[];
}

/** Values by the name of their variable. */
export type Variables = Readonly<Record<string, string>>;

/** The steps as a plan, whose rules say what waits for what. A step's task has its place, from 1, as its id. */
export function tasksOf(steps: readonly Step[], statusOf: (step: Step) => TaskStatus = () => "pending"): Task[] {
  const places = new Map(steps.map(({ id }, index) => [id, index + 1]));
  return steps.map((step, index) => ({
    id: index + 1,
    text: step.id,
    status: statusOf(step),
    author: "user",
    check: step.check?.text,
    once: step.once,
    after: step.after?.flatMap((id) => places.get(id) ?? []),
  }));
}

/** The steps that must have finished before `step` starts, however indirectly, in the order of the file. */
export function upstreamOf(step: Step, steps: readonly Step[]): Step[] {
  const byId = new Map(steps.map((each) => [each.id, each]));
  const reached = new Set([step]);
  let wholeUpTo = 0;
  for (const each of reached) {
    for (const id of each.after ?? []) reached.add(byId.get(id) ?? step);
    if (each.after) continue;
    const place = steps.indexOf(each, wholeUpTo);
    for (const earlier of steps.slice(wholeUpTo, Math.max(place, 0))) reached.add(earlier);
    wholeUpTo = Math.max(wholeUpTo, place);
  }
  return steps.filter((each) => each !== step && reached.has(each));
}

/** `running` is what a crash or an interrupt leaves. The last three wait for a person. */
const STATES = ["running", "done", "failed", "error", "needs_approval", "needs_input", "needs_review"] as const;

export const recordSchema = z.object({
  id: z.string(),
  /** Of all that the result depends on, apart from the steps upstream. */
  fingerprint: z.string(),
  state: z.enum(STATES),
  /** A command's standard output, or an agent's answer. */
  output: z.string(),
  /** The output was too long, and its middle is missing. */
  clipped: z.optional(z.boolean()),
  /** Why the step failed, or what it asks. Of a step that is done: the functions that its agent left untested. */
  reason: z.optional(z.string()),
  attempts: z.number(),
  evidence: z.optional(evidenceSchema),
  /** An agent's, to go on with: a fresh one would take what the last one changed for its start. */
  conversation: z.optional(z.string()),
  /** When the record was made, in ISO 8601. */
  time: z.string(),
});

/** What is known of one step. It is plain JSON. */
export type StepRecord = z.infer<typeof recordSchema>;
export type StepState = StepRecord["state"];
export type StepResult = Omit<StepRecord, "id" | "fingerprint" | "time">;

/** By the step's id. */
export type Records = ReadonlyMap<string, StepRecord>;
