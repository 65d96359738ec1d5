import type { Ask } from "../access/permissions.ts";
import type { Image } from "../models/image.ts";
import type { Model } from "../models/model.ts";
import type { Task } from "../plan/task.ts";
import type { Surroundings } from "../planner/context.ts";
import type { Abortable } from "../planner/interface.ts";
import type { PlanOptions } from "../planner/options.ts";
import { UserError } from "../text/phrase.ts";
import type { Tool } from "../tools/tool.ts";
import type { AgentEvent, Outcome } from "./events.ts";
import { phrases } from "./phrases.ts";

export interface RequestOptions extends Abortable {
  /** Shown to the model with the request. One that cannot see them is told so. */
  images?: readonly Image[];
}

/** One conversation. It takes one request at a time, and each goes on from the last. */
export interface Agent {
  /** The id for `resume`. */
  readonly conversation: string;
  readonly tasks: readonly Task[];
  /** Works on a request. An abort and a provider's failure are outcomes too: it rejects only when it cannot begin. */
  run(request: string, options?: RequestOptions): Promise<Outcome>;
  /** The same as events, of which `turn_ended` is the last. Leaving the loop early interrupts the turn. */
  stream(request: string, options?: RequestOptions): AsyncIterable<AgentEvent>;
  /** Interrupts a running turn, and frees the journal, the sandbox and the MCP servers. */
  close(): Promise<void>;
}

/** A program that speaks MCP on its standard streams, or a server that does over streamable HTTP. */
export type McpServer =
  | { command: string; args?: string[]; env?: Record<string, string> }
  | { url: string; headers?: Record<string, string> };

export interface AgentOptions extends PlanOptions {
  model: Model;
  /** Tools of your own. One that has the name of a built-in tool takes its place. */
  tools?: readonly Tool[];
  /** `coder` (the default), `assistant`, or the path of a Markdown file with a persona and a list of tools. */
  profile?: string;
  /** Their tools are offered as `mcp__SERVER__TOOL`, and need `yes`, `ask` or a `tool:` rule in `allow`. */
  mcpServers?: Record<string, McpServer>;
  /** How text files are saved, such as `windows-1251`. A BOM, or valid UTF-8 beyond ASCII, outranks it. */
  encoding?: string;
  /** Added to the system prompt. */
  instructions?: string;
  /** Permits every command and hidden path. */
  yes?: boolean;
  /** Asks a person about edits, and about whatever `allow` does not cover. Without it, edits are permitted. */
  ask?: Ask;
  /** Runs commands and checks under bubblewrap. */
  sandbox?: boolean | { network: boolean };
  /** A fresh agent tries to show that the request is not met. It needs a `proof` above `basic`. */
  refute?: boolean;
  /** The model of that agent, which implies `refute`. Default: `model`. */
  refuteModel?: Model;
  /** Replies of the model in one turn. Default: 200. */
  maxRounds?: number;
  /** Seconds for one turn. */
  maxTime?: number;
  /** Input and output tokens for one turn. */
  tokenBudget?: number;
  /** US dollars for one turn. The model must have a price. */
  maxCost?: number;
  /** The folder of the journals, `USER.md` and `skills/`, as `PLANPROOF_HOME` is. Without it, everything stays in memory. */
  home?: string;
  /** With `false`, nothing under `home` is recalled or saved of the user, and this conversation is never recalled. */
  memory?: boolean;
  /** The id of a conversation under `home` to go on with. */
  resume?: string;
  /** The environment of commands. Default: `process.env`. Providers' keys are removed from it. */
  env?: Record<string, string | undefined>;
  /** Further values to keep out of commands, tool results and the journal. */
  secrets?: readonly string[];
  onEvent?(event: AgentEvent): void;
}

/** What Planproof's own commands can set besides the library's options. */
export interface AgentSetup
  extends AgentOptions,
    Pick<Surroundings, "reviewPlan" | "acceptsTest" | "planOnly" | "planFile"> {
  /** In place of `home`, where nothing may be saved: its profile, journals and skills are still read. */
  readOnlyHome?: string;
  /** Further folders of the user's own that hold skills. */
  skillFolders?: readonly string[];
  /** Ends the wait for MCP servers to start. */
  signal?: AbortSignal;
}

/** A limit such as `NaN` compares false with everything, and so would be no limit at all. */
export function checkLimits({ maxRounds, maxTime, tokenBudget, maxCost }: AgentOptions): void {
  for (const [name, value] of Object.entries({ maxRounds, maxTime, tokenBudget, maxCost }))
    if (value !== undefined && !(typeof value === "number" && value > 0))
      throw new UserError(phrases.notPositive(name, value));
}
