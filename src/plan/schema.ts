import * as z from "zod/mini";
import type { Finding, Witness } from "./findings.ts";
import { PROBE_RESULTS } from "./findings.ts";
import { type Evidence, TASK_STATUSES, type Task } from "./task.ts";

const authorSchema = z.enum(["user", "model"]);
export const verdictSchema = z.enum(["passed", "failed", "could_not_run"]);

export const evidenceSchema = z.object({
  command: z.string(),
  author: authorSchema,
  verdict: verdictSchema,
  exitCode: z.nullable(z.number()),
  output: z.string(),
  time: z.string(),
  durationMs: z.number(),
  isWitness: z.optional(z.boolean()),
  ranNoTest: z.optional(z.boolean()),
}) satisfies z.ZodMiniType<Evidence>;

/** A task as it is stored. */
export const taskSchema = z.object({
  id: z.number(),
  text: z.string(),
  status: z.enum(TASK_STATUSES),
  author: authorSchema,
  check: z.optional(z.string()),
  once: z.optional(z.boolean()),
  files: z.optional(z.array(z.string())),
  after: z.optional(z.array(z.number())),
  reason: z.optional(z.string()),
  evidence: z.optional(evidenceSchema),
}) satisfies z.ZodMiniType<Task>;

export const goalSchema = z.object({
  command: z.string(),
  before: z.optional(verdictSchema),
  evidence: z.optional(evidenceSchema),
});

/** A kind that a later release added is kept as it is. */
export const findingSchema = z.object({
  kind: z.custom<Finding["kind"]>((kind) => typeof kind === "string"),
  message: z.string(),
  path: z.optional(z.string()),
  line: z.optional(z.number()),
  test: z.optional(z.string()),
  check: z.optional(z.string()),
  task: z.optional(z.number()),
  isNew: z.optional(z.boolean()),
});

export const witnessSchema = z.object({
  check: z.string(),
  test: z.optional(z.string()),
  path: z.optional(z.string()),
  line: z.optional(z.number()),
  failure: z.enum(["assertion", "missing"]),
}) satisfies z.ZodMiniType<Witness>;

export const scrutinyFields = {
  probes: z.optional(
    z.array(
      z.object({
        path: z.string(),
        name: z.string(),
        line: z.number(),
        endLine: z.number(),
        result: z.enum(PROBE_RESULTS),
        check: z.optional(z.string()),
        test: z.optional(z.string()),
      }),
    ),
  ),
  refutation: z.optional(
    z.object({
      parts: z.array(
        z.object({
          quote: z.string(),
          witness: z.optional(witnessSchema),
          counterExample: z.optional(z.object({ command: z.string(), stillFails: z.boolean() })),
        }),
      ),
      tokens: z.number(),
      cutShort: z.optional(z.string()),
    }),
  ),
};
