import { resolve } from "node:path";

/** The folder that the settings would name. A hook has no time to load them. */
export async function homeOf(env: NodeJS.ProcessEnv): Promise<string> {
  const home = env.PLANPROOF_HOME || "~/.planproof";
  if (!/^~(\/|$)/.test(home)) return resolve(home);
  return resolve(env.HOME || (await import("node:os")).homedir(), home.slice(2));
}
