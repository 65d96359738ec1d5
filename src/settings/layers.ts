import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { baseUrlVariable, isProviderName, PROVIDER_NAMES, PROVIDERS, type ProviderName } from "../models/providers.ts";
import { readUserFileIfAny } from "../system/user-file.ts";
import { isRecord } from "../text/json.ts";
import { nearest } from "../text/nearest.ts";
import { type Phrase, UserError } from "../text/phrase.ts";
import { parseDotenv } from "./dotenv.ts";
import { parseJsonFile } from "./json-file.ts";
import { keyInWrongFile, neverFromFile, notAnObject, notText, skipped, unknownKey } from "./phrases.ts";
import {
  flagOf,
  isSettingKey,
  readValue,
  SETTING_KEYS,
  type SettingKey,
  type SettingValues,
  settingOf,
  variableOf,
} from "./table.ts";
import type { Environment } from "./values.ts";

/** One place where settings are written. */
export interface Layer {
  /** Set for the workspace's own files, the only ones that need trust. */
  workspaceFile?: string;
  values: SettingValues;
  /** Keys, base URLs and models of providers, and proxies, by their variable's name. Checked only when used. */
  variables: Environment;
  /** What to call a setting or a variable of this layer in a message. */
  sourceOf(name: string): string;
}

/** What reading the layers needs, and where it leaves its warnings. */
export interface Reading {
  cwd: string;
  /** What `~` stands for. */
  userFolder: string;
  warnings: Phrase[];
}

export const PROJECT_FILE = "planproof.json";
const BUILT_IN_PROFILES = ["coder", "assistant"];
const PROVIDER_FIELDS = ["apiKey", "baseUrl", "model"];

export const modelVariable = (provider: ProviderName): string => `${provider.toUpperCase()}_MODEL`;

export const resolvePath = (path: string, folder: string, userFolder: string): string =>
  resolve(
    folder,
    path.replace(/^~(?=\/|$)/, () => userFolder),
  );

/** Paths are taken from `folder`. */
function readValues(
  raws: Partial<Record<string, unknown>>,
  sourceOf: Layer["sourceOf"],
  folder: string,
  { userFolder }: Reading,
): SettingValues {
  const values: SettingValues = {};
  const read = <K extends SettingKey>(key: K): void => {
    values[key] = readValue(settingOf(key).kind, raws[key], sourceOf(key));
  };
  for (const key of SETTING_KEYS) if (raws[key] !== undefined && raws[key] !== null) read(key);
  if (values.guide) values.guide = resolvePath(values.guide, folder, userFolder);
  if (values.profile && !BUILT_IN_PROFILES.includes(values.profile)) {
    values.profile = resolvePath(values.profile, folder, userFolder);
  }
  return values;
}

export function flagLayer(flags: SettingValues, reading: Reading): Layer {
  const sourceOf = (name: string): string => (isSettingKey(name) ? flagOf(name) : name);
  return { values: readValues(flags, sourceOf, reading.cwd, reading), variables: {}, sourceOf };
}

export function environmentLayer(variables: Environment, reading: Reading, workspaceFile?: string): Layer {
  const sourceOf = (name: string): string =>
    (isSettingKey(name) ? variableOf(name) : name) + (workspaceFile ? ` (${workspaceFile})` : "");
  const keys = SETTING_KEYS.filter((key) => key !== "trust" && settingOf(key).flag);
  const raws = Object.fromEntries(keys.map((key) => [key, variables[variableOf(key)]?.trim() || undefined]));
  return { workspaceFile, values: readValues(raws, sourceOf, reading.cwd, reading), variables, sourceOf };
}

/** For a file that other programs own too, whose faults must not stop a run. */
function leniently<T>(reading: Reading, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    reading.warnings.push(skipped(error.phrase));
    return undefined;
  }
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

