import type { ConnectOptions } from "../../models/connect.ts";
import { resolveTarget, showUrl } from "../../models/target.ts";
import type { Settings } from "../../settings/load.ts";
import { SETTING_KEYS, type SettingKey } from "../../settings/table.ts";
import { redact } from "../../system/secrets.ts";
import { phrases } from "./phrases.ts";

export interface Row {
  name: string;
  value: string;
  source: string;
}

/** Addresses and servers may hold secrets of their own, so only their plain parts are shown. */
function shownValue({ values }: Settings, key: SettingKey): string {
  if (key === "mcpServers") return Object.keys(values.mcpServers ?? {}).join(", ");
  if (key === "baseUrl" && values.baseUrl) return showUrl(new URL(values.baseUrl));
  return [values[key]].flat().join(", ");
}

/** Every setting that something sets, and where. It can be pasted into a bug report: no key is in it. */
export function settingsInForce(settings: Settings, connection: ConnectOptions | undefined): Row[] {
  const { sources, secrets, language, home } = settings;
  const byDefault = phrases.byDefault[language];
  const hidden = phrases.hidden[language];
  const set = SETTING_KEYS.filter((key) => shownValue(settings, key) !== "").map(
    (key): Row => ({ name: key, value: redact(shownValue(settings, key), secrets), source: sources[key] ?? byDefault }),
  );
  const endpoint = connection && resolveTarget(connection).shownUrl;
  return [
    ...set,
    ...(endpoint ? [{ name: "endpoint", value: redact(endpoint, secrets), source: sources.baseUrl ?? byDefault }] : []),
    ...(sources.apiKey ? [{ name: "apiKey", value: hidden, source: sources.apiKey }] : []),
    ...Object.keys(connection?.env ?? {}).map((name) => ({ name: "proxy", value: hidden, source: name })),
    { name: "home", value: home, source: process.env.PLANPROOF_HOME ? "PLANPROOF_HOME" : byDefault },
  ];
}
