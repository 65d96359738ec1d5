import * as z from "zod/mini";
import { evidenceSchema } from "../../plan/schema.ts";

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
  /** Why the step failed, or what it asks. */
  reason: z.optional(z.string()),
  attempts: z.number(),
  evidence: z.optional(evidenceSchema),
  /** An agent's, to go on with: a fresh one would take what the last one bent for its baseline. */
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
