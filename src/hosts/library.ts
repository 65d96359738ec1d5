import type { Agent, AgentOptions } from "../agent/options.ts";
import { connectModel as connect } from "../models/connect.ts";
import type { Model } from "../models/model.ts";
import { baseUrlVariable, loginOf, PROVIDERS, parseModelName } from "../models/providers.ts";
import type { Effort } from "../models/target.ts";
import { isRecord } from "../text/json.ts";
import { UserError } from "../text/phrase.ts";
import type { Tool } from "../tools/tool.ts";
import { missingBaseUrl, missingKey, NOT_A_MODEL, notATool } from "./phrases.ts";

export interface ModelOptions {
  /** `PROVIDER/ID`, or a provider's name alone for its default model. */
  model: string;
  /** Default: the provider's usual variable, such as `DEEPSEEK_API_KEY`. */
  apiKey?: string;
  /** Default: `<PROVIDER>_BASE_URL`, or else the provider's own. */
  baseUrl?: string;
  /** Sent with every request. */
  headers?: Record<string, string>;
  effort?: Effort;
  /** In tokens. Default: an estimate, and the model's listed window once a conversation is long. */
  contextWindow?: number;
}

/** A model for `createAgent`. Throws for options that cannot work, and opens no socket before the first reply. */
export function connectModel({ model, effort, contextWindow, ...given }: ModelOptions): Model {
  const { provider } = parseModelName(model);
  const { keyVariables, needsKey, baseUrl: usualUrl } = PROVIDERS[provider];
  const keyVariable = keyVariables.find((name) => process.env[name]?.trim()) ?? keyVariables[0];
  const urlVariable = baseUrlVariable(provider);
  const { apiKey = process.env[keyVariable], baseUrl = process.env[urlVariable] } = given;
  if (needsKey && !apiKey?.trim()) throw new UserError(missingKey(provider, keyVariable));
  if (!usualUrl && !baseUrl?.trim()) throw new UserError(missingBaseUrl(provider, urlVariable));
  const keySource = given.apiKey === undefined ? keyVariable : "apiKey";
  const login = loginOf(provider, keySource, (name) => process.env[name]);
  const headers = { ...login.headers, ...given.headers };
  return connect({ model, apiKey, keySource, isBearer: login.isBearer, headers, baseUrl, effort, contextWindow });
}

/** Plain JavaScript has no compiler to say that a tool is incomplete, or that it returns no text. */
function checked(tool: Tool, index: number): Tool {
  const isWhole = typeof tool?.name === "string" && typeof tool.run === "function" && isRecord(tool.parameters);
  if (!isWhole) throw new UserError(notATool(index));
  const { name, description, parameters, effect = "run", concurrent } = tool;
  return {
    name,
    description,
    parameters,
    effect,
    concurrent,
    preview: tool.preview?.bind(tool),
    async run(input, context): Promise<string> {
      const result: unknown = await tool.run(input, context);
      return typeof result === "string" ? result : (JSON.stringify(result) ?? "");
    },
  };
}

/** The whole agent: a model, the workspace tools and the planner, in a loop. Its code is loaded by the first call. */
export async function createAgent(options: AgentOptions): Promise<Agent> {
  if (typeof options?.model?.reply !== "function") throw new UserError(NOT_A_MODEL);
  const tools = [options.tools ?? []].flat().map(checked);
  const { openAgent } = await import("../agent/agent.ts");
  return openAgent({ ...options, tools });
}
