import type { ToolDefinition } from "../models/model.ts";
import { TASK_STATUSES } from "../plan/task.ts";
import type { Rules } from "./rules.ts";

/** Whichever style is offered, all of these are understood. */
export const PLAN_TOOL_NAMES = ["todo_create", "todo_update", "todo_list", "todo_write", "todo"] as const;
export type PlanToolName = (typeof PLAN_TOOL_NAMES)[number];

export const isPlanToolName = (name: string): name is PlanToolName => PLAN_TOOL_NAMES.some((each) => each === name);

const string = { type: "string" };
const integer = { type: "integer" };
const status = { type: "string", enum: TASK_STATUSES };
const check = { type: "string", description: "Shell command that fails until done, not echo" };
const once = { type: "boolean", description: "Need not keep passing" };
const files = { type: "array", items: string, description: "Globs it will change" };

const object = (properties: object, ...required: string[]): ToolDefinition["parameters"] => ({
  type: "object",
  properties,
  ...(required.length > 0 && { required }),
});

/** The definitions are written by hand and kept narrower than what is understood, since each byte is in every request. */
export function planTools(rules: Rules, withChecks: boolean): ToolDefinition[] {
  if (rules.mode === "off") return [];
  const ifChecks = (properties: object): object => (withChecks ? properties : {});
  const reason = { type: "string", description: "To block, cancel or replace a check" };
  if (rules.style === "list") {
    const item = object({ id: integer, content: string, status, ...ifChecks({ check, once }) }, "content", "status");
    return [
      {
        name: "todo_write",
        description: "Write the whole task list, with each task's status.",
        parameters: object({ todos: { type: "array", items: item }, reason }, "todos"),
      },
    ];
  }
  const task = object({ text: string, ...ifChecks({ check, once, files }) }, "text");
  const before = { type: "integer", description: "Insert ahead of this task id" };
  return [
    {
      name: "todo_create",
      description: "Add tasks. Ids count from 1.",
      parameters: object({ tasks: { type: "array", items: task }, before }, "tasks"),
    },
    {
      name: "todo_update",
      description: "Change one task.",
      parameters: object(
        { task_id: integer, new_status: status, text: string, ...ifChecks({ check: string }), reason },
        "task_id",
      ),
    },
    { name: "todo_list", description: "Show the plan.", parameters: object({}) },
  ];
}

/** A tool in the shape of Anthropic's Messages API. */
export interface AnthropicTool {
  name: string;
  description: string;
  input_schema: ToolDefinition["parameters"];
}

/** A tool in the shape of OpenAI's Chat Completions API. */
export interface OpenAITool {
  type: "function";
  function: ToolDefinition;
}

export const asAnthropicTool = ({ parameters, ...tool }: ToolDefinition): AnthropicTool => ({
  ...tool,
  input_schema: parameters,
});

export const asOpenAITool = (tool: ToolDefinition): OpenAITool => ({ type: "function", function: tool });
