import { join, resolve } from "node:path";
import { SERVER_NAME } from "../hooks/host.ts";
import { MATCHERS } from "../hooks/tool-use.ts";
import { jsonPart } from "./json-part.ts";
import type { Part, Target } from "./part.ts";
import { tomlPart } from "./toml-part.ts";

function claudeCode({ project, userFolder, env }: Target): Part[] {
  const custom = env.CLAUDE_CONFIG_DIR && resolve(env.CLAUDE_CONFIG_DIR);
  const folder = project ? join(project, ".claude") : custom || join(userFolder, ".claude");
  const servers = project ? join(project, ".mcp.json") : join(custom || userFolder, ".claude.json");
  // One hook after each batch of calls, and not after each call, is what makes a round.
  const hooks = {
    SessionStart: "",
    UserPromptSubmit: "",
    PreToolUse: MATCHERS["claude-code"],
    PostToolBatch: "",
    Stop: "",
  };
  const words = [
    { list: ["permissions", "allow"], word: `mcp__${SERVER_NAME}` },
    ...(project ? [{ list: ["enabledMcpjsonServers"], word: SERVER_NAME }] : []),
  ];
  return [jsonPart(servers, { hasServer: true }), jsonPart(join(folder, "settings.json"), { hooks, words })];
}

function codex({ project, userFolder, env }: Target): Part[] {
  const folder = project ? join(project, ".codex") : resolve(env.CODEX_HOME || join(userFolder, ".codex"));
  const hooks = { SessionStart: "", UserPromptSubmit: "", PreToolUse: MATCHERS.codex, PostToolUse: "", Stop: "" };
  return [tomlPart(join(folder, "config.toml")), jsonPart(join(folder, "hooks.json"), { hooks })];
}

/** The files of a host that an installation has a share in. */
export const partsOf = (target: Target): Part[] => (target.host === "codex" ? codex(target) : claudeCode(target));
