import type { Action } from "../access/permission-rules.ts";
import type { Image } from "../models/image.ts";
import type { ToolDefinition } from "../models/model.ts";

/** A tool that writes or runs is a changing tool: the plan's gates apply to it, and earlier passes no longer hold. */
export type Effect = "read" | "write" | "run";

export type ToolInput = Record<string, unknown>;

export interface ToolContext {
  signal: AbortSignal;
  callId: string;
  /** Shows the model an image with this call's result. Absent where results can only be text. */
  attach?(image: Image): void;
}

/** Whatever `preview` or `run` throws reaches the model as `Error: MESSAGE`, so a message names a call that would work. */
export interface Tool extends ToolDefinition {
  effect: Effect;
  /** Neighbouring calls to such tools in one reply run at the same time. */
  concurrent?: boolean;
  /** Says what the call would do, and changes nothing. The gates and permissions judge the answer before `run`. */
  preview?(input: ToolInput): Promise<Action | undefined> | Action | undefined;
  run(input: ToolInput, context: ToolContext): Promise<string> | string;
}

export interface ToolResult {
  text: string;
  isError: boolean;
  images?: readonly Image[];
}

export const refusal = (message: string): ToolResult => ({ text: `Error: ${message}`, isError: true });
