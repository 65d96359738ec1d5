import { PLAN_TOOL_PREFIX } from "./hooks/host.ts";

export const FOR_SUB_AGENT =
  "If you lack the tool that this needs, stop and report this refusal to the agent that started you.";

export const IF_NO_SERVER =
  "If you have no such tool, stop and tell the user that Planproof's MCP server is not connected (see /mcp).";

export const WHICH_TOOLS = `The plan tools are this server's (${PLAN_TOOL_PREFIX}todo_…). Use them in place of any built-in task list.`;

export const tellTheUser = (message: string): string => `<notice>\nTell the user: ${message}\n</notice>`;

export const planUnavailable = (cause: string): string =>
  `The plan is unavailable: ${cause}\nTell the user, and go on without the plan tools.`;

export const NOT_RUN = "Not run, because an earlier call of the same reply had to wait for a person. Call it again.";

export const attached = (place: string, text: string): string =>
  `<attached path=${JSON.stringify(place)}>\n${text}\n</attached>`;

export const notShown = (what: string): string =>
  `[${what} was attached, but is neither text nor an image that can be shown]`;

export const ONLY_IMAGES = "(The user sent only this image.)";
