import * as z from "zod/mini";
import { goalSchema, scrutinyFields, taskSchema } from "../plan/schema.ts";
import { NO_PROOF, type ProofState, proofFields } from "../proof/state.ts";
import { UserError } from "../text/phrase.ts";
import type { SavedPlanner } from "./options.ts";
import { phrases } from "./phrases.ts";
import { PLAN_MODES, PLAN_TOOL_STYLES, PROOF_LEVELS } from "./rules.ts";

const VERSION = 2;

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
    proof: z._default(z.enum(PROOF_LEVELS), "basic"),
    suite: z.optional(strings),
    testReport: z.optional(strings),
  }),
  tasks: z.array(taskSchema),
  goal: z.array(goalSchema),
  /** The test command of the files that the job started from. */
  foundSuite: z.optional(z.string()),
  /** The plan of the latest job that changed a file, once it has been cleared. An undo can open it again. */
  finishedPlan: z.optional(z.array(taskSchema)),
  /** The plan from before the last undo, and the files of which the model has yet to hear. */
  undone: z.optional(z.object({ tasks: z.array(taskSchema), paths: strings })),
  dodges: z.array(z.object({ taskId: z.number(), command: z.string(), how: z.enum(["cancelled", "replaced"]) })),
  /** Completing one of these again is no progress. */
  everCompleted: z.array(z.number()),
  /** The text and check of each task that options have brought, so that a restore does not bring it again. */
  givenTasks: strings,
  /** Keys of what the model is told only once. */
  told: z.object({ drift: strings, tests: strings, terms: z.string() }),
  /** Drift that waits for the end of the round. */
  observations: strings,
  turn: z.object({
    touchedPlan: z.boolean(),
    usedChangingTool: z.boolean(),
    ranCommand: z.optional(z.boolean()),
    /** The one file that may change without a plan. */
    unplannedFile: z.optional(z.string()),
    remindedOfNoPlan: z.boolean(),
    /** What became of the model's tries to write or to plan: `refused` while all were. */
    tries: z.optional(z.enum(["refused", "accepted"])),
    /** The kinds of finding for which the model is sent back only once, and has been. */
    sentBackFor: z.optional(strings),
    /** A refuter is asked once a turn. */
    refutation: scrutinyFields.refutation,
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
  /** Relative to the workspace. */
  planFile: z.optional(z.string()),
});

export type PlannerState = z.infer<typeof stateSchema>;

export const NEW_TURN: Pick<PlannerState, "turn" | "round" | "observations"> = {
  turn: { touchedPlan: false, usedChangingTool: false, remindedOfNoPlan: false, sendBacks: 0, neededRules: [] },
  round: { planChanged: false, checkFailed: false, idle: 0, reminders: 0, repeats: {} },
  observations: [],
};

const EMPTY_STATE: PlannerState = {
  version: VERSION,
  rules: { mode: "auto", style: "steps", protect: [], mayChange: [], requireProof: false, proof: "basic" },
  tasks: [],
  goal: [],
  dodges: [],
  everCompleted: [],
  givenTasks: [],
  told: { drift: [], tests: [], terms: "" },
  ...NEW_TURN,
};

function parsed<Value>(schema: z.ZodMiniType<Value>, saved: object): Value {
  const result = schema.safeParse(saved);
  if (result.success) return result.data;
  throw new UserError(phrases.damagedState(z.core.toDotPath(result.error.issues[0]?.path ?? [])));
}

/** The planner's own part of what was saved, and its prover's. Version 1 differs only in what the prover reads. */
export function parseState(saved: SavedPlanner | undefined): [PlannerState, ProofState] {
  if (!saved) return [EMPTY_STATE, NO_PROOF];
  if (saved.version > VERSION) throw new UserError(phrases.newerState(saved.version, VERSION));
  const version = saved.version === 1 ? VERSION : saved.version;
  return [parsed(stateSchema, { ...saved, version }), parsed(z.object(proofFields), saved)];
}
