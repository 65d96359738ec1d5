import { readFileSync } from "node:fs";
import { ChatOpenAI } from "@langchain/openai";
import { createAgent, todoListMiddleware, tool } from "langchain";
import { z } from "zod";

const [baseURL, content] = process.argv.slice(2);
const readFile = tool(({ path }) => readFileSync(path, "utf8"), {
  name: "read_file",
  description: "Read a file",
  schema: z.object({ path: z.string() }),
});
const model = new ChatOpenAI({ model: "scripted", apiKey: "dummy", configuration: { baseURL } });
const agent = createAgent({ model, tools: [readFile], middleware: [todoListMiddleware()] });
// The model's own `streaming` option would count tokens, with a table that it first downloads.
const options = { streamMode: "messages", recursionLimit: 100_000 };
let answer = "";
for await (const [message] of await agent.stream({ messages: [{ role: "user", content }] }, options))
  if (message.type === "ai") answer += message.text;
console.log(answer);
