// LangChain's createAgent. Needs DEEPSEEK_API_KEY. Its tools reach any path: use a sandbox.
import { readFile, writeFile } from "node:fs/promises";
import { ChatOpenAI } from "@langchain/openai";
import { createAgent, tool } from "langchain";
import { plannerMiddleware } from "planproof/langchain";
import { z } from "zod";

const { DEEPSEEK_API_KEY: apiKey = "", DEEPSEEK_BASE_URL: baseURL = "https://api.deepseek.com" } = process.env;
const model = new ChatOpenAI({ model: "deepseek-flash", apiKey, configuration: { baseURL } });

const read = tool(({ path }) => readFile(path, "utf8"), {
  name: "read_file",
  description: "Read a file.",
  schema: z.object({ path: z.string() }),
});
const write = tool(({ path, content }) => writeFile(path, content).then(() => "Written."), {
  name: "write_file",
  description: "Write a file.",
  schema: z.object({ path: z.string(), content: z.string() }),
});

const planner = plannerMiddleware({
  effects: { read_file: "read", write_file: { writes: "path" } },
  until: "npm test",
  allow: ["npm test*", "node *"],
  protect: ["package.json"],
});
const agent = createAgent({ model, tools: [read, write], middleware: [planner] });

// A round takes three steps of the graph, so LangChain's own limit of 25 would end the job after seven.
const messages = [{ role: "user", content: process.argv[2] ?? "Make the tests pass." }];
const { result, outcome } = await planner.settle(() => agent.invoke({ messages }, { recursionLimit: 600 }));

console.log(result?.messages.at(-1)?.text ?? "");
console.log(outcome.status, ...outcome.reasons);
process.exitCode = outcome.exitCode;