export function dotenvLayer(reading: Reading): Layer {
  const path = join(reading.cwd, ".env");
  // A Python virtual environment often has this name.
  const text = isFolder(path) ? undefined : leniently(reading, () => readUserFileIfAny(path));
  const variables = parseDotenv(text ?? "");
  for (const name of ["PLANPROOF_HOME", "PLANPROOF_TRUST"]) {
    if (variables[name]) reading.warnings.push(neverFromFile(name, ".env"));
  }
  return environmentLayer(variables, reading, ".env");
}

function refuseUnknownKeys(fields: object, known: readonly string[], file: string): void {
  const key = Object.keys(fields).find((name) => !known.includes(name));
  if (key !== undefined) throw new UserError(unknownKey(key, file, nearest(key, known)));
}

function jsonLayer(fields: Record<string, unknown>, file: string, folder: string, reading: Reading): Layer {
  const { trust, ...raws } = fields;
  if (trust !== undefined) reading.warnings.push(neverFromFile("trust", file));
  if ("apiKey" in raws || "providers" in raws) throw new UserError(keyInWrongFile(file));
  refuseUnknownKeys(raws, SETTING_KEYS, file);
  const sourceOf = (name: string): string => `${name} (${file})`;
  return { values: readValues(raws, sourceOf, folder, reading), variables: {}, sourceOf };
}

const readFields = (path: string, file: string): Record<string, unknown> =>
  parseJsonFile(readUserFileIfAny(path) ?? "", file);

/** With `text`, that is what the file says, whatever is on disk. */
export function projectLayer(reading: Reading, text?: string): Layer {
  const file = PROJECT_FILE;
  const fields =
    text === undefined ? readFields(join(reading.cwd, file), file) : parseJsonFile(text.replace(/^\ufeff/, ""), file);
  return { ...jsonLayer(fields, file, reading.cwd, reading), workspaceFile: file };
}

/** Planproof itself may be listed there, for another agent. Its own agent has the planner already. */
function withoutOwnServer(servers: unknown): unknown {
  if (!isRecord(servers) || !isRecord(servers.planproof)) return servers;
  const { planproof: _, ...others } = servers;
  const { args } = servers.planproof;
  return Array.isArray(args) && args.includes("mcp") ? others : servers;
}

export function mcpLayer(reading: Reading): Layer {
  const file = ".mcp.json";
  const layerOf = (mcpServers: unknown): Layer => ({
    ...jsonLayer({ mcpServers: withoutOwnServer(mcpServers) }, file, reading.cwd, reading),
    workspaceFile: file,
  });
  return leniently(reading, () => layerOf(readFields(join(reading.cwd, file), file).mcpServers)) ?? layerOf(undefined);
}

/** `config.json`, whose `providers` hold what the providers' variables would. */
export function userLayer(home: string, reading: Reading): Layer {
  const file = join(home, "config.json");
  const { providers = {}, ...fields } = readFields(file, file);
  const layer = jsonLayer(fields, file, home, reading);
  if (!isRecord(providers)) throw new UserError(notAnObject(layer.sourceOf("providers")));
  refuseUnknownKeys(providers, PROVIDER_NAMES, layer.sourceOf("providers"));
  const variables: Environment = {};
  const names: Environment = {};
  for (const provider of Object.keys(providers).filter(isProviderName)) {
    const entry = providers[provider];
    if (!isRecord(entry)) throw new UserError(notAnObject(layer.sourceOf(`providers.${provider}`)));
    refuseUnknownKeys(entry, PROVIDER_FIELDS, layer.sourceOf(`providers.${provider}`));
    const [apiKey] = PROVIDERS[provider].keyVariables;
    const variableByField = { apiKey, baseUrl: baseUrlVariable(provider), model: modelVariable(provider) };
    for (const [field, variable] of Object.entries(variableByField)) {
      const name = `providers.${provider}.${field}`;
      const value = entry[field] ?? "";
      if (typeof value !== "string") throw new UserError(notText(layer.sourceOf(name)));
      names[variable] = name;
      variables[variable] = value;
    }
  }
  return { values: layer.values, variables, sourceOf: (name) => layer.sourceOf(names[name] ?? name) };
}
