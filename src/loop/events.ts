import type { AssistantMessage, Reply, Usage } from "../models/model.ts";
import type { Effect } from "../tools/tool.ts";

export type LoopEvent =
  /** A message from the user. */
  | { type: "request"; text: string }
  /** A message from the harness to the model. */
  | { type: "note"; text: string }
  /** A piece of the reply that is being written. It is not stored: the `reply` has the whole text. */
  | { type: "text"; text: string }
  /** The text since the last `reply` is void, and the request is sent again. */
  | { type: "retry"; cause: string; attempt: number; waitMs: number }
  | { type: "reply"; message: AssistantMessage; stop: Reply["stop"]; usage: Usage }
  /** The call has passed the gates and permissions. `subject` is its path, command or the like. */
  | { type: "tool_started"; callId: string; name: string; subject: string; effect: Effect; diff?: string }
  /** Every call gets one, whether or not it started. Plan calls have no `tool_started`. */
  | { type: "tool_finished"; callId: string; name: string; subject: string; text: string; isError: boolean }
  | { type: "compaction_started" }
  /** `text` is the one message that takes the place of the history. `usage` is that of writing the summary. */
  | { type: "compacted"; text: string; usage: Usage }
  | { type: "warning"; message: string };
