// A hand-written loop on OpenAI's SDK. Needs DEEPSEEK_API_KEY. Its one tool runs any command: use a sandbox.
import { spawnSync } from "node:child_process";
import OpenAI from "openai";
import { createPlanner, type FinishedCall } from "planproof";

const { DEEPSEEK_API_KEY: apiKey = "", DEEPSEEK_BASE_URL: baseURL = "https://api.deepseek.com" } = process.env;
const client = new OpenAI({ apiKey, baseURL });
const planner = createPlanner({ until: "npm test", allow: ["npm test*", "node *"] });
const parameters = { type: "object", properties: { command: { type: "string" } }, required: ["command"] };
const bash = { name: "bash", description: "Run a shell command.", parameters };
const tools: OpenAI.ChatCompletionTool[] = [{ type: "function", function: bash }, ...planner.openaiTools];

async function answer(name: string, input: string): Promise<string> {
  if (planner.handles(name)) return (await planner.call(name, input)).text;
  const refusal = await planner.beforeTool({ effect: "run" });
  if (refusal) return refusal;
  const { stdout, stderr, status } = spawnSync("bash", ["-c", JSON.parse(input).command], { encoding: "utf8" });
  return `${stdout}${stderr}exit ${status}`;
}

const messages: OpenAI.ChatCompletionMessageParam[] = [{ role: "system", content: planner.guide }];
messages.push({ role: "user", content: process.argv[2] ?? "Make the tests pass." });
let note = await planner.startTurn();
let finished = false;
for (let round = 0; round < 50 && !finished; round++) {
  if (note) messages.push({ role: "user", content: note });
  const reply = (await client.chat.completions.create({ model: "deepseek-flash", tools, messages })).choices[0]
    ?.message;
  if (reply) messages.push(reply); // Whole, since DeepSeek wants its reasoning_content back.
  const calls: FinishedCall[] = [];
  for (const { id, function: call } of reply?.tool_calls?.filter((each) => each.type === "function") ?? []) {
    const result = await answer(call.name, call.arguments).catch(String);
    calls.push({ name: call.name, input: call.arguments, result });
    messages.push({ role: "tool", tool_call_id: id, content: result });
  }
  note = calls.length > 0 ? await planner.afterRound(calls) : await planner.beforeFinish();
  finished = calls.length === 0 && !note;
}
const outcome = await planner.endTurn(finished ? undefined : { status: "incomplete", reason: "Out of rounds." });
console.log(outcome.status, ...outcome.reasons);
process.exitCode = outcome.exitCode;
