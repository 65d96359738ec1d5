const KEY_VARIABLES: ReadonlySet<string> = new Set([
  "ANTHROPIC_AUTH_TOKEN",
  ...["ANTHROPIC", "OPENAI", "DEEPSEEK", "GEMINI", "GOOGLE", "OPENROUTER", "OLLAMA", "COMPAT", "PLANPROOF"].map(
    (owner) => `${owner}_API_KEY`,
  ),
]);

/** Local servers take placeholders such as "ollama" or "none", and hiding those would garble ordinary text. */
const SHORTEST_KEY = 8;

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

/** The values of the providers' key variables. */
export const providerKeys = (env: NodeJS.ProcessEnv): string[] => [...KEY_VARIABLES].flatMap((name) => env[name] ?? []);

/** `env` without the providers' key variables, and without any other that holds one of `secrets`. */
export function withoutSecrets(env: NodeJS.ProcessEnv, secrets: readonly string[]): NodeJS.ProcessEnv {
  const keys = realKeys(secrets);
  return Object.fromEntries(
    Object.entries(env).filter(
      ([name, value]) => !KEY_VARIABLES.has(name) && !keys.some((key) => value?.includes(key)),
    ),
  );
}
