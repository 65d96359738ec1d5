import * as z from "zod/mini";
import { evidenceSchema, goalSchema, taskSchema } from "../plan/schema.ts";
import { watchState } from "../proof/watch-state.ts";
import { UserError } from "../text/phrase.ts";
import type { SavedPlanner } from "./options.ts";
import { phrases } from "./phrases.ts";
import { PLAN_MODES, PLAN_TOOL_STYLES } from "./rules.ts";

const VERSION = 1;

const strings = z.array(z.string());

/** Fields are replaced, never mutated, so a journal finds what changed by comparing them. */
const stateSchema = z.object({
  version: z.literal(VERSION),
  rules: z.object({
    mode: z.enum(PLAN_MODES),
    style: z.enum(PLAN_TOOL_STYLES),
    protect: strings,
    mayChange: strings,
    requireProof: z.boolean(),
  }),
  tasks: z.array(taskSchema),
  goal: z.array(goalSchema),
  ledger: z.array(
    z.object({
      command: z.string(),
      misses: z.number(),
      turned: z.boolean(),
      failedFor: z.optional(z.number()),
      pass: z.optional(evidenceSchema),
    }),
  ),
  dodges: z.array(z.object({ taskId: z.number(), command: z.string(), how: z.enum(["cancelled", "replaced"]) })),
  /** Completing one of these again is no progress. */
  everCompleted: z.array(z.number()),
  /** The text and check of each task that options have brought, so that a restore does not bring it again. */
  givenTasks: strings,
  /** Keys of what the model is told only once. */
  told: z.object({ drift: strings, tests: strings, terms: z.string() }),
  /** Drift that waits for the end of the round. */
  observations: strings,
  /** What changing tools may have done since the last look at the files. A command can have changed any. */
  unseen: z.object({ paths: strings, anywhere: z.boolean() }),
  turn: z.object({
    touchedPlan: z.boolean(),
    usedChangingTool: z.boolean(),
    /** The one file that may change without a plan. */
    unplannedFile: z.optional(z.string()),
    remindedOfNoPlan: z.boolean(),
    /** Since the last progress. */
    sendBacks: z.number(),
    /** The `--allow` rules whose absence got the model a refusal. */
    neededRules: strings,
    /** An edited plan holds back the rest of its reply; a rejected one holds back all work until another is accepted. */
    review: z.optional(z.enum(["edited", "rejected"])),
  }),
  round: z.object({
    planChanged: z.boolean(),
    checkFailed: z.boolean(),
    /** Rounds since the plan last changed or the model was last reminded. */
    idle: z.number(),
    reminders: z.number(),
    /** For each call of the last round, by its digest: the digest of its result, and how often running it came. */
    repeats: z.record(z.string(), z.object({ result: z.string(), times: z.number() })),
  }),
  watch: z.optional(watchState),
  /** Relative to the workspace. */
  planFile: z.optional(z.string()),
});

export type PlannerState = z.infer<typeof stateSchema>;

export const NOTHING_UNSEEN: PlannerState["unseen"] = { paths: [], anywhere: false };

export const NEW_TURN: Pick<PlannerState, "turn" | "round" | "observations"> = {
  turn: { touchedPlan: false, usedChangingTool: false, remindedOfNoPlan: false, sendBacks: 0, neededRules: [] },
  round: { planChanged: false, checkFailed: false, idle: 0, reminders: 0, repeats: {} },
  observations: [],
};

export const EMPTY_STATE: PlannerState = {
  version: VERSION,
  rules: { mode: "auto", style: "steps", protect: [], mayChange: [], requireProof: false },
  tasks: [],
  goal: [],
  ledger: [],
  dodges: [],
  everCompleted: [],
  givenTasks: [],
  told: { drift: [], tests: [], terms: "" },
  unseen: NOTHING_UNSEEN,
  ...NEW_TURN,
};

export function parseState(saved: SavedPlanner): PlannerState {
  if (saved.version > VERSION) throw new UserError(phrases.newerState(saved.version, VERSION));
  const result = stateSchema.safeParse(saved);
  if (result.success) return result.data;
  throw new UserError(phrases.damagedState(z.core.toDotPath(result.error.issues[0]?.path ?? [])));
}
