import type { Price } from "../models/prices.ts";
import { EFFORTS } from "../models/target.ts";
import {
  DEFAULT_PROBE_SECONDS,
  PLAN_MODES,
  PLAN_TOOL_STYLES,
  type PlanMode,
  type PlanToolStyle,
  PROOF_LEVELS,
  type ProofLevel,
} from "../planner/rules.ts";
import { type Language, type Phrase, UserError } from "../text/phrase.ts";
import { type McpServer, mcpServers } from "./mcp-servers.ts";
import { badValue, HELP } from "./phrases.ts";
import {
  count,
  httpUrl,
  type Kind,
  languageCode,
  modelName,
  money,
  oneOf,
  onOrOff,
  price,
  seconds,
  text,
  texts,
} from "./values.ts";

export interface AllValues {
  model: string;
  baseUrl: string;
  /** Each is `Name: value`. */
  header: string[];
  effort: string;
  contextWindow: number;
  plan: PlanMode;
  planTools: PlanToolStyle;
  until: string[];
  protect: string[];
  mayChange: string[];
  requireProof: boolean;
  proof: ProofLevel;
  /** Empty where there is to be none. */
  suite: string[];
  testReport: string[];
  /** In seconds. */
  probeTime: number;
  refute: boolean;
  refuteModel: string;
  maxTasks: number;
  remindAfter: number;
  /** In seconds. */
  checkTimeout: number;
  maxRounds: number;
  /** In seconds. */
  maxTime: number;
  tokenBudget: number;
  /** In US dollars. */
  maxCost: number;
  price: Price;
  allow: string[];
  yes: boolean;
  /** Once loaded, an absolute path. */
  guide: string;
  encoding: string;
  sandbox: boolean;
  sandboxNetwork: boolean;
  save: boolean;
  memory: boolean;
  /** Once loaded, `coder`, `assistant` or an absolute path. */
  profile: string;
  reviewPlan: boolean;
  lang: Language;
  trust: boolean;
  mcpServers: Record<string, McpServer>;
}

/** What nobody set stays undefined: the defaults are the agent's. */
export type SettingValues = Partial<AllValues>;
export type SettingKey = keyof AllValues;

interface Setting<T> {
  /** In commander's syntax. A setting without one is for JSON files only. */
  flag?: string;
  kind: Kind<T>;
  help: Phrase;
  /** Whether a workspace's file needs trust to set `value`, where the user's own configuration says `own`. */
  needsTrust?(value: T, own: T | undefined): boolean;
  /** Where it is set in several places, what they come to together. Without this the higher place wins. */
  merge?(higher: T, lower: T): T;
}

const PLAN_STRICTNESS = ["off", "advisory", "auto", "required"];

const grants = (value: boolean): boolean => value;
const hasEntries = (value: object): boolean => Object.keys(value).length > 0;
const switchesOff = (value: boolean, own?: boolean): boolean => own === true && !value;
const switchesOn = (value: boolean, own?: boolean): boolean => own === false && value;
const raises = (value: number, own?: number): boolean => own !== undefined && value > own;
const union = (higher: string[], lower: string[]): string[] => [...new Set([...higher, ...lower])];

