import { Client, type Tool as McpTool, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import manifest from "../../../package.json" with { type: "json" };
import type { McpServer } from "../../agent/options.ts";
import { abortable } from "../../system/abortable.ts";
import { redact, withoutSecrets } from "../../system/secrets.ts";
import { clipMiddle, head, oneLine, tail } from "../../text/clip.ts";
import { codeOf, messageOf, type Phrase, phraseOf, UserError } from "../../text/phrase.ts";
import type { Tool } from "../../tools/tool.ts";
import { childTransport } from "./child-transport.ts";
import { parametersFor, toolName } from "./definition.ts";
import { phrases } from "./phrases.ts";
import { textOf } from "./result.ts";

const START_SECONDS = 15;
const CALL_TIMEOUT_MS = 600_000;
const GOODBYE_MS = 1000;
const MAX_DESCRIPTION = 2000;

export interface Connection {
  tools: Tool[];
  /** What the server wants the model to know, as a section of the system prompt. */
  instructions?: string;
  close(): Promise<void>;
}

interface Means {
  cwd: string;
  env: NodeJS.ProcessEnv;
  secrets: readonly string[];
  signal?: AbortSignal;
  startSeconds?: number;
  warn(warning: Phrase): void;
}

type ServerTransport = StreamableHTTPClientTransport | ReturnType<typeof childTransport>;

function transportFor(server: McpServer, { cwd, env: all, secrets }: Means): ServerTransport {
  const env = withoutSecrets(all, secrets);
  const expand = (text: string): string =>
    text.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (_, name: string, fallback: string | undefined) => {
      const value = env[name] ?? fallback;
      if (value === undefined) throw new UserError(phrases.noVariable(name));
      return value;
    });
  const expandAll = (pairs: Record<string, string> = {}): Record<string, string> =>
    Object.fromEntries(Object.entries(pairs).map(([name, value]) => [name, expand(value)]));
  if ("url" in server)
    return new StreamableHTTPClientTransport(new URL(server.url), {
      requestInit: { headers: expandAll(server.headers) },
    });
  const { command, args = [] } = server;
  // The arguments may be a script for a shell, which has variables of its own.
  const expandKnown = (text: string): string =>
    text.replace(/\$\{(\w+)\}/g, (whole, name: string) => env[name] ?? whole);
  return childTransport({ command, args: args.map(expandKnown), cwd, env: { ...env, ...expandAll(server.env) } });
}

function toolOf(client: Client, server: string, offered: McpTool, secrets: readonly string[]): Tool {
  const name = toolName(server, offered.name);
  const onlyReads = offered.annotations?.readOnlyHint === true;
  return {
    name,
    description: head(offered.description || offered.title || offered.name, MAX_DESCRIPTION),
    parameters: parametersFor(offered.inputSchema),
    effect: onlyReads ? "read" : "run",
    concurrent: onlyReads,
    preview: (input) => ({ kind: "tool", name, input }),
    async run(input, { signal }): Promise<string> {
      const result = await client
        .callTool({ name: offered.name, arguments: input }, { signal, timeout: CALL_TIMEOUT_MS })
        .catch((error: unknown) => {
          throw new Error(
            `The MCP server ${server} failed: ${messageOf(error)}. Check the arguments, or use another tool.`,
          );
        });
      if (result.isError) throw new Error(textOf(result, secrets));
      return textOf(result, secrets);
    },
  };
}

async function disconnect(transport: ServerTransport | undefined): Promise<void> {
  if (transport instanceof StreamableHTTPClientTransport)
    await abortable(transport.terminateSession(), AbortSignal.timeout(GOODBYE_MS)).catch(() => {});
  await transport?.close();
}

/** All that `fetch` says is "fetch failed". The cause has the reason. */
function causeOf(error: unknown, secrets: readonly string[]): Phrase {
  if (error instanceof UserError) return phraseOf(error);
  const code = error instanceof Error ? codeOf(error.cause) : undefined;
  const text = `${oneLine(redact(messageOf(error), secrets), 300)}${code ? ` (${code})` : ""}.`;
  return { en: text, zh: text };
}

async function connect(name: string, server: McpServer, means: Means): Promise<Connection | undefined> {
  const { secrets, startSeconds = START_SECONDS } = means;
  const timeUp = AbortSignal.timeout(startSeconds * 1000);
  const signal = AbortSignal.any([timeUp, ...(means.signal ? [means.signal] : [])]);
  const client = new Client({ name: manifest.name, version: manifest.version });
  let transport: ServerTransport | undefined;
  try {
    transport = transportFor(server, means);
    await abortable(client.connect(transport), signal);
    const hasTools = client.getServerCapabilities()?.tools;
    const offered = hasTools ? (await abortable(client.listTools(), signal)).tools : [];
    const instructions = client.getInstructions()?.trim();
    return {
      tools: offered.map((tool) => toolOf(client, name, tool, secrets)),
      instructions: instructions && `# From the MCP server ${name}\n${clipMiddle(instructions, MAX_DESCRIPTION)}`,
      close: () => disconnect(transport),
    };
  } catch (error) {
    const cause = timeUp.aborted ? phrases.tooSlow(startSeconds) : causeOf(error, secrets);
    await disconnect(transport);
    const output = transport && "output" in transport ? oneLine(tail(redact(transport.output(), secrets), 400)) : "";
    if (!means.signal?.aborted) means.warn(phrases.failed(name, cause, output));
    return undefined;
  }
}

/** Starts all servers at once. One that fails, or takes too long, costs a warning. */
export async function connectAll(servers: Record<string, McpServer>, means: Means): Promise<Connection[]> {
  const all = await Promise.all(Object.entries(servers).map(([name, server]) => connect(name, server, means)));
  return all.filter((connection) => connection !== undefined);
}
