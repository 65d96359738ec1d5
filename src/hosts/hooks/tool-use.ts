import { isRecord } from "../../text/json.ts";
import type { Effect } from "../../tools/tool.ts";
import { type Host, PLAN_TOOL_PREFIX } from "./host.ts";
import type { HostCall } from "./input.ts";
import { onlyReads } from "./only-reads.ts";

export interface HostToolUse {
  effect: Effect;
  /** As the model wrote them: absolute, or relative to the host's present folder. */
  paths: string[];
}

const FILE_TOOLS = ["Write", "Edit", "MultiEdit", "NotebookEdit"];
const SHELL_TOOLS = ["Bash", "PowerShell", "Monitor"];

/** The tools that need a hook before them. A sub-agent needs none, since its own calls come through the hooks. */
export const MATCHERS: Record<Host, string> = {
  "claude-code": `^(${[...FILE_TOOLS, ...SHELL_TOOLS].join("|")}|mcp__.*)$`,
  codex: "^(Bash|apply_patch|mcp__.*)$",
};

const READS: HostToolUse = { effect: "read", paths: [] };
const RUNS: HostToolUse = { effect: "run", paths: [] };

const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
const READING_VERBS = ["get", "list", "read", "search", "find", "fetch", "view", "describe"];
/** As in `find_and_replace`, `getOrCreate` and `search_replace`. */
const SECOND_ACTION = /^(and|or|then|replace|write|edit|create|update|delete|remove|save|apply|run|exec|execute)$/;

/** A hook is not told what another server's tool does, so only its name can speak for it. */
function isNamedAsReader(name: string): boolean {
  const words = name.slice(name.lastIndexOf("__") + 2).split(/[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/);
  const [verb = "", ...rest] = words.map((word) => word.toLowerCase());
  return READING_VERBS.includes(verb) && !rest.some((word) => SECOND_ACTION.test(word));
}

function field({ input }: HostCall, ...names: string[]): string | undefined {
  const values = isRecord(input) ? names.map((name) => input[name]) : [input];
  return values.find((value) => typeof value === "string");
}

const patchedFiles = (patch: string): string[] => [...patch.matchAll(PATCHED_FILE)].map(([, path = ""]) => path.trim());

export const isPlanCall = ({ name }: HostCall): boolean => name.startsWith(PLAN_TOOL_PREFIX);

/** The file or command that a call is about. */
export function subjectOf(call: HostCall): string {
  const subject = field(call, "file_path", "notebook_path", "command", "pattern", "path", "description", "url") ?? "";
  return call.name === "apply_patch" ? patchedFiles(subject).join(", ") : subject;
}

export function toolUseOf(call: HostCall): HostToolUse {
  const { name } = call;
  if (FILE_TOOLS.includes(name))
    return { effect: "write", paths: [field(call, "file_path", "notebook_path") ?? []].flat() };
  const command = field(call, "command")?.trim() ?? "";
  if (name === "apply_patch") return { effect: "write", paths: patchedFiles(command) };
  if (SHELL_TOOLS.includes(name)) {
    // Codex takes a patch through its shell too.
    if (/^apply_patch\s/.test(command)) return { effect: "run", paths: patchedFiles(command) };
    return onlyReads(command) ? READS : RUNS;
  }
  return name.startsWith("mcp__") && !isPlanCall(call) && !isNamedAsReader(name) ? RUNS : READS;
}

const DETACHES = /(?<![&>|<])&(?![&>])|\b(?:nohup|setsid|disown|tmux|screen|daemon|pm2)\b|\s(?:-d|--detach)\b/;
/** What Claude Code and Codex say of a command that they have left running. */
const STILL_RUNS = /background_?task_?id|running in (?:the )?background|process running with session/i;

/** A hook cannot see the host's processes. In doubt this says yes, and later changes in the turn are then the model's. */
export function mayLinger(call: HostCall): boolean {
  if (!SHELL_TOOLS.includes(call.name)) return false;
  const isInBackground = call.name === "Monitor" || (isRecord(call.input) && call.input.run_in_background === true);
  return isInBackground || DETACHES.test(field(call, "command") ?? "") || STILL_RUNS.test(call.result);
}
