import { Failure } from "../../models/failure.ts";
import type { Model, ToolDefinition } from "../../models/model.ts";
import { oneLine } from "../../text/clip.ts";
import { duration } from "../../text/figures.ts";
import { type Phrase, UserError } from "../../text/phrase.ts";
import { phrases } from "./phrases.ts";

const PATIENCE_S = 120;

const PING: ToolDefinition = {
  name: "ping",
  description: "Confirms that tool calls work.",
  parameters: { type: "object", properties: { word: { type: "string" } }, required: ["word"] },
};

export interface Finding {
  result: "works" | "key" | "not_found" | "no_tools" | "failed";
  message: Phrase;
}

function causeOf(error: UserError): Finding["result"] {
  if (/\(401\)|rejected the key/.test(error.message)) return "key";
  if (/(does not|doesn't|not) support.*tool|support tool use|tool.*(not supported|requires)/i.test(error.message)) {
    return "no_tools";
  }
  if (/answered 404/.test(error.message)) return "not_found";
  return error instanceof Failure && /\btool/i.test(error.complaint) ? "no_tools" : "failed";
}

/** Makes one small request that a model can only satisfy by calling a tool. It is not tried again. */
export async function probe(model: Model): Promise<Finding> {
  const once = new AbortController();
  const { signal } = once;
  const timer = setTimeout(() => once.abort(new UserError(phrases.noAnswer(PATIENCE_S))), PATIENCE_S * 1000);
  const start = performance.now();
  try {
    const { message } = await model.reply({
      system: "This is a test of the connection. Reply with a tool call and nothing else.",
      tools: [PING],
      messages: [{ role: "user", text: 'Call ping with the word "ok".' }],
      signal,
      onEvent: (event) => void (event.type === "retry" && once.abort(new UserError(event.cause))),
    });
    const [call] = message.calls;
    if (!call) return { result: "no_tools", message: phrases.noCall(oneLine(message.text, 200)) };
    if (call.fault || call.name !== PING.name) return { result: "no_tools", message: phrases.badCall };
    return { result: "works", message: phrases.works(model.name, duration(performance.now() - start)) };
  } catch (error) {
    const cause: unknown = signal.aborted ? signal.reason : error;
    if (!(cause instanceof UserError)) throw cause;
    return { result: causeOf(cause), message: cause.phrase };
  } finally {
    clearTimeout(timer);
  }
}
