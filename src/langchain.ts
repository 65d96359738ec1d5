export {
  type PlannerMiddleware,
  type PlannerMiddlewareOptions,
  plannerMiddleware,
  type Settled,
} from "./hosts/langchain/middleware.ts";
export type { ToolEffect } from "./hosts/tool-calls.ts";
