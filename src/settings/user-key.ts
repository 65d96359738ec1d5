import { join } from "node:path";
import type { ProviderName } from "../models/providers.ts";
import { writePrivately } from "../system/atomic-write.ts";
import { readUserFileIfAny } from "../system/user-file.ts";
import { parseJsonFile, withJsonValue } from "./json-file.ts";
import { readValue } from "./table.ts";
import { httpUrl } from "./values.ts";

interface UserKey {
  home: string;
  provider: ProviderName;
  key?: string;
  /** The id, with or without `PROVIDER/`. Without one, the provider's default model is used. */
  model?: string;
  baseUrl?: string;
}

/** Makes the provider the user's default, in a `config.json` that only they can read. Gives the file's path. */
export function saveUserKey({ home, provider, key, model, baseUrl }: UserKey): string {
  const path = join(home, "config.json");
  let text = readUserFileIfAny(path) ?? "";
  // Throws for a broken or newer file, which must not be written over.
  parseJsonFile(text, path);
  const set = (keys: string[], value: unknown): void => {
    if (value) text = withJsonValue(text, path, keys, value);
  };
  set(["providers", provider, "baseUrl"], baseUrl && readValue(httpUrl, baseUrl, "baseUrl"));
  set(["providers", provider, "apiKey"], key?.trim());
  set(["model"], model?.startsWith(`${provider}/`) ? model : [provider, model || []].flat().join("/"));
  set(["version"], 1);
  writePrivately(path, text.endsWith("\n") ? text : `${text}\n`);
  return path;
}
