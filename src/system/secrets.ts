import { isRecord } from "../text/json.ts";

const KEY_VARIABLES: ReadonlySet<string> = new Set([
  "ANTHROPIC_AUTH_TOKEN",
  ...["ANTHROPIC", "OPENAI", "DEEPSEEK", "GEMINI", "GOOGLE", "OPENROUTER", "OLLAMA", "COMPAT", "PLANPROOF"].map(
    (owner) => `${owner}_API_KEY`,
  ),
]);

/** Hiding anything shorter would garble ordinary text. */
const SHORTEST_KEY = 8;

/** Local servers take any word as their key, such as "placeholder" or "lm-studio". That is text, and no secret. */
export const isRealKey = (key: string): boolean => !/^(?=.{0,15}$)(?:[A-Z]?[a-z_-]*|[A-Z_-]+)$/.test(key.trim());

/** Longest first, so that a key which contains another goes whole. */
const realKeys = (secrets: readonly string[]): string[] =>
  secrets
    .map((secret) => secret.trim())
    .filter((secret) => secret.length >= SHORTEST_KEY)
    .sort((a, b) => b.length - a.length);

export const MASK = "[redacted]";

export const holdsSecret = (text: string, secrets: readonly string[]): boolean =>
  realKeys(secrets).some((key) => text.includes(key));

export function redact(text: string, secrets: readonly string[]): string {
  return realKeys(secrets).reduce((rest, key) => rest.replaceAll(key, MASK), text);
}

/** Tells the keys at hand apart, and is far too short to give one away. */
const markOf = (key: string): string =>
  `[redacted:${process.getBuiltinModule("node:crypto").createHash("sha256").update(key).digest("hex").slice(0, 4)}]`;

/** Whether this stored text still lacks a key, because that is no longer set. */
export const lacksKey = (text: string): boolean => /\[redacted:[0-9a-f]{4}\]/.test(text);

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);

/** JSON to be stored. Each key in it becomes a mark, from which `withKeys` brings back the very same value. */
export function jsonWithoutKeys(value: unknown, secrets: readonly string[]): string {
  const json = JSON.stringify(value);
  const keys = realKeys(secrets).filter((key) => json.includes(inJson(key)));
  if (keys.length === 0) return json;
  const hide = (text: string): string => keys.reduce((rest, key) => rest.replaceAll(key, markOf(key)), text);
  return JSON.stringify(value, (_, each: unknown) => {
    if (typeof each === "string") return hide(each);
    return isRecord(each) ? Object.fromEntries(Object.entries(each).map(([name, field]) => [hide(name), field])) : each;
  });
}

export const withKeys = (json: string, secrets: readonly string[]): string =>
  secrets.length > 0 && json.includes("[redacted:")
    ? realKeys(secrets).reduce((rest, key) => rest.replaceAll(markOf(key), () => inJson(key)), json)
    : json;

/** The real keys among the values of the providers' key variables. */
export const providerKeys = (env: NodeJS.ProcessEnv): string[] =>
  [...KEY_VARIABLES].flatMap((name) => env[name] ?? []).filter(isRealKey);

/** `env` without the providers' key variables, and without any other that holds one of `secrets`, unless in a path. */
export function withoutSecrets(env: NodeJS.ProcessEnv, secrets: readonly string[]): NodeJS.ProcessEnv {
  const isPath = (name: string, value: string): boolean => name.endsWith("PATH") || value.startsWith("/");
  const isKept = ([name, value = ""]: [string, string | undefined]): boolean =>
    !KEY_VARIABLES.has(name) && (!holdsSecret(value, secrets) || (isPath(name, value) && !secrets.includes(value)));
  return Object.fromEntries(Object.entries(env).filter(isKept));
}
