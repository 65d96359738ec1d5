import { createHash } from "node:crypto";
import {
  type CallToolResult,
  Client,
  type ContentBlock,
  type Tool as McpTool,
  ProtocolError,
  SdkHttpError,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import manifest from "../../package.json" with { type: "json" };
import type { McpServer } from "../agent/options.ts";
import { type Image, imageOf, MAX_IMAGE_BYTES } from "../models/image.ts";
import type { ToolDefinition } from "../models/model.ts";
import { abortable } from "../system/async.ts";
import { redact, withoutSecrets } from "../system/secrets.ts";
import { clipMiddle, head, oneLine, tail } from "../text/clip.ts";
import { isRecord } from "../text/json.ts";
import { codeOf, messageOf, type Phrase, phraseOf, UserError } from "../text/phrase.ts";
import type { Tool } from "../tools/tool.ts";
import { childTransport } from "./mcp-transport.ts";
import { mcpPhrases } from "./phrases.ts";

/** The longest name that every provider takes. */
const MAX_NAME = 64;
const DIGEST = 8;

/**
 * `mcp__SERVER__TOOL`. A name that had to be altered gets a digest of the true one, so that it is the same in every
 * run, whichever other servers started: permissions and resumed conversations go by it.
 */
export function toolName(server: string, tool: string): string {
  const wanted = `mcp__${server}__${tool}`;
  const safe = wanted.replace(/[^\w-]+/g, "_");
  if (safe === wanted && safe.length <= MAX_NAME && !/__|_$/.test(server)) return safe;
  const digest = createHash("sha256")
    .update(JSON.stringify([server, tool]))
    .digest("hex");
  const short = `mcp__${server.slice(0, 24)}__${tool}`.replace(/[^\w-]+/g, "_");
  return `${short.slice(0, MAX_NAME - DIGEST - 1)}_${digest.slice(0, DIGEST)}`;
}

const SCHEMA_MAPS = ["properties", "patternProperties", "$defs", "definitions"];
const SCHEMAS = ["items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf", "not"];

/** OpenAI refuses an array without `items`, and Gemini refuses `$schema`. */
function mend(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(mend);
  if (!isRecord(schema)) return schema;
  const { $schema: _, ...mended } = schema;
  for (const key of SCHEMAS) if (key in mended) mended[key] = mend(mended[key]);
  for (const key of SCHEMA_MAPS) {
    const map = mended[key];
    if (isRecord(map)) mended[key] = Object.fromEntries(Object.entries(map).map(([name, each]) => [name, mend(each)]));
  }
  if ([mended.type].flat().includes("array")) {
    // A tuple in the form of draft 7 is no valid schema to a provider that goes by a later one.
    mended.items = Array.isArray(mended.items) ? { anyOf: mended.items } : (mended.items ?? {});
  }
  return mended;
}

/** Providers want a plain object at the top, so alternatives there become one list of fields. The server still judges. */
export function parametersFor(inputSchema: unknown): ToolDefinition["parameters"] {
  const mended = mend(inputSchema);
  const { anyOf, oneOf, allOf, not: _, enum: __, ...top } = isRecord(mended) ? mended : {};
  const fields = [anyOf, oneOf, allOf, top]
    .flat()
    .flatMap((part) => (isRecord(part) && isRecord(part.properties) ? Object.entries(part.properties) : []));
  return { ...top, type: "object", properties: Object.fromEntries(fields) };
}

const MAX_CHARACTERS = 50_000;

const notShown = (what: string, base64: string): string =>
  `[${what}, ${Buffer.byteLength(base64, "base64")} bytes, which cannot be shown as text]`;

function textOfBlock(block: ContentBlock): string {
  switch (block.type) {
    case "text":
      return block.text;
    case "image":
    case "audio":
      return notShown(block.mimeType, block.data);
    case "resource_link":
      return `[link to ${block.uri}: ${block.description ?? block.name}]`;
    case "resource": {
      const { resource } = block;
      if ("text" in resource) return `[${resource.uri}]\n${resource.text}`;
      if (!resource.mimeType?.startsWith("text/")) return notShown(resource.uri, resource.blob);
      return `[${resource.uri}]\n${Buffer.from(resource.blob, "base64")}`;
    }
  }
}

/** A result as text of a bounded size. Keys are hidden before it is cut, since half a key would not be recognised. */
function textOf({ content, structuredContent }: CallToolResult, secrets: readonly string[]): string {
  const parts = content.map(textOfBlock);
  if (parts.length === 0 && structuredContent !== undefined) parts.push(JSON.stringify(structuredContent));
  return clipMiddle(redact(parts.join("\n"), secrets), MAX_CHARACTERS);
}

/** Such as a browser's screenshots. A line stays in the place of each. */
function withImagesShown(result: CallToolResult, attach: (image: Image) => void): CallToolResult {
  const content = result.content.map((block): ContentBlock => {
    const bytes = block.type === "image" ? Buffer.from(block.data, "base64") : undefined;
    const image = bytes && bytes.length <= MAX_IMAGE_BYTES && imageOf(bytes);
    if (!image) return block;
    attach(image);
    return { type: "text", text: `[${image.mediaType}]` };
  });
  return { ...result, content };
}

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
      if (value === undefined) throw new UserError(mcpPhrases.noVariable(name));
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
    async run(input, { signal, attach }): Promise<string> {
      const result = await client
        .callTool({ name: offered.name, arguments: input }, { signal, timeout: CALL_TIMEOUT_MS })
        .catch((error: unknown) => {
          throw new Error(
            `The MCP server ${server} failed: ${messageOf(error)}. Check the arguments, or use another tool.`,
          );
        });
      if (result.isError) throw new Error(textOf(result, secrets));
      return textOf(attach ? withImagesShown(result, attach) : result, secrets);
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
  let transport: ServerTransport | undefined;
  async function open(mode: "legacy" | "auto"): Promise<Client> {
    const client = new Client({ name: manifest.name, version: manifest.version }, { versionNegotiation: { mode } });
    transport = transportFor(server, means);
    await abortable(client.connect(transport), signal);
    return client;
  }
  try {
    // The older handshake goes first, because some older servers hang or exit when asked for their versions.
    const client = await open("legacy").catch(async (error: unknown) => {
      if (!(error instanceof ProtocolError || error instanceof SdkHttpError)) throw error;
      await disconnect(transport);
      return open("auto");
    });
    const hasTools = client.getServerCapabilities()?.tools;
    const offered = hasTools ? (await abortable(client.listTools(), signal)).tools : [];
    const instructions = client.getInstructions()?.trim();
    return {
      tools: offered.map((tool) => toolOf(client, name, tool, secrets)),
      instructions: instructions && `# From the MCP server ${name}\n${clipMiddle(instructions, MAX_DESCRIPTION)}`,
      close: () => disconnect(transport),
    };
  } catch (error) {
    const cause = timeUp.aborted ? mcpPhrases.tooSlow(startSeconds) : causeOf(error, secrets);
    await disconnect(transport);
    const output = transport && "output" in transport ? oneLine(tail(redact(transport.output(), secrets), 400)) : "";
    if (!means.signal?.aborted) means.warn(mcpPhrases.failed(name, cause, output));
    return undefined;
  }
}

/** Starts all servers at once. One that fails, or takes too long, costs a warning. */
export async function connectAll(servers: Record<string, McpServer>, means: Means): Promise<Connection[]> {
  const all = await Promise.all(Object.entries(servers).map(([name, server]) => connect(name, server, means)));
  return all.filter((connection) => connection !== undefined);
}