const ROWS: { [K in SettingKey]: Omit<Setting<AllValues[K]>, "help"> } = {
  model: { flag: "--model <provider/id>", kind: modelName },
  // Whether a base URL needs trust depends on the key that would go to it: see connection.ts.
  baseUrl: { flag: "--base-url <url>", kind: httpUrl },
  // A gateway may take from a header where to send the request.
  header: { flag: "--header <name:value>", kind: texts, needsTrust: hasEntries },
  effort: { flag: "--effort <level>", kind: oneOf(...EFFORTS) },
  contextWindow: { flag: "--context-window <tokens>", kind: count },
  plan: {
    flag: "--plan <mode>",
    kind: oneOf(...PLAN_MODES),
    needsTrust: (value, own) => PLAN_STRICTNESS.indexOf(value) < PLAN_STRICTNESS.indexOf(own ?? "off"),
  },
  planTools: { flag: "--plan-tools <style>", kind: oneOf(...PLAN_TOOL_STYLES) },
  until: { flag: "--until <command>", kind: texts, needsTrust: (value, own) => hasEntries(value) || own !== undefined },
  protect: { flag: "--protect <glob>", kind: texts, merge: union },
  mayChange: { flag: "--may-change <glob>", kind: texts, merge: union, needsTrust: hasEntries },
  requireProof: { flag: "--require-proof", kind: onOrOff, needsTrust: switchesOff },
  proof: {
    flag: "--proof <level>",
    kind: oneOf(...PROOF_LEVELS),
    needsTrust: (value, own) => PROOF_LEVELS.indexOf(value) < PROOF_LEVELS.indexOf(own ?? "standard"),
  },
  suite: {
    flag: "--suite <command>",
    kind: { ...texts, read: (raw) => (raw === false ? [] : texts.read(raw)) },
    needsTrust: () => true,
  },
  testReport: { flag: "--test-report <glob>", kind: texts, merge: union },
  probeTime: {
    flag: "--probe-time <time>",
    kind: seconds,
    needsTrust: (value, own) => value < (own ?? DEFAULT_PROBE_SECONDS),
  },
  refute: { flag: "--refute", kind: onOrOff, needsTrust: switchesOff },
  // It would send the code to a provider that the user did not choose for this project.
  refuteModel: { flag: "--refute-model <provider/id>", kind: modelName, needsTrust: (value, own) => value !== own },
  maxTasks: { flag: "--max-tasks <n>", kind: count },
  remindAfter: { flag: "--remind-after <rounds>", kind: count },
  checkTimeout: { flag: "--check-timeout <time>", kind: seconds },
  maxRounds: { flag: "--max-rounds <n>", kind: count, needsTrust: raises },
  maxTime: { flag: "--max-time <time>", kind: seconds, needsTrust: raises },
  tokenBudget: { flag: "--token-budget <tokens>", kind: count, needsTrust: raises },
  maxCost: { flag: "--max-cost <dollars>", kind: money, needsTrust: raises },
  // A low price would get round the user's limit on cost.
  price: { flag: "--price <in,out>", kind: price, needsTrust: () => true },
  allow: { flag: "--allow <pattern>", kind: texts, merge: union, needsTrust: hasEntries },
  yes: { flag: "-y, --yes", kind: onOrOff, needsTrust: grants },
  guide: { flag: "--guide <file>", kind: text },
  encoding: { flag: "--encoding <name>", kind: text },
  sandbox: { flag: "--sandbox", kind: onOrOff, needsTrust: switchesOff },
  sandboxNetwork: { flag: "--sandbox-network", kind: onOrOff, needsTrust: grants },
  save: { flag: "--no-save", kind: onOrOff, needsTrust: switchesOn },
  memory: { flag: "--no-memory", kind: onOrOff, needsTrust: switchesOn },
  // A profile chooses the tools, so replacing the user's could hand a shell to an agent that had none.
  profile: { flag: "--profile <name|file>", kind: text, needsTrust: (value, own) => (own ?? value) !== value },
  reviewPlan: { flag: "--review-plan", kind: onOrOff, needsTrust: switchesOff },
  lang: { flag: "--lang <en|zh>", kind: languageCode },
  trust: { flag: "--trust", kind: onOrOff },
  mcpServers: { kind: mcpServers, merge: (higher, lower) => ({ ...lower, ...higher }), needsTrust: hasEntries },
};

export const isSettingKey = (key: string): key is SettingKey => Object.hasOwn(ROWS, key);

export const SETTING_KEYS: readonly SettingKey[] = Object.keys(ROWS).filter(isSettingKey);

export function settingOf<K extends SettingKey>(key: K): Setting<AllValues[K]> {
  return { ...ROWS[key], help: HELP[key] };
}

export const flagOf = (key: SettingKey): string => /--[\w-]+/.exec(ROWS[key].flag ?? "")?.[0] ?? key;

export const variableOf = (key: SettingKey): string => `PLANPROOF_${key.replace(/[A-Z]/g, "_$&").toUpperCase()}`;

/** `source` names the flag, variable or file for the error. */
export function readValue<T>(kind: Kind<T>, raw: unknown, source: string): T {
  const value = kind.read(raw);
  if (value === undefined) throw new UserError(badValue(source, raw, kind.expected));
  return value;
}
