import { isAbsolute, join, relative, sep } from "node:path";
import { writePrivately } from "../system/atomic-write.ts";
import { realPath, realPathOrSame } from "../system/real-path.ts";
import { readUserFileIfAny } from "../system/user-file.ts";
import { parseJsonFile } from "./json-file.ts";
import type { Layer } from "./layers.ts";
import { SETTING_KEYS, type SettingKey, type SettingValues, settingOf } from "./table.ts";

/** Something that a workspace's file wants, and may have only with the user's agreement. */
export interface TrustRequest {
  file: string;
  /** A setting's key or a variable's name. */
  name: string;
  value: unknown;
}

/** Whether the user has agreed to the claim. A claim that is turned down is recorded as withheld. */
export type Admit = (claim: TrustRequest) => boolean;

export const PROXY_VARIABLES = ["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY"].flatMap((name) => [
  name,
  name.toLowerCase(),
]);

/** Most runs hash nothing, and should not pay for loading the module. */
const hash = (value: unknown): string =>
  process.getBuiltinModule("node:crypto").createHash("sha256").update(JSON.stringify(value)).digest("hex");

const recordPath = (home: string, workspace: string): string =>
  join(home, "trust", `${hash(realPath(workspace))}.json`);

function trustedHashes(home: string, workspace: string): unknown[] {
  const path = recordPath(home, workspace);
  const { claims } = parseJsonFile(readUserFileIfAny(path) ?? "", path);
  return Array.isArray(claims) ? claims : [];
}

export const isTrusted = (claim: TrustRequest, home: string, workspace: string): boolean =>
  trustedHashes(home, workspace).includes(hash(claim));

/** Agrees for good to what was withheld, in this workspace and with these very values. Load the settings again after. */
export function trustWorkspace(settings: { home: string; workspace: string; withheld: readonly TrustRequest[] }): void {
  const { home, workspace, withheld } = settings;
  const path = recordPath(home, workspace);
  const claims = [...new Set([...trustedHashes(home, workspace), ...withheld.map(hash)])];
  writePrivately(path, JSON.stringify({ version: 1, workspace: realPath(workspace), claims }, null, 2));
}

/** Outside the workspace, or one of its places that hold secrets. */
function isPrivate(path: string, workspace: string): boolean {
  const steps = relative(realPath(workspace), path).split(sep);
  return steps.some((step) => /^(\.\.|\.git|\.env.*)$/i.test(step));
}

/** A workspace's layer without what it needs trust for and does not have. `own` is the user's configuration. */
export function screen(layer: Layer, own: SettingValues, workspace: string, admit: Admit): Layer {
  const file = layer.workspaceFile;
  if (!file) return layer;
  const values = { ...layer.values };
  const screenValue = <K extends SettingKey>(name: K): void => {
    const value = layer.values[name];
    if (value === undefined) return;
    const isPath = (name === "guide" || name === "profile") && typeof value === "string" && isAbsolute(value);
    const target = isPath ? realPathOrSame(value) : undefined;
    const needsTrust = (target && isPrivate(target, workspace)) || settingOf(name).needsTrust?.(value, own[name]);
    if (needsTrust && !admit({ file, name, value: target ?? value })) delete values[name];
  };
  SETTING_KEYS.forEach(screenValue);
  const variables = { ...layer.variables };
  for (const name of PROXY_VARIABLES) {
    if (variables[name] && !admit({ file, name, value: variables[name] })) delete variables[name];
  }
  return { ...layer, values, variables };
}
