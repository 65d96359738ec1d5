import { recallTool, saveProfileTool } from "../assistant/memory-tools.ts";
import { offers } from "../assistant/profile.ts";
import { loadSkillTool } from "../assistant/skills.ts";
import { isPlanToolName } from "../planner/plan-tools.ts";
import { UserError } from "../text/phrase.ts";
import { askUserTool } from "../tools/ask-user.ts";
import { bashTool } from "../tools/bash.ts";
import { calculateTool } from "../tools/calculate.ts";
import { currentTimeTool } from "../tools/current-time.ts";
import { fileTools } from "../tools/file-tools.ts";
import { processTool } from "../tools/process.ts";
import { webFetchTool } from "../tools/web-fetch.ts";
import { delegateTool } from "./delegate.ts";
import { phrases } from "./phrases.ts";
import type { AgentTool } from "./run-call.ts";
import { type Session, type SessionParts, warnUser } from "./session.ts";

const SEEING_TOOLS = ["read_file", "write_file", "edit_file"];

/** The tools of the profile. One that is not wanted is not made, and neither is its schema. */
function profilesTools({ options, workspace, capabilities }: SessionParts, session: () => Session): AgentTool[] {
  const { profile, memory, skills, servers } = capabilities;
  const { paths, shell, permissions } = workspace;
  // The tool runs outside the sandbox, and would be a way out of one that has no network.
  const isOffline = options.sandbox === true || (options.sandbox && !options.sandbox.network);
  const canSave = options.home !== undefined;
  const makers: Record<string, () => AgentTool | undefined> = {
    bash: () => bashTool(shell, () => session().tools.has("process")),
    process: () => processTool(shell.background),
    web_fetch: () => (isOffline ? undefined : webFetchTool(permissions, options.env ?? process.env)),
    get_current_time: currentTimeTool,
    calculate: calculateTool,
    load_skill: () => (skills.length > 0 ? loadSkillTool(skills, paths) : undefined),
    save_user_profile: () =>
      memory && canSave
        ? saveProfileTool(memory, options.planOnly ?? false, (event) => session().emit(event))
        : undefined,
    recall_memory: () => memory && recallTool(memory),
    delegate: () => delegateTool(session),
  };
  const made = Object.entries(makers).flatMap(([name, make]) => (offers(profile, name) && make()) || []);
  const all = [
    ...fileTools({ ...workspace, warn: (warning) => warnUser(session(), warning) }),
    ...made,
    ...servers.flatMap(({ tools }) => tools),
  ];
  return all.filter(({ name }) => offers(profile, name));
}

/** The user may have saved a file between two processes of one conversation, as when answering a question. */
function recallSeenFiles({ conversation, workspace: { paths, seen } }: SessionParts): void {
  const lastSeen = new Map<string, number>();
  for (const event of conversation.stored?.events ?? [])
    if (event.type === "tool_finished" && !event.isError && SEEING_TOOLS.includes(event.name))
      lastSeen.set(event.subject, Date.parse(event.time));
  // One file may have several spellings, of which the latest counts.
  for (const [path, time] of [...lastSeen].sort((a, b) => a[1] - b[1])) {
    try {
      seen.set(paths.resolve(path, "write").absolute, { time });
    } catch {
      // What cannot be written needs no guard.
    }
  }
}

/** Every agent can ask the user, since the gates offer that as a way on. */
export function toolsOf(parts: SessionParts, session: () => Session): Map<string, AgentTool> {
  const { tools: own = [] } = parts.options;
  const taken = own.find(
    ({ name }, index) => isPlanToolName(name) || own.findIndex((tool) => tool.name === name) !== index,
  );
  if (taken) throw new UserError(phrases.takenToolName(taken.name));
  recallSeenFiles(parts);
  const askUser = askUserTool((question) => session().turn?.questions.push(question));
  const { opening } = parts.conversation;
  const wasOffered = ({ name }: AgentTool): boolean => opening?.tools.some((tool) => tool.name === name) ?? true;
  const all = [...profilesTools(parts, session), askUser, ...own].filter(wasOffered);
  return new Map(all.map((tool) => [tool.name, tool]));
}
