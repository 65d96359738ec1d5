import type { PlanOptions } from "../../planner/options.ts";
import { DEFAULT_CHECK_SECONDS, DEFAULT_MAX_TASKS, DEFAULT_PROBE_SECONDS } from "../../planner/rules.ts";
import { LONGEST_TIMER_SECONDS } from "../../system/async.ts";
import type { Language } from "../../text/phrase.ts";

export const HOSTS = ["claude-code", "codex"] as const;
export type Host = (typeof HOSTS)[number];

export const SERVER_NAME = "planproof";

/** What both hosts put before the name of a plan tool. */
export const PLAN_TOOL_PREFIX = `mcp__${SERVER_NAME}__`;

/** What the user asked for. An installation writes it as the same flags to the server and to every hook. */
export interface HostOptions extends Omit<PlanOptions, "cwd" | "until" | "tasks" | "attended" | "guide" | "language"> {
  until?: readonly string[];
}

/** What a hook or the server was started with. */
export interface HostSetup {
  host: Host;
  home: string;
  terms: HostOptions;
  language: Language;
  /** Keys to keep out of the journal and away from checks. */
  secrets: readonly string[];
}

const SPARE_SECONDS = 60;

/** How long one step may take, in seconds: finishing can run the check of every task, and then each goal. */
export function longestStep({ checkTimeout, maxTasks, until = [], proof, probeTime }: HostOptions): number {
  const checks = (maxTasks ?? DEFAULT_MAX_TASKS) + until.length;
  const probes = proof === "strict" ? (probeTime ?? DEFAULT_PROBE_SECONDS) : 0;
  return Math.min(
    Math.ceil(checks * (checkTimeout ?? DEFAULT_CHECK_SECONDS) + probes) + SPARE_SECONDS,
    LONGEST_TIMER_SECONDS,
  );
}
