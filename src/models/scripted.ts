import type { Message, Model, ModelRequest, Reply, ToolCall } from "./model.ts";

export interface ScriptedReply {
  text?: string;
  calls?: { name: string; input?: Record<string, unknown> }[];
  stop?: Reply["stop"];
}

export type Script =
  | readonly ScriptedReply[]
  | ((request: ModelRequest, index: number) => ScriptedReply | undefined | Promise<ScriptedReply | undefined>);

const tokensIn = (characters: number): number => Math.ceil(characters / 4);

const sizeOf = (message: Message): number =>
  message.role === "assistant"
    ? message.calls.reduce((size, call) => size + call.arguments.length, message.text.length)
    : message.text.length;

function numberCalls(calls: NonNullable<ScriptedReply["calls"]>, history: readonly Message[]): ToolCall[] {
  const taken = new Set(
    history.flatMap((message) => (message.role === "assistant" ? message.calls : [])).map(({ id }) => id),
  );
  let number = taken.size;
  return calls.map(({ name, input = {} }) => {
    do number += 1;
    while (taken.has(`call_${number}`));
    return { id: `call_${number}`, name, arguments: JSON.stringify(input) };
  });
}

/**
 * A model that plays a script, with no key and no network. Past the script's end it says "All done."
 * `requests` holds what it was asked, each with the history as it stood then. Its usage is an estimate.
 */
export function scriptedModel(script: Script): Model & { requests: ModelRequest[] } {
  const requests: ModelRequest[] = [];
  return {
    name: "scripted/model",
    contextWindow: 200_000,
    requests,
    async reply(live): Promise<Reply> {
      live.signal.throwIfAborted();
      const request = { ...live, messages: [...live.messages] };
      const index = requests.push(request) - 1;
      const next = typeof script === "function" ? await script(request, index) : script[index];
      request.signal.throwIfAborted();
      const { text = "", calls = [], stop = "done" } = next ?? { text: "All done." };
      if (text) request.onEvent({ type: "text", text });
      const message = { role: "assistant" as const, text, calls: numberCalls(calls, request.messages) };
      const prompt = request.messages.reduce((size, earlier) => size + sizeOf(earlier), request.system.length);
      const usage = { inputTokens: tokensIn(prompt), cachedTokens: 0, outputTokens: tokensIn(sizeOf(message)) };
      return { message, stop, usage };
    },
  };
}
