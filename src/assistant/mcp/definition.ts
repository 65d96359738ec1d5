import { createHash } from "node:crypto";
import type { ToolDefinition } from "../../models/model.ts";
import { isRecord } from "../../text/json.ts";

/** The longest name that every provider takes. */
const MAX_NAME = 64;
const DIGEST = 8;

/**
 * `mcp__SERVER__TOOL`. A name that had to be altered gets a digest of the true one, so that it is the same in every
 * run, whichever other servers started: permissions and resumed conversations go by it.
 */
export function toolName(server: string, tool: string): string {
  const wanted = `mcp__${server}__${tool}`;
  const safe = wanted.replace(/[^\w-]+/g, "_");
  if (safe === wanted && safe.length <= MAX_NAME && !/__|_$/.test(server)) return safe;
  const digest = createHash("sha256")
    .update(JSON.stringify([server, tool]))
    .digest("hex");
  const short = `mcp__${server.slice(0, 24)}__${tool}`.replace(/[^\w-]+/g, "_");
  return `${short.slice(0, MAX_NAME - DIGEST - 1)}_${digest.slice(0, DIGEST)}`;
}

const SCHEMA_MAPS = ["properties", "patternProperties", "$defs", "definitions"];
const SCHEMAS = ["items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf", "not"];

/** OpenAI refuses an array without `items`, and Gemini refuses `$schema`. */
function mend(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(mend);
  if (!isRecord(schema)) return schema;
  const { $schema: _, ...mended } = schema;
  for (const key of SCHEMAS) if (key in mended) mended[key] = mend(mended[key]);
  for (const key of SCHEMA_MAPS) {
    const map = mended[key];
    if (isRecord(map)) mended[key] = Object.fromEntries(Object.entries(map).map(([name, each]) => [name, mend(each)]));
  }
  if ([mended.type].flat().includes("array")) {
    // A tuple in the form of draft 7 is no valid schema to a provider that goes by a later one.
    mended.items = Array.isArray(mended.items) ? { anyOf: mended.items } : (mended.items ?? {});
  }
  return mended;
}

/** Providers want a plain object at the top, so alternatives there become one list of fields. The server still judges. */
export function parametersFor(inputSchema: unknown): ToolDefinition["parameters"] {
  const mended = mend(inputSchema);
  const { anyOf, oneOf, allOf, not: _, enum: __, ...top } = isRecord(mended) ? mended : {};
  const fields = [anyOf, oneOf, allOf, top].flat().flatMap((part) => {
    return isRecord(part) && isRecord(part.properties) ? Object.entries(part.properties) : [];
  });
  return { ...top, type: "object", properties: Object.fromEntries(fields) };
}
