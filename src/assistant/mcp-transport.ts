import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { ReadBuffer, serializeMessage, type Transport } from "@modelcontextprotocol/client";
import { abortable } from "../system/async.ts";
import { signalGroup } from "../system/processes.ts";
import { tail } from "../text/clip.ts";
import { codeOf, UserError } from "../text/phrase.ts";
import { mcpPhrases } from "./phrases.ts";

/** How long a server has after the end of its input, and again after SIGTERM. */
const GRACE_MS = 500;
const KEPT_OUTPUT = 2000;

interface Program {
  command: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

async function end(child: ChildProcessWithoutNullStreams, closed: Promise<void>): Promise<void> {
  const closesInTime = (): Promise<void> => abortable(closed, AbortSignal.timeout(GRACE_MS)).catch(() => {});
  child.stdin.end();
  await closesInTime();
  signalGroup(child, "SIGTERM");
  await closesInTime();
  signalGroup(child, "SIGKILL");
  for (const pipe of [child.stdout, child.stderr]) pipe.destroy();
}

/**
 * MCP over a child's standard streams. Unlike the SDK's transport it gives the child a process group: closing then
 * also ends a server behind `npx` or a shell, and Ctrl-C in the terminal stops a turn without killing the server.
 */
export function childTransport({ command, args, cwd, env }: Program): Transport & { output(): string } {
  const buffer = new ReadBuffer();
  let running: { child: ChildProcessWithoutNullStreams; closed: Promise<void> } | undefined;
  let ending: Promise<void> | undefined;
  let output = "";

  function receive(chunk: Buffer): void {
    try {
      buffer.append(chunk);
    } catch {
      // A message past the SDK's limit of size leaves no way to find the next one.
      void transport.close();
      return;
    }
    for (;;) {
      try {
        const message = buffer.readMessage();
        if (!message) return;
        transport.onmessage?.(message);
      } catch {
        // Servers log to standard output by mistake. The line has been consumed.
      }
    }
  }

  const transport: Transport & { output(): string } = {
    output: () => output,
    async start(): Promise<void> {
      const child = spawn(command, args, { cwd, env, detached: true });
      const closed = new Promise<void>((resolve) => child.once("close", () => resolve(transport.onclose?.())));
      running = { child, closed };
      child.stdin.on("error", () => {});
      child.stdout.on("data", receive);
      child.stderr.setEncoding("utf8").on("data", (text: string) => {
        output = tail(output + text, KEPT_OUTPUT);
      });
      await once(child, "spawn").catch((error: unknown) => {
        throw codeOf(error) === "ENOENT" ? new UserError(mcpPhrases.noProgram(command)) : error;
      });
    },
    send: async (message) => void running?.child.stdin.write(serializeMessage(message)),
    async close(): Promise<void> {
      ending ??= running && end(running.child, running.closed);
      await ending;
    },
  };
  return transport;
}
