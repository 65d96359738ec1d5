// Runs inside the network namespace: a scripted model on loopback, and the hosts that talk to it.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { ServedReply } from "../../support/model-requests.ts";
import { eventFrame, framesOf } from "../../support/model-streams.ts";

export interface Job {
  port: number;
  command: string;
  args: string[];
  script: ServedReply[];
}

export interface Played {
  code: number | null;
  output: string;
  /** The body of each request to the model. */
  requests: string[];
}

/** Codex wants a namespace for an MCP tool and bare text for a patch, which the shared frames do not have. */
function codexFrames({ text, calls = [], usage }: ServedReply, index: number): string[] {
  const items = calls.map(({ name, input }, at): object => {
    const call_id = `call_${index}_${at}`;
    if (name === "apply_patch") return { type: "custom_tool_call", call_id, name, input };
    const [, namespace, tool = name] = /^(mcp__\w+?)__(\w+)$/.exec(name) ?? [];
    return { type: "function_call", call_id, namespace, name: tool, arguments: JSON.stringify(input) };
  });
  if (text) items.unshift({ type: "message", role: "assistant", content: [{ type: "output_text", text }] });
  const input_tokens = usage?.inputTokens ?? 100;
  const response = { id: `resp_${index}`, usage: { input_tokens, output_tokens: 10, total_tokens: input_tokens + 10 } };
  return [
    eventFrame("response.created", { response: { id: response.id } }),
    ...items.map((item) => eventFrame("response.output_item.done", { item })),
    eventFrame("response.completed", { response }),
  ];
}

const job: Job = JSON.parse(readFileSync(0, "utf8"));
const played: Played = { code: null, output: "", requests: [] };

const server = createServer(async (request, response) => {
  const body = Buffer.concat(await request.toArray()).toString();
  const endpoint = /\/(messages|responses)(\?|$)/.exec(request.url ?? "")?.[1];
  if (!endpoint) return response.writeHead(404).end();
  const index = played.requests.push(body) - 1;
  const reply = job.script[index] ?? { text: "All done." };
  if (reply.status) return response.writeHead(reply.status).end(reply.body);
  // Ids must differ between the runs of one conversation.
  const serial = (Date.now() % 1e7) * 100 + index;
  const frames = endpoint === "messages" ? framesOf(endpoint, reply, serial, 100) : codexFrames(reply, serial);
  response.writeHead(200, { "content-type": "text/event-stream" }).end(frames.join(""));
});

server.listen(job.port, "127.0.0.1", () => {
  const host = spawn(job.command, job.args, { stdio: ["ignore", "pipe", "pipe"], timeout: 150_000 });
  for (const stream of [host.stdout, host.stderr])
    stream.setEncoding("utf8").on("data", (text) => {
      played.output += text;
    });
  host.on("close", (code) => process.stdout.write(JSON.stringify({ ...played, code }), () => process.exit()));
});
