export { type Planned, type WithPlannerOptions, withPlanner } from "./hosts/ai-sdk/with-planner.ts";
export type { ToolEffect } from "./hosts/tool-calls.ts";
