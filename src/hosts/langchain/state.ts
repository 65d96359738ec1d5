import { ReducedValue, StateSchema } from "@langchain/langgraph";
import * as z from "zod/mini";
import type { Planner, PlanOutcome } from "../../planner/interface.ts";
import type { SavedPlanner } from "../../planner/options.ts";
import type { CallOrder } from "../tool-calls.ts";

/** A planner at work in one run of the graph. */
export interface Run {
  readonly planner: Planner;
  readonly order: CallOrder;
  revision: number;
  /** The planner was read from a checkpoint, and has not yet seen a call. */
  isResumed: boolean;
  /** A call has paused the graph, so those after it must not run. */
  isPaused: boolean;
  signal?: AbortSignal;
  outcome?: PlanOutcome;
}

export const revisionOf = (saved: SavedPlanner | undefined): number =>
  typeof saved?.revision === "number" ? saved.revision : 0;

export type PlannerFields = {
  /** The saved planner. */
  planner: ReducedValue<SavedPlanner | undefined, SavedPlanner | undefined>;
  /** Null until the turn has passed the finish gate. */
  outcome: ReducedValue<PlanOutcome | null | undefined, PlanOutcome | null | undefined>;
};

type Schema<Value> = ConstructorParameters<typeof ReducedValue<Value, Value>>[0];

/** LangChain asks two things of a schema that only the full Zod has. They are added here, to keep that out of the bundle. */
function anyValue<Value>(): Schema<Value | undefined> {
  const schema = z.optional(z.custom<Value>());
  const jsonSchema = { input: () => ({}), output: () => ({}) };
  return Object.assign(schema, { "~standard": { ...schema["~standard"], jsonSchema }, optional: () => schema });
}

/** The planner itself parses what it is restored from. A reply's calls all write in one step: the latest wins. */
export const stateSchema: StateSchema<PlannerFields> = new StateSchema({
  planner: new ReducedValue(anyValue<SavedPlanner>(), {
    reducer: (old, next) => (!next || revisionOf(next) >= revisionOf(old) ? next : old),
  }),
  outcome: new ReducedValue(anyValue<PlanOutcome | null>(), { reducer: (_, next) => next }),
});
