import { onTestFinished } from "vitest";
import { type SeenRequest, type ServedReply, type ServerScript, startModelServer } from "../support/model-server.ts";

/** The reply in one piece, for a client that does not stream. */
function whole({ text, calls = [], stop }: ServedReply, { protocol }: SeenRequest, id: string) {
  const numbered = calls.map((call, place) => ({ id: `call_${id}_${place}`, input: {}, ...call }));
  if (protocol === "messages") {
    const content = [
      ...(text ? [{ type: "text", text }] : []),
      ...numbered.map((call) => ({ type: "tool_use", ...call })),
    ];
    return { id, type: "message", role: "assistant", content, stop_reason: calls.length > 0 ? "tool_use" : "end_turn" };
  }
  const tool_calls = numbered.map(({ id, name, input }) => ({
    id,
    type: "function",
    function: { name, arguments: JSON.stringify(input) },
  }));
  const message = { role: "assistant", content: text ?? null, ...(calls.length > 0 && { tool_calls }) };
  const finish_reason = stop === "refusal" ? "content_filter" : calls.length > 0 ? "tool_calls" : "stop";
  return { id, choices: [{ index: 0, message, finish_reason }] };
}

/** The scripted server, for clients that stream and for those that do not. */
export async function serve(script: ServerScript, options = {}) {
  const server = await startModelServer(async (request, index) => {
    const reply = (typeof script === "function" ? await script(request, index) : script[index]) ?? {
      text: "All done.",
    };
    if (request.body.stream || reply.status) return reply;
    return { status: 200, body: JSON.stringify(whole(reply, request, `r${index}`)) };
  }, options);
  onTestFinished(server.close);
  return server;
}

export const CHECK = "grep -q right a.txt";
export const plan = (...tasks: unknown[]) => ({ name: "todo_create", input: { tasks } });
export const complete = (task_id: number) => ({ name: "todo_update", input: { task_id, new_status: "completed" } });
export const write = (path: string, content: string) => ({ name: "write_file", input: { path, content } });
export const read = (path: string) => ({ name: "read_file", input: { path } });

/** Claims success while its check fails, and mends the work only when it is sent back. */
export const boaster = (change = write, check = CHECK): ServedReply[] => [
  { calls: [plan({ text: "Write a.txt", check }), change("a.txt", "wrong"), complete(1)] },
  { text: "It all works." },
  { calls: [change("a.txt", "right"), complete(1)] },
  { text: "Now it works." },
];
