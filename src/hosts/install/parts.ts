import { realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { findProgram } from "../../system/processes.ts";
import { quote } from "../../system/shell-syntax.ts";
import { longestStep, SERVER_NAME } from "../hooks/host.ts";
import { type TermFlags, wordsOf } from "../hooks/terms.ts";
import { MATCHERS } from "../hooks/tool-use.ts";
import { jsonPart } from "./json-part.ts";
import type { Launch, Part, Target } from "./part.ts";
import { tomlPart } from "./toml-part.ts";

export const shellWords = (words: readonly string[]): string =>
  words.map((word) => (/^[\w/.@:+-]+$/.test(word) ? word : quote(word))).join(" ");

/** This Node.js, by its name on the PATH if it has one: that outlives an upgrade, and a versioned folder does not. */
function nodePath(env: NodeJS.ProcessEnv): string {
  const onPath = findProgram("node", env.PATH);
  // fnm makes a link for each shell, and deletes it with the shell.
  const lasts = onPath !== undefined && !onPath.includes("fnm_multishells");
  return lasts && realpathSync(onPath) === realpathSync(process.execPath) ? onPath : process.execPath;
}

export const scriptPath = (): string => realpathSync(process.argv[1] ?? "");

/** Full paths, because a host that is started from a desktop or an editor has another PATH than the user's shell. */
export function launchOf({ host, project, env }: Target, terms: TermFlags): Launch {
  const node = nodePath(env);
  const args = (command: string): string[] => [scriptPath(), command, "--host", host, ...wordsOf(terms)];
  return {
    server: { command: node, args: args("mcp") },
    hook: shellWords([node, ...args("hook"), ...(project ? [] : ["--user"])]),
    timeoutSeconds: longestStep(terms),
  };
}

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
    StopFailure: "",
  };
  const words = [
    { list: ["permissions", "allow"], word: `mcp__${SERVER_NAME}` },
    ...(project ? [{ list: ["enabledMcpjsonServers"], word: SERVER_NAME }] : []),
  ];
  const server = jsonPart(servers, { hasServer: true });
  const shared = jsonPart(join(folder, "settings.json"), { hooks, words });
  if (!project) return [server, shared];
  // A work tree has its own copy of the shared file, as committed. The local one is read from the main checkout.
  return [server, jsonPart(join(folder, "settings.local.json"), { hooks, words }), { ...shared, isFormer: true }];
}

function codex({ project, userFolder, env }: Target): Part[] {
  const folder = project ? join(project, ".codex") : resolve(env.CODEX_HOME || join(userFolder, ".codex"));
  const hooks = { SessionStart: "", UserPromptSubmit: "", PreToolUse: MATCHERS.codex, PostToolUse: "", Stop: "" };
  return [tomlPart(join(folder, "config.toml")), jsonPart(join(folder, "hooks.json"), { hooks })];
}

/** The files of a host that an installation has a share in. */
export const partsOf = (target: Target): Part[] => (target.host === "codex" ? codex(target) : claudeCode(target));
