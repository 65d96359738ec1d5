import { PassThrough } from "node:stream";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { Server } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import type { ToolDefinition } from "../../models/model.ts";
import type { ToolResult } from "../../tools/tool.ts";
import { SERVER_NAME } from "../hooks/host.ts";

/** How long the calls that came before the end of the input may still take. */
const GRACE_MS = 2000;

export interface PlanCall {
  name: string;
  input: unknown;
  /** The request's `_meta`. */
  meta: Record<string, unknown>;
  signal: AbortSignal;
}

/** `notes` are what would follow the round in Planproof's own agent. */
export type PlanAnswer = ToolResult & { notes?: string[] };

export interface PlanService {
  instructions: string;
  tools: readonly ToolDefinition[];
  answer(call: PlanCall): Promise<PlanAnswer>;
}

/**
 * Serves until the client leaves or `signal` aborts, and ends a running check either way. It stands on the SDK's
 * low-level server, since the other refuses arguments by the schema and the planner reads them more generously.
 */
export async function serve(service: PlanService, version: string, signal: AbortSignal): Promise<void> {
  const left = new AbortController();
  const ended = AbortSignal.any([signal, left.signal]);
  let last: Promise<unknown> = Promise.resolve();

  /** The SDK drops what is unanswered when its input ends, which is all of it for requests that are piped in. */
  async function leave(): Promise<void> {
    await nextTurn();
    await Promise.race([last, sleep(GRACE_MS, undefined, { ref: false })]);
    await nextTurn();
    left.abort();
  }

  function createServer(): Server {
    const server = new Server(
      { name: SERVER_NAME, version },
      { capabilities: { tools: {} }, instructions: service.instructions },
    );
    server.setRequestHandler("tools/list", () => ({
      tools: service.tools.map(({ name, description, parameters }) => ({
        name,
        description,
        inputSchema: parameters,
      })),
    }));
    server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) => {
      const call = { name: params.name, input: params.arguments ?? {}, meta: mcpReq._meta ?? {} };
      // A client may send a reply's calls side by side, but each must see the plan that the one before it left.
      const answer = last.then(() => service.answer({ ...call, signal: AbortSignal.any([ended, mcpReq.signal]) }));
      last = answer.catch(() => {});
      const { text, isError, notes = [] } = await answer;
      return { content: [text, ...notes].map((each) => ({ type: "text" as const, text: each })), isError };
    });
    return server;
  }

  const input = process.stdin.once("end", leave).once("error", leave).pipe(new PassThrough(), { end: false });
  const connection = serveStdio(createServer, { transport: new StdioServerTransport(input) });
  if (!ended.aborted) await new Promise((resolve) => ended.addEventListener("abort", resolve));
  await last;
  await connection.close();
  process.stdin.destroy();
}
