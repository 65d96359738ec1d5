import { readFileSync } from "node:fs";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { stepCountIs, streamText, tool } from "ai";
import { z } from "zod";

const [baseURL, prompt] = process.argv.slice(2);
const read_file = tool({
  description: "Read a file",
  inputSchema: z.object({ path: z.string() }),
  execute: ({ path }) => readFileSync(path, "utf8"),
});
const model = createOpenAICompatible({ name: "scripted", baseURL, apiKey: "dummy" })("scripted");
console.log(await streamText({ model, prompt, tools: { read_file }, stopWhen: stepCountIs(100_000) }).text);
