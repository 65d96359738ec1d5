import type { Planner } from "../../planner/interface.ts";
import type { PlannerOptions } from "../../planner/options.ts";
import { createPlanner } from "../../planner/planner.ts";

/**
 * An adapter gets the same options for every turn, but the user's `tasks` open a conversation only once.
 * They are given again only while they are in the plan, for the sake of their function checks.
 */
export function restorePlanner(options: PlannerOptions): Planner {
  if (!options.state || !options.tasks) return createPlanner(options);
  const planner = createPlanner({ ...options, tasks: undefined });
  return planner.tasks.some((task) => task.author === "user") ? createPlanner(options) : planner;
}
