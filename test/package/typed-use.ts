// Compiled against the packed package, never run: the adapters must keep the types of what they wrap.
import { generateText, stepCountIs, streamText, ToolLoopAgent, tool } from "ai";
import { createAgent } from "langchain";
import type { Status } from "planproof";
import { type WithPlannerOptions, withPlanner } from "planproof/ai-sdk";
import { plannerMiddleware } from "planproof/langchain";
import { z } from "zod";

declare const model: WithPlannerOptions["model"];
const tools = { save: tool({ inputSchema: z.object({ file: z.string() }), execute: ({ file }) => file.length }) };

const planned = withPlanner({ model, tools, effects: { save: ({ file }) => ({ effect: "write", path: file }) } });
// @ts-expect-error The tool has no such argument.
withPlanner({ model, tools, effects: { save: { writes: "path" } } });

const { staticToolResults } = await generateText({ ...planned.settings, stopWhen: stepCountIs(9), prompt: "" });
export const lengths: number[] = staticToolResults.flatMap((each) => (each.toolName === "save" ? each.output : []));
streamText({ ...planned.settings, activeTools: ["save", "todo_list"], prompt: "" });
new ToolLoopAgent({ ...planned.settings, instructions: "" });

const agent = createAgent({ model: "", middleware: [plannerMiddleware()] });
const { messages, planner, outcome } = await agent.invoke({ messages: [] });
export const status: Status | undefined = outcome?.status;
// @ts-expect-error The outcome is typed.
export const wrong: number | undefined = outcome?.status;
await agent.invoke({ messages, planner });
