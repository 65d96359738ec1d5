import { closeSync, openSync, readSync, statSync } from "node:fs";
import { isRecord, parseJson } from "../../text/json.ts";
import { UserError } from "../../text/phrase.ts";
import { phrases } from "./phrases.ts";

export interface HostCall {
  id: string;
  name: string;
  input: unknown;
  /** Empty until the call has run. */
  result: string;
  isError: boolean;
}

type Moment =
  | { kind: "opened" }
  | { kind: "compacted" }
  | { kind: "prompt"; text: string }
  | { kind: "before_tool"; call: HostCall }
  | { kind: "after_tools"; calls: HostCall[] }
  /** With `isWaiting`, the model has only paused until its background agents report. */
  | { kind: "stop"; answer: string; isWaiting: boolean }
  /** The host has given up on its provider, and runs no Stop hook. */
  | { kind: "failed"; cause: string };

export type HookInput = Moment & {
  /** The host's name for the event, which an answer has to repeat. */
  event: string;
  session: string;
  /** It follows the model's `cd`, so it is not always the workspace. */
  cwd: string;
  model: string | undefined;
  /** The host's own plan mode, in which the model only looks and proposes. */
  inPlanMode: boolean;
  bySubAgent: boolean;
};

type Fields = Record<string, unknown>;

const MAX_SESSION_LENGTH = 200;

const textIn = (value: unknown): string | undefined => (typeof value === "string" && value ? value : undefined);

const recordsIn = (value: unknown): Fields[] => (Array.isArray(value) ? value.filter(isRecord) : []);

function required(fields: Fields, name: string): string {
  const value = textIn(fields[name]);
  if (value === undefined) throw new UserError(phrases.missingField(name));
  return value;
}

function callIn(fields: Fields): HostCall {
  const result = fields.tool_response ?? fields.error ?? "";
  return {
    id: textIn(fields.tool_use_id) ?? "",
    name: required(fields, "tool_name"),
    input: fields.tool_input ?? {},
    result: typeof result === "string" ? result : JSON.stringify(result),
    isError: fields.error !== undefined,
  };
}

/** A background command, such as a server, may never end. An agent will, and the host then wakes the model. */
const isAgent = ({ type }: Fields): boolean => type === "subagent" || type === "workflow";

function momentOf(event: string, fields: Fields): Moment | undefined {
  switch (event) {
    case "SessionStart":
      return { kind: fields.source === "compact" ? "compacted" : "opened" };
    case "UserPromptSubmit":
      return { kind: "prompt", text: textIn(fields.prompt) ?? "" };
    case "PreToolUse":
      return { kind: "before_tool", call: callIn(fields) };
    case "PostToolUse":
    case "PostToolUseFailure":
      return { kind: "after_tools", calls: [callIn(fields)] };
    case "PostToolBatch":
      return { kind: "after_tools", calls: recordsIn(fields.tool_calls).map(callIn) };
    case "Stop": {
      const isWaiting = recordsIn(fields.background_tasks).some(isAgent);
      return { kind: "stop", answer: textIn(fields.last_assistant_message) ?? "", isWaiting };
    }
    case "StopFailure":
      return { kind: "failed", cause: textIn(fields.last_assistant_message) ?? textIn(fields.error) ?? event };
    default:
      return undefined;
  }
}

const CODEX_MODE = '"collaboration_mode_kind":"';
const CHUNK_BYTES = 2 ** 18;

/**
 * Codex tells its hooks nothing of plan mode, but notes it in its transcript when a turn starts. The last such note
 * counts. No message can pass for one, since the quotes in a message are escaped.
 */
function isCodexPlanning(transcript: string | undefined): boolean {
  const size = transcript && statSync(transcript, { throwIfNoEntry: false })?.size;
  if (!transcript || !size) return false;
  const file = openSync(transcript, "r");
  try {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES + 2 * CODEX_MODE.length);
    for (let end = size; end > 0; end -= CHUNK_BYTES) {
      const chunk = buffer.subarray(0, readSync(file, buffer, { position: Math.max(0, end - CHUNK_BYTES) }));
      const at = chunk.lastIndexOf(CODEX_MODE, CHUNK_BYTES);
      if (at >= 0) return chunk.indexOf(`${CODEX_MODE}plan"`, at) === at;
    }
    return false;
  } finally {
    closeSync(file);
  }
}

/**
 * Gives undefined for an event that Planproof has no use for. It is parsed by hand, because most calls end here
 * and loading a schema library would cost more than all else that they do.
 */
export function parseHookInput(text: string): HookInput | undefined {
  const fields = parseJson(text.trim());
  if (!isRecord(fields)) throw new UserError(phrases.notAnEvent);
  const event = required(fields, "hook_event_name");
  const moment = momentOf(event, fields);
  if (!moment) return undefined;
  const session = required(fields, "session_id");
  if (session.length > MAX_SESSION_LENGTH) throw new UserError(phrases.longSession(MAX_SESSION_LENGTH));
  return {
    ...moment,
    event,
    session,
    cwd: textIn(fields.cwd) ?? process.cwd(),
    model: textIn(fields.model),
    // Only Codex numbers its turns.
    get inPlanMode(): boolean {
      return (
        fields.permission_mode === "plan" || ("turn_id" in fields && isCodexPlanning(textIn(fields.transcript_path)))
      );
    },
    bySubAgent: textIn(fields.agent_id) !== undefined,
  };
}
