// Vercel's AI SDK. Needs DEEPSEEK_API_KEY. Its tools reach any path: use a sandbox.
import { readFile, writeFile } from "node:fs/promises";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, tool } from "ai";
import { withPlanner } from "planproof/ai-sdk";
import { z } from "zod";

const { DEEPSEEK_API_KEY: apiKey, DEEPSEEK_BASE_URL: baseURL = "https://api.deepseek.com" } = process.env;
const deepseek = createOpenAICompatible({ name: "deepseek", apiKey, baseURL });

const planned = withPlanner({
  model: deepseek("deepseek-flash"),
  tools: {
    read_file: tool({
      description: "Read a file.",
      inputSchema: z.object({ path: z.string() }),
      execute: ({ path }) => readFile(path, "utf8"),
    }),
    write_file: tool({
      description: "Write a file.",
      inputSchema: z.object({ path: z.string(), content: z.string() }),
      execute: ({ path, content }) => writeFile(path, content).then(() => "Written."),
    }),
  },
  effects: { read_file: "read", write_file: { writes: "path" } },
  until: "npm test",
  allow: ["npm test*", "node *"],
  protect: ["package.json"],
});

try {
  const { text } = await generateText({ ...planned.settings, prompt: process.argv[2] ?? "Make the tests pass." });
  console.log(text);
} finally {
  const outcome = await planned.outcome();
  console.log(outcome.status, ...outcome.reasons);
  process.exitCode = outcome.exitCode;
}
