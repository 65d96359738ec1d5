// The real frameworks, set up as a user would, with the same three tools in each.
import { setTimeout as sleep } from "node:timers/promises";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { ChatOpenAI } from "@langchain/openai";
import { tool as aiTool } from "ai";
import { tool as langchainTool } from "langchain";
import { z } from "zod";
import type { Scratch } from "../support/scratch.ts";

const schema = z.object({ path: z.string(), content: z.string().optional() });

function work(ws: Scratch) {
  // Slow, so that a call which did not wait for it would overtake it.
  const write = async ({ path, content = "" }) => {
    await sleep(40);
    ws.put(path, content);
    return "Written.";
  };
  return Object.entries({ read_file: async ({ path }) => ws.read(path), write_file: write, undeclared: write });
}

export const optionsFor = (ws: Scratch) => ({
  cwd: ws.dir,
  allow: ["grep *"],
  effects: { read_file: "read", write_file: { writes: "path" } },
});

export const aiModel = (baseURL: string) => createOpenAICompatible({ name: "scripted", baseURL })("model");
/** What a call adds to the history. In version 7, `response` has the last step alone. */
export const messagesOf = async (result) => (await result.responseMessages) ?? (await result.response).messages;
export const aiTools = (ws: Scratch) =>
  Object.fromEntries(work(ws).map(([name, execute]) => [name, aiTool({ inputSchema: schema, execute })]));

export const langchainModel = (baseURL: string) =>
  new ChatOpenAI({ model: "model", apiKey: "dummy", maxRetries: 0, configuration: { baseURL } });
export const langchainTools = (ws: Scratch) => work(ws).map(([name, run]) => langchainTool(run, { name, schema }));
