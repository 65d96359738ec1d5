import { realpathSync } from "node:fs";
import { findProgram } from "../../system/programs.ts";
import { quote } from "../../system/shell-syntax.ts";
import { longestStep } from "../hooks/host.ts";
import { type TermFlags, wordsOf } from "../hooks/terms.ts";
import type { Launch, Target } from "./part.ts";

export const shellWords = (words: readonly string[]): string =>
  words.map((word) => (/^[\w/.@:+-]+$/.test(word) ? word : quote(word))).join(" ");

/** This Node.js, by its name on the PATH if it has one: that outlives an upgrade, and a versioned folder does not. */
function nodePath(env: NodeJS.ProcessEnv): string {
  const onPath = findProgram("node", env.PATH);
  // fnm makes a link for each shell, and deletes it with the shell.
  const lasts = onPath !== undefined && !onPath.includes("fnm_multishells");
  return lasts && realpathSync(onPath) === realpathSync(process.execPath) ? onPath : process.execPath;
}

export const scriptPath = (): string => realpathSync(process.argv[1] ?? "");

/** Full paths, because a host that is started from a desktop or an editor has another PATH than the user's shell. */
export function launchOf({ host, project, env }: Target, terms: TermFlags): Launch {
  const node = nodePath(env);
  const args = (command: string): string[] => [scriptPath(), command, "--host", host, ...wordsOf(terms)];
  return {
    server: { command: node, args: args("mcp") },
    hook: shellWords([node, ...args("hook"), ...(project ? [] : ["--user"])]),
    timeoutSeconds: longestStep(terms),
  };
}
