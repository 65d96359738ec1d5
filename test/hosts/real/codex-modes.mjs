// `codex exec` has no plan mode, so this drives the app server as Codex's own screens do: one turn for each mode.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const [program, ...modes] = process.argv.slice(2);
const server = spawn(program, ["app-server"], { stdio: ["pipe", "pipe", "inherit"] });
const ask = (method, params) => server.stdin.write(`${JSON.stringify({ id: method, method, params })}\n`);

let threadId;
ask("initialize", { clientInfo: { name: "test", version: "1" }, capabilities: { experimentalApi: true } });
for await (const line of createInterface({ input: server.stdout })) {
  const { id, method, result, error } = JSON.parse(line);
  if (error) throw new Error(line);
  if (id === "initialize") ask("thread/start", { cwd: process.cwd(), config: { bypass_hook_trust: true } });
  if (id === "thread/start") threadId = result.thread.id;
  else if (method !== "turn/completed") continue;
  if (modes.length === 0) break;
  const collaborationMode = { mode: modes.shift(), settings: { model: "gpt-5.5" } };
  ask("turn/start", { threadId, input: [{ type: "text", text: "Do the job." }], collaborationMode });
}
server.stdin.end();
