import type { Model } from "../models/model.ts";
import type { PlanOptions } from "../planner/options.ts";
import type { Tool } from "../tools/tool.ts";
import type { Ask } from "../workspace/permissions.ts";
import type { AgentEvent } from "./events.ts";

export interface AgentOptions extends PlanOptions {
  model: Model;
  /** Tools of your own. One that has the name of a built-in tool takes its place. */
  tools?: readonly Tool[];
  /** Added to the system prompt. */
  instructions?: string;
  /** Permits every command and hidden path. */
  yes?: boolean;
  /** Asks a person about edits, and about whatever `allow` does not cover. Without it, edits are permitted. */
  ask?: Ask;
  /** Runs commands and checks under bubblewrap. */
  sandbox?: boolean | { network: boolean };
  /** Replies of the model in one turn. Default: 200. */
  maxRounds?: number;
  /** Seconds for one turn. */
  maxTime?: number;
  /** Input and output tokens for one turn. */
  tokenBudget?: number;
  /** The folder to keep the journal under, as `PLANPROOF_HOME` is. Without it, everything stays in memory. */
  home?: string;
  /** The id of a conversation under `home` to go on with. */
  resume?: string;
  /** The environment of commands. Default: `process.env`. Providers' keys are removed from it. */
  env?: Record<string, string | undefined>;
  /** Further values to keep out of commands, tool results and the journal. */
  secrets?: readonly string[];
  onEvent?(event: AgentEvent): void;
}
