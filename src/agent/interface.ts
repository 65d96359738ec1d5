import type { Task } from "../plan/task.ts";
import type { Abortable } from "../planner/interface.ts";
import type { AgentEvent, Outcome } from "./events.ts";

/** One conversation. It takes one request at a time, and each goes on from the last. */
export interface Agent {
  /** The id for `resume`. */
  readonly conversation: string;
  readonly tasks: readonly Task[];
  /** Works on a request. An abort and a provider's failure are outcomes too: it rejects only when it cannot begin. */
  run(request: string, options?: Abortable): Promise<Outcome>;
  /** The same as events, of which `turn_ended` is the last. Leaving the loop early interrupts the turn. */
  stream(request: string, options?: Abortable): AsyncIterable<AgentEvent>;
  /** Interrupts a running turn, and frees the journal, the sandbox and the MCP servers. */
  close(): Promise<void>;
}
