// Times each kind of event against `node -e 0`, in turns. After a build: npx tsx test/hosts/time-hooks.ts [ROUNDS]
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const BINARY = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const ROUNDS = Number(process.argv[2] ?? 15);
const FILES = 200;

const call = (tool_name: string, tool_input: object) => ({ tool_name, tool_input });
const before = (fields: object) => ({ hook_event_name: "PreToolUse", ...fields });
const after = (fields: object) => ({ hook_event_name: "PostToolBatch", tool_calls: [fields] });
const EVENTS = {
  "node -e 0": undefined,
  prompt: { hook_event_name: "UserPromptSubmit", prompt: "Go" },
  "before a reading command": before(call("Bash", { command: "ls" })),
  "before a plan call": before(call("mcp__planproof__todo_list", {})),
  "after reading": after(call("Read", { file_path: "0.js" })),
  "before an edit": before(call("Write", { file_path: "0.js" })),
  "after an edit": after(call("Write", { file_path: "0.js" })),
  "before a command": before(call("Bash", { command: "make" })),
  "after a command": after(call("Bash", { command: "make" })),
  stop: { hook_event_name: "Stop" },
};

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function measure(withServer: boolean) {
  const home = mkdtempSync(join(tmpdir(), "hooks-"));
  const options = { cwd: join(home, "work"), env: { PATH: process.env.PATH, HOME: home } };
  mkdirSync(options.cwd);
  for (let file = 0; file < FILES; file++) writeFileSync(join(options.cwd, `${file}.js`), "");
  const server = withServer ? spawn(process.execPath, [BINARY, "mcp", "--host", "claude-code"], options) : undefined;
  server?.stdin.write('{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
  if (server) await once(server.stdout, "data");
  const times = new Map<string, number[]>(Object.keys(EVENTS).map((name) => [name, []]));
  for (let round = -1; round < ROUNDS; round++) {
    for (const [name, event] of Object.entries(EVENTS)) {
      if (name === "after an edit") writeFileSync(join(options.cwd, "0.js"), String(round));
      const input = JSON.stringify({ session_id: "one", ...event });
      const start = performance.now();
      const { stderr } = spawnSync(process.execPath, event ? [BINARY, "hook"] : ["-e", "0"], { ...options, input });
      if (round >= 0) times.get(name)?.push(performance.now() - start);
      if (stderr.length > 0) throw new Error(String(stderr));
    }
  }
  if (server?.kill()) await once(server, "close");
  rmSync(home, { recursive: true });
  const base = median(times.get("node -e 0") ?? []);
  console.log(withServer ? "With the server running" : "With no server");
  for (const [name, values] of times)
    console.log(
      `  ${name.padEnd(26)}${median(values).toFixed(0).padStart(5)} ms ${(median(values) / base).toFixed(2)}×`,
    );
}

await measure(true);
await measure(false);
