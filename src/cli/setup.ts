import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { type Command, Option } from "commander";
import type { AgentSetup } from "../agent/options.ts";
import { skillFoldersIn } from "../assistant/skills.ts";
import { latestJournal } from "../journal/find.ts";
import { connectModel } from "../models/connect.ts";
import type { Model } from "../models/model.ts";
import { loadSettings, type Settings } from "../settings/load.ts";
import type { SettingValues } from "../settings/table.ts";
import { readUserFile } from "../system/user-file.ts";
import { type Language, UserError } from "../text/phrase.ts";
import type { Invocation } from "./command.ts";
import { printWarning } from "./output.ts";
import { phrases } from "./phrases.ts";

const MAX_GUIDE_BYTES = 256 * 1024;

export interface ResumeFlags {
  continue?: boolean;
  resume?: string;
}

export function addResumeOptions(command: Command, language: Language): Command {
  return command
    .addOption(new Option("-c, --continue", phrases.continue[language]).conflicts("resume"))
    .option("--resume <id>", phrases.resume[language]);
}

export const settingsIn = (cwd: string, flags: SettingValues, committed?: string): Settings =>
  loadSettings({ flags, committed, env: process.env, cwd });

/** Loads the settings for the current folder, and shows their warnings. */
export function settingsFor(flags: SettingValues, invocation: Invocation, committed?: string): Settings {
  const settings = settingsIn(realpathSync(process.cwd()), flags, committed);
  invocation.language = settings.language;
  for (const warning of settings.warnings) printWarning(warning, settings.language);
  return settings;
}

export function modelOf(settings: Settings): Model {
  const connection = settings.connection();
  if (!connection) throw new UserError(phrases.noModel);
  return connectModel(connection);
}

export function refuteModelOf(settings: Settings): Model | undefined {
  const connection = settings.refuterConnection();
  return connection && connectModel(connection);
}

/** The agent that the settings describe. */
export function agentSetupOf(settings: Settings, flags: ResumeFlags = {}): AgentSetup {
  const { values, home, workspace, language, secrets } = settings;
  const { model: _, guide, sandbox, sandboxNetwork = false, save, reviewPlan: __, ...sameNames } = values;
  return {
    ...sameNames,
    guide: guide === undefined ? undefined : readUserFile(guide, { maxBytes: MAX_GUIDE_BYTES }),
    // A conversation that goes on keeps its own.
    proof: values.proof ?? (flags.continue || flags.resume ? undefined : "standard"),
    model: modelOf(settings),
    refuteModel: refuteModelOf(settings),
    cwd: workspace,
    language,
    secrets,
    sandbox: sandbox && { network: sandboxNetwork },
    home: save === false ? undefined : home,
    readOnlyHome: save === false ? home : undefined,
    skillFolders: skillFoldersIn(homedir()),
    resume: flags.continue ? latestJournal(home, workspace).id : flags.resume,
  };
}
