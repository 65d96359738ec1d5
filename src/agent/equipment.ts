import { join } from "node:path";
import type { Connection } from "../assistant/mcp/connect.ts";
import type { Memory } from "../assistant/memory/memory.ts";
import { phrases } from "../assistant/profiles/phrases.ts";
import { loadProfile, offers, type Profile, profileName } from "../assistant/profiles/profile.ts";
import { findSkills, type Skill } from "../assistant/skills/find.ts";
import { reopenSkills } from "../assistant/skills/tool.ts";
import type { Phrase, Warn } from "../text/phrase.ts";
import type { Conversation } from "./conversation.ts";
import type { AgentSetup } from "./session.ts";
import type { Workbench } from "./workbench.ts";

/** Who the agent is in one conversation, and what it has beyond the workspace. */
export interface Equipment {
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
  if (asked && asked !== kept.name) warn(phrases.stays(kept.name));
  return { ...kept, persona: "" };
}

async function serversFor(
  setup: AgentSetup,
  workbench: Workbench,
  profile: Profile,
  warn: Warn,
): Promise<Connection[]> {
  const { mcpServers = {}, env = process.env, signal } = setup;
  const isWanted = profile.tools.some((pattern) => /^(mcp|\*)/.test(pattern));
  if (!isWanted || Object.keys(mcpServers).length === 0) return [];
  const { connectAll } = await import("../assistant/mcp/connect.ts");
  return connectAll(mcpServers, { cwd: workbench.paths.root, env, secrets: workbench.secrets, signal, warn });
}

/** Only the profile can make this reject. The caller closes the servers. */
export async function equip(setup: AgentSetup, workbench: Workbench, conversation: Conversation): Promise<Equipment> {
  const { paths, secrets } = workbench;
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
  return { profile, hasShell, memory, skills, warnings, servers: await serversFor(setup, workbench, profile, warn) };
}
