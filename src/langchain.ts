export type { ToolEffect } from "./hosts/frameworks/effects.ts";
export {
  type PlannerMiddleware,
  type PlannerMiddlewareOptions,
  plannerMiddleware,
  type Settled,
} from "./hosts/langchain/middleware.ts";
