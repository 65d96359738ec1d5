import { existsSync } from "node:fs";
import { join } from "node:path";
import { isRecord, parseJson } from "../../text/json.ts";
import type { Language } from "../../text/phrase.ts";
import type { Host } from "./host.ts";
import { type TermFlags, wordsOf } from "./terms.ts";

/** macOS takes 104 bytes, and Node.js would cut a longer path short without a word. */
const MAX_SOCKET_PATH = 100;

export interface Relayed {
  /** The server goes by its own flags alone, so it answers only a hook that has the same. */
  installation: string;
  language: Language;
  /** The host's event, as it came. */
  event: string;
}

export const describeInstallation = (host: Host, workspace: string, terms: TermFlags): string =>
  JSON.stringify([host, workspace, wordsOf({ ...terms, lang: undefined })]);

/** Where the server listens that the host with this process id has started. */
export function socketPath(home: string, hostPid: number): string | undefined {
  const path = join(home, "hosts", "sockets-v1", String(hostPid));
  return Buffer.byteLength(path) <= MAX_SOCKET_PATH ? path : undefined;
}

export function findServer(home: string, env: NodeJS.ProcessEnv): string | undefined {
  const pids = [process.ppid, Number(env.CLAUDE_PID)];
  return pids.map((pid) => socketPath(home, pid)).find((path) => path && existsSync(path));
}

/**
 * Has the host's server take the step, since it has the planner loaded. That only saves time: both work on the same
 * files. Gives undefined where the server is gone or declines, and then the hook takes the step itself.
 */
export async function askServer(path: string, request: Relayed): Promise<{ output?: object } | undefined> {
  const socket = process.getBuiltinModule("node:net").connect(path);
  const chunks: Buffer[] = [];
  socket.on("data", (chunk) => chunks.push(chunk)).on("error", () => {});
  socket.end(JSON.stringify(request));
  await new Promise((resolve) => socket.on("close", resolve));
  const reply = parseJson(Buffer.concat(chunks).toString());
  return isRecord(reply) ? { output: isRecord(reply.output) ? reply.output : undefined } : undefined;
}
