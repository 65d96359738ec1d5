import { expect, onTestFinished } from "vitest";
import { type ConnectOptions, connectModel } from "../../src/models/connect.ts";
import type { Message, ModelEvent, ModelRequest } from "../../src/models/model.ts";
import { type ServerOptions, type ServerScript, startModelServer } from "../support/model-server.ts";
import { dataFrame } from "../support/model-streams.ts";

export const KEY = "sk-dummy-0123456789";
export const EACH_PROTOCOL = ["anthropic/m", "openai/m", "compat/m"];
export const user = (text: string): Message => ({ role: "user", text });
export const read = (path: string) => ({ name: "read", input: { path } });

/** A Chat Completions stream of exactly these deltas. */
export const deltas = (list: object[], finish_reason = "stop") => ({
  body: [...list.map((delta) => ({ delta })), { delta: {}, finish_reason }]
    .map((choice) => dataFrame({ choices: [choice] }))
    .join(""),
});

/** A model connected to a scripted server, with a history that grows as the loop would grow it. */
export async function converse(
  model: string,
  script: ServerScript = [],
  options: Partial<ConnectOptions> & ServerOptions & { path?: string } = {},
) {
  const server = await startModelServer(script, options);
  onTestFinished(async () => {
    await server.close();
    expect(server.faults).toEqual([]);
  });
  const connect = (more: Partial<ConnectOptions> = {}) =>
    connectModel({
      model,
      apiKey: KEY,
      keySource: "TEST_KEY in .env",
      baseUrl: server.url + (options.path ?? ""),
      env: {},
      ...options,
      patience: { backOffMs: 1, ...options.patience },
      ...more,
    });
  const connected = connect();
  const messages = [user("Hello.")];
  const events: ModelEvent[] = [];
  const request = (more: Partial<ModelRequest> = {}): ModelRequest => ({
    system: "Be brief.",
    tools: [{ name: "read", description: "Reads.", parameters: { type: "object" } }],
    messages,
    signal: new AbortController().signal,
    onEvent: (event) => void events.push(event),
    ...more,
  });
  return {
    server,
    messages,
    events,
    connect,
    request,
    body: () => server.requests.at(-1)?.body,
    async round(more?: Partial<ModelRequest>) {
      const reply = await connected.reply(request(more));
      messages.push(reply.message);
      for (const { id, fault } of reply.message.calls)
        messages.push({ role: "tool", callId: id, text: "result", isError: !!fault });
      return reply;
    },
    failure: (more?: Partial<ModelRequest>) =>
      connected.reply(request(more)).then(
        () => expect.unreachable(),
        (error) => error,
      ),
  };
}
