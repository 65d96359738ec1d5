// A scripted model behind real HTTP on loopback. One script serves all three protocols; the path picks the protocol.
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { isDeepStrictEqual } from "node:util";
import { type Entry, type Protocol, type ServedReply, viewOf } from "./model-requests.ts";
import { framesOf } from "./model-streams.ts";

export type { ServedReply };

export interface SeenRequest {
  protocol: Protocol;
  path: string;
  headers: IncomingHttpHeaders;
  raw: string;
  bytes: number;
  /** `performance.now()` on arrival. */
  at: number;
  body: ReturnType<typeof JSON.parse>;
  system: string;
  toolNames: string[];
  /** The history as a flat list, the same in every protocol. */
  entries: Entry[];
  /** The texts of all tool results so far. */
  results: string[];
  /** All that follows the last assistant message, as one text. */
  latest: string;
}

export type ServerScript =
  ServedReply[] | ((request: SeenRequest, index: number) => ServedReply | undefined | Promise<ServedReply | undefined>);

export interface ServerOptions {
  /** Lets the prompt, tools and earlier messages change between requests, as compaction and sub-agents do. */
  rewrites?: boolean;
  /** For timing: bodies are neither parsed nor kept, so `body`, `entries` and the like are empty. */
  fast?: boolean;
}

const ENDPOINTS: [string, Protocol][] = [
  ["/v1/messages", "messages"],
  ["/responses", "responses"],
  ["/chat/completions", "chat"],
];

function refuse(response: ServerResponse, status: number, message: string, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(JSON.stringify({ type: "error", error: { type: "scripted_error", message } }));
}

function play(response: ServerResponse, reply: ServedReply, request: SeenRequest, index: number) {
  if (reply.respond) return reply.respond(response);
  if (reply.status && reply.body === undefined)
    return refuse(response, reply.status, `Scripted status ${reply.status}`, reply.headers);
  response.writeHead(reply.status ?? 200, {
    "content-type": reply.status ? "application/json" : "text/event-stream",
    ...reply.headers,
  });
  const stream = reply.body ?? framesOf(request.protocol, reply, index, Math.ceil(request.bytes / 4)).join("");
  if (reply.fail === "hang") response.write(stream);
  else if (reply.fail === "reset") response.write(stream, () => response.destroy());
  else response.end(stream);
}

/**
 * Past the script's end the model says "All done." A request that a real provider would refuse gets a 400 and is
 * listed in `faults`; one that rewrites history is listed too. `url` serves as the base URL of any provider.
 */
export async function startModelServer(script: ServerScript = [], options: ServerOptions = {}) {
  const requests: SeenRequest[] = [];
  const faults: string[] = [];
  let connections = 0;
  let previous: { fixed: unknown; history: unknown[] } | undefined;

  function inspect(request: SeenRequest): string[] {
    const { refusals, fixed, history, ...view } = viewOf(request.protocol, request.raw);
    const since = view.entries.slice(view.entries.findLastIndex(({ kind }) => kind === "assistant") + 1);
    Object.assign(request, view, {
      results: view.entries.filter(({ kind }) => kind === "result").map(({ text }) => text),
      latest: since.map(({ text }) => text).join("\n"),
    });
    const kept = { fixed, history: history.slice(0, previous?.history.length) };
    if (previous && !options.rewrites && !isDeepStrictEqual(previous, kept)) faults.push("history was rewritten");
    previous = { fixed, history };
    faults.push(...refusals);
    return refusals;
  }

  const server = createServer((incoming, response) => {
    const chunks: Buffer[] = [];
    incoming.on("data", (chunk) => chunks.push(chunk));
    incoming.on("end", async () => {
      const path = new URL(incoming.url ?? "", "http://127.0.0.1").pathname;
      const protocol = ENDPOINTS.find(([ending]) => path.endsWith(ending))?.[1];
      if (!protocol || path.includes("/v1/v1/")) return refuse(response, 404, "No such endpoint");
      const request: SeenRequest = {
        protocol,
        path,
        headers: incoming.headers,
        raw: options.fast ? "" : Buffer.concat(chunks).toString(),
        bytes: chunks.reduce((sum, chunk) => sum + chunk.length, 0),
        at: performance.now(),
        body: {},
        system: "",
        toolNames: [],
        entries: [],
        results: [],
        latest: "",
      };
      const index = requests.push(request) - 1;
      try {
        const refusals = options.fast ? [] : inspect(request);
        if (refusals.length > 0) return refuse(response, 400, refusals.join("; "));
        const reply = typeof script === "function" ? await script(request, index) : script[index];
        play(response, reply ?? { text: "All done." }, request, index);
      } catch (error) {
        faults.push(String(error));
        refuse(response, 400, String(error));
      }
    });
  });
  server.on("connection", () => connections++);
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address() as AddressInfo;
  return {
    url: `http://127.0.0.1:${port}`,
    port,
    requests,
    faults,
    connections: () => connections,
    close(): Promise<void> {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(() => resolve()));
    },
  };
}
