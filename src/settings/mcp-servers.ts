import { isRecord } from "../text/json.ts";
import { EXPECTED } from "./phrases.ts";
import { httpUrl, type Kind, text } from "./values.ts";

export type McpServer =
  { command: string; args: string[]; env: Record<string, string> } | { url: string; headers: Record<string, string> };

const isScalar = (value: unknown): boolean => typeof value !== "object";

function readPairs(raw: unknown): Record<string, string> | undefined {
  if (!isRecord(raw) || !Object.values(raw).every(isScalar)) return undefined;
  return Object.fromEntries(Object.entries(raw).map(([name, value]) => [name, String(value)]));
}

/** Other agents read the same entries and add fields of their own, so an unknown field is no error. */
function readServer(raw: Record<string, unknown>): McpServer | undefined {
  const command = text.read(raw.command);
  if (command) {
    const args = raw.args ?? [];
    const env = readPairs(raw.env ?? {});
    return env && Array.isArray(args) && args.every(isScalar) ? { command, args: args.map(String), env } : undefined;
  }
  const url = httpUrl.read(raw.url);
  const headers = readPairs(raw.headers ?? {});
  return url && headers ? { url, headers } : undefined;
}

export const mcpServers: Kind<Record<string, McpServer>> = {
  expected: EXPECTED.mcpServers,
  read(raw): Record<string, McpServer> | undefined {
    if (!isRecord(raw)) return undefined;
    const servers: [string, McpServer][] = [];
    for (const [name, entry] of Object.entries(raw)) {
      if (!isRecord(entry)) return undefined;
      if (entry.disabled === true) continue;
      const server = readServer(entry);
      if (!server) return undefined;
      servers.push([name, server]);
    }
    return Object.fromEntries(servers);
  },
};
