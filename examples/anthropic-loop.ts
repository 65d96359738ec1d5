// A hand-written loop on Anthropic's SDK. Needs ANTHROPIC_API_KEY. Its one tool runs any command: use a sandbox.
import { spawnSync } from "node:child_process";
import Anthropic from "@anthropic-ai/sdk";
import { createPlanner, type FinishedCall, type ToolResult } from "planproof";

const client = new Anthropic();
const planner = createPlanner({ until: "npm test", allow: ["npm test*", "node *"] });
const input_schema = { type: "object" as const, properties: { command: { type: "string" } }, required: ["command"] };
const tools = [{ name: "bash", description: "Run a shell command.", input_schema }, ...planner.anthropicTools];

async function answer(name: string, input: unknown): Promise<ToolResult> {
  if (planner.handles(name)) return planner.call(name, input);
  const refusal = await planner.beforeTool({ effect: "run" });
  if (refusal) return { text: refusal, isError: true };
  const { stdout, stderr, status } = spawnSync("bash", ["-c", Object(input).command], { encoding: "utf8" });
  return { text: `${stdout}${stderr}exit ${status}`, isError: status !== 0 };
}

const messages: Anthropic.MessageParam[] = [{ role: "user", content: process.argv[2] ?? "Make the tests pass." }];
let note = await planner.startTurn();
let finished = false;
for (let round = 0; round < 50 && !finished; round++) {
  if (note) messages.push({ role: "user", content: note });
  const request = { model: "claude-sonnet-5-6", max_tokens: 16_000, system: planner.guide, tools, messages };
  const { content } = await client.messages.create(request);
  if (content.length > 0) messages.push({ role: "assistant", content });
  const calls: FinishedCall[] = [];
  const results: Anthropic.ToolResultBlockParam[] = [];
  for (const { id, name, input } of content.filter((block) => block.type === "tool_use")) {
    const { text, isError } = await answer(name, input);
    calls.push({ name, input, result: text });
    results.push({ type: "tool_result", tool_use_id: id, content: text, is_error: isError });
  }
  if (calls.length > 0) messages.push({ role: "user", content: results });
  note = calls.length > 0 ? await planner.afterRound(calls) : await planner.beforeFinish();
  finished = calls.length === 0 && !note;
}
const outcome = await planner.endTurn(finished ? undefined : { status: "incomplete", reason: "Out of rounds." });
console.log(outcome.status, ...outcome.reasons);
process.exitCode = outcome.exitCode;
