import { join } from "node:path";
import type { Connection } from "../assistant/mcp-client.ts";
import type { Memory } from "../assistant/memory.ts";
import { profilePhrases } from "../assistant/phrases.ts";
import { loadProfile, offers, type Profile, profileName } from "../assistant/profile.ts";
import { findSkills, reopenSkills, type Skill } from "../assistant/skills.ts";
import type { Phrase, Warn } from "../text/phrase.ts";
import type { Conversation } from "./conversation.ts";
import type { AgentSetup } from "./options.ts";
import type { Workspace } from "./workspace.ts";

/** Who the agent is in one conversation, and what it has beyond the workspace. */
export interface Capabilities {
  profile: Profile;
  /** Without a shell the model can write no checks either, since a check is a command. */
  hasShell: boolean;
  memory?: Memory;
  skills: Skill[];
  servers: Connection[];
  warnings: Phrase[];
}

/** A resumed conversation keeps its profile, whatever is asked for now and whatever has become of the file. */
async function profileFor(setup: AgentSetup, { opening }: Conversation, cwd: string, warn: Warn): Promise<Profile> {
  const asked = setup.profile && profileName(setup.profile, cwd);
  const ownTools = setup.tools?.map(({ name }) => name) ?? [];
  if (!opening) return loadProfile(asked || "coder", ownTools);
  const kept = opening.profile ?? (await loadProfile("coder", ownTools));
  if (asked && asked !== kept.name) warn(profilePhrases.stays(kept.name));
  return { ...kept, persona: "" };
}

async function serversFor(
  setup: AgentSetup,
  workspace: Workspace,
  profile: Profile,
  warn: Warn,
): Promise<Connection[]> {
  const { mcpServers = {}, env = process.env, signal } = setup;
  const isWanted = profile.tools.some((pattern) => /^(mcp|\*)/.test(pattern));
  if (!isWanted || Object.keys(mcpServers).length === 0) return [];
  const { connectAll } = await import("../assistant/mcp-client.ts");
  return connectAll(mcpServers, { cwd: workspace.paths.root, env, secrets: workspace.secrets, signal, warn });
}

/** Only the profile can make this reject. The caller closes the servers. */
export async function loadCapabilities(
  setup: AgentSetup,
  workspace: Workspace,
  conversation: Conversation,
): Promise<Capabilities> {
  const { paths, secrets } = workspace;
  const warnings: Phrase[] = [];
  const warn: Warn = (warning) => void warnings.push(warning);
  const profile = await profileFor(setup, conversation, paths.root, warn);
  const hasShell = offers(profile, "bash");
  const home = setup.home ?? setup.readOnlyHome;
  const memory =
    home === undefined || setup.memory === false
      ? undefined
      : { home, conversation: conversation.id, workspace: hasShell ? paths.root : undefined, secrets };
  const usersSkills = [...(home === undefined ? [] : [join(home, "skills")]), ...(setup.skillFolders ?? [])];
  const skills = offers(profile, "load_skill") ? await findSkills(paths, usersSkills, warn) : [];
  reopenSkills(skills, conversation.stored?.events ?? [], paths);
  return { profile, hasShell, memory, skills, warnings, servers: await serversFor(setup, workspace, profile, warn) };
}
