import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadSettings } from "../../../src/settings/load.ts";
import { scratch } from "../../support/scratch.ts";

/** A workspace with `files`, whose user has `config`. Objects are saved as JSON. */
export function setUp(files: Record<string, string | Uint8Array | object> = {}, config?: string | object) {
  const saved = (content) =>
    typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content);
  const ws = scratch(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, saved(content)])));
  const configPath = join(ws.env.PLANPROOF_HOME, "config.json");
  if (config) {
    mkdirSync(ws.env.PLANPROOF_HOME);
    writeFileSync(configPath, saved(config));
  }
  const load = (flags = {}, env = {}) => loadSettings({ flags, env: { ...ws.env, ...env }, cwd: ws.dir });
  return { ...ws, configPath, load };
}
