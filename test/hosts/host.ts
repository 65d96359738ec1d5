// Plays a host's part with the built binary: real hook processes, and the official MCP client.
import type { ChildProcess } from "node:child_process";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { BINARY, runCli } from "../support/cli.ts";
import type { Scratch } from "../support/scratch.ts";

export async function connect(ws: Scratch, flags: string[] = []) {
  const client = new Client({ name: "test", version: "1" });
  onTestFinished(() => client.close());
  const args = [BINARY, "mcp", ...flags];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: ws.dir, env: ws.env }));
  const call = async (name: string, input: Record<string, unknown> = {}, _meta = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input, _meta });
    return { text: content.map((part) => (part.type === "text" ? part.text : "")).join("\n"), isError };
  };
  return { client, call };
}

export function startHost(ws: Scratch, host: "claude-code" | "codex", terms: string[] = []) {
  const flags = ["--host", host, ...terms];
  let server: ReturnType<typeof connect> | undefined;

  function conversation(session_id: string) {
    async function event(hook_event_name: string, fields = {}, started?: (child: ChildProcess) => void) {
      const input = JSON.stringify({ session_id, cwd: ws.dir, hook_event_name, ...fields });
      const { stdout } = await runCli(ws, ["hook", ...flags], { input, started });
      return stdout ? JSON.parse(stdout) : undefined;
    }
    return {
      event,
      prompt: () => event("UserPromptSubmit", { prompt: "Do the job." }),
      stop: () => event("Stop"),
      async plan(name: string, tool_input: Record<string, unknown>, { passId = true } = {}) {
        server ??= connect(ws, flags);
        await event("PreToolUse", { tool_name: `mcp__planproof__${name}`, tool_input, tool_use_id: "call_0" });
        const meta = passId ? { [host === "codex" ? "callId" : "claudecode/toolUseId"]: "call_0" } : {};
        return (await (await server).call(name, tool_input, meta)).text;
      },
      /** Writes the file unless the hook objects, and returns what the hook said. */
      async write(path: string, content: string) {
        const call =
          host === "codex"
            ? { tool_name: "apply_patch", tool_input: { command: `*** Begin Patch\n*** Add File: ${path}\n` } }
            : { tool_name: "Write", tool_input: { file_path: path } };
        const answer = await event("PreToolUse", call);
        if (!answer) ws.put(path, content);
        return answer;
      },
    };
  }

  return { conversation };
}
