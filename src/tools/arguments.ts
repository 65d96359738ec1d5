import * as z from "zod/mini";
import type { Action } from "../access/permission-rules.ts";
import type { ToolDefinition } from "../models/model.ts";
import { isRecord, parseLooseJson } from "../text/json.ts";
import type { Tool, ToolContext, ToolInput } from "./tool.ts";

type Schema = z.core.JSONSchema.JSONSchema;

const asSchema = (schema: Schema | boolean | unknown[] | undefined): Schema =>
  typeof schema === "object" && !Array.isArray(schema) ? schema : {};

function tidyObject(value: unknown, schema: Schema): unknown {
  const object = typeof value === "string" ? (parseLooseJson(value) ?? value) : value;
  if (!isRecord(object)) return value;
  const entries = Object.entries(object).flatMap(([key, field]) => {
    const isAbsent = (field === null || field === "") && !schema.required?.includes(key);
    return isAbsent ? [] : [[key, tidy(field, asSchema(schema.properties?.[key]))]];
  });
  return Object.fromEntries(entries);
}

function tidyList(value: unknown, schema: Schema): unknown {
  const items = asSchema(schema.items);
  const list = typeof value === "string" ? (parseLooseJson(value) ?? value) : value;
  if (Array.isArray(list)) return list.map((item) => tidy(item, items));
  // Prose in place of a list may hold one item or several, so only a single word, such as a glob, counts as one.
  const isOneItem = isRecord(list) || (items.type === "string" && typeof list === "string" && /^[^\s,"[]+$/.test(list));
  return isOneItem ? [tidy(list, items)] : value;
}

function tidyChoice(value: unknown, schema: Schema): unknown {
  const wanted =
    isRecord(value) || (typeof value === "string" && isRecord(parseLooseJson(value))) ? "object" : "string";
  return tidy(value, schema.anyOf?.find((choice) => choice.type === wanted) ?? {});
}

/** A copy of `value` in which whatever has one clear meaning has the type that `schema` asks for. */
function tidy(value: unknown, schema: Schema): unknown {
  if (schema.anyOf) return tidyChoice(value, schema);
  switch (schema.type) {
    case "object":
      return tidyObject(value, schema);
    case "array":
      return tidyList(value, schema);
    case "integer":
    case "number":
      return typeof value === "string" && /^\s*#?\d+(\.\d+)?\s*$/.test(value) ? Number(value.replace("#", "")) : value;
    case "boolean":
      return typeof value === "string" && /^(true|false)$/i.test(value) ? value.toLowerCase() === "true" : value;
    default:
      return value;
  }
}

function describeIssue(issue: z.core.$ZodIssue, parent: PropertyKey[] = []): string {
  const path = [...parent, ...issue.path];
  const field = z.core.toDotPath(path) || "the arguments";
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined ? `${field} is missing` : `${field} must be of type ${issue.expected}`;
    case "invalid_value":
      return `${field} must be one of ${issue.values.join(", ")}`;
    case "too_small":
      return issue.origin === "number" ? `${field} must be at least ${issue.minimum}` : `${field} must not be empty`;
    case "too_big":
      return `${field} must be at most ${issue.maximum}${issue.origin === "number" ? "" : " long"}`;
    case "invalid_union": {
      const inner = issue.errors.flat().find((each) => each.path.length > 0);
      return inner ? describeIssue(inner, path) : `${field} has the wrong type`;
    }
    default:
      return `${field} ${issue.message}`;
  }
}

/** They are enforced when a call is read. llama.cpp unrolls a maximum into its grammar, and then drops the grammar. */
const BOUNDS = ["minimum", "maximum", "exclusiveMinimum", "minLength", "maxLength", "minItems", "maxItems"];

/** The JSON Schema that a model is shown, without the keywords that cost tokens and tell it nothing. */
export function parametersOf(schema: z.ZodMiniType): ToolDefinition["parameters"] {
  const { $schema: _, ...keywords } = z.toJSONSchema(schema, {
    io: "input",
    override: ({ jsonSchema }) => {
      for (const keyword of BOUNDS) delete jsonSchema[keyword];
    },
  });
  return { ...keywords, type: "object" };
}

/** Returns a reader for a tool's arguments. It accepts what has one clear meaning, and throws on the rest. */
export function argumentReader<Input>(schema: z.ZodMiniType<Input>, example: string): (input: unknown) => Input {
  let parameters: Schema | undefined;
  return (input) => {
    parameters ??= parametersOf(schema);
    const result = schema.safeParse(tidy(input, parameters), { reportInput: true });
    if (result.success) return result.data;
    const faults = result.error.issues.slice(0, 3).map((issue) => describeIssue(issue));
    throw new Error(`${faults.join("; ")}. A valid call: ${example}`);
  };
}

interface TypedTool<Input> extends Pick<Tool, "name" | "description" | "effect" | "concurrent"> {
  input: z.ZodMiniType<Input>;
  /** Arguments that would work, for the model to copy after a refusal. */
  example: NoInfer<Input>;
  preview?(input: Input): Promise<Action | undefined> | Action | undefined;
  run(input: Input, context: ToolContext): Promise<string> | string;
}

export function defineTool<Input>({ input, example, preview, run, ...tool }: TypedTool<Input>): Tool {
  const read = argumentReader(input, `${tool.name} ${JSON.stringify(example)}`);
  return {
    ...tool,
    parameters: parametersOf(input),
    preview: (raw: ToolInput) => {
      const parsed = read(raw);
      return preview?.(parsed);
    },
    run: (raw: ToolInput, context: ToolContext) => run(read(raw), context),
  };
}
