import { PLAN_MODES, PLAN_TOOL_STYLES, PROOF_LEVELS } from "../../planner/rules.ts";
import { count, type Kind, languageCode, oneOf, seconds, texts } from "../../settings/values.ts";
import { type Language, UserError } from "../../text/phrase.ts";
import { HOSTS, type Host, type HostOptions } from "./host.ts";
import { hookPhrases } from "./phrases.ts";

/** The settings that an installation hands to its server and its hooks. */
export const TERM_KEYS = [
  "allow",
  "until",
  "protect",
  "mayChange",
  "requireProof",
  "proof",
  "suite",
  "testReport",
  "probeTime",
  "plan",
  "planTools",
  "maxTasks",
  "remindAfter",
  "checkTimeout",
  "lang",
] as const;

export type TermFlags = HostOptions & { lang?: Language };

export const hostName: Kind<Host> = oneOf(...HOSTS);

const flagOf = (key: string): string => `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

const SWITCHES = ["--require-proof", "--no-suite", "--user"];
const FLAGS = [...TERM_KEYS.map(flagOf), "--host", "--no-suite", "--user"];

/** Only the terms among `values`, without those that are not set. */
export const termsIn = (values: TermFlags): TermFlags =>
  Object.fromEntries(TERM_KEYS.flatMap((key) => (values[key] === undefined ? [] : [[key, values[key]]])));

export function wordsOf(terms: TermFlags): string[] {
  return TERM_KEYS.flatMap((key) => {
    const value = terms[key];
    if (key === "suite" && (value === false || (Array.isArray(value) && value.length === 0))) return ["--no-suite"];
    if (typeof value === "boolean") return value ? [flagOf(key)] : [];
    return [value ?? []].flat().flatMap((each) => [flagOf(key), String(each)]);
  });
}

/** Reads what `wordsOf` wrote. A hook has no time to load the parser that the other commands use. */
export function readWords(words: readonly string[]): TermFlags & { host?: Host; user: boolean } {
  const given = new Map<string, string[]>();
  for (let at = 0; at < words.length; at++) {
    const [flag = "", attached] = (words[at] ?? "").split(/=(.*)/s);
    if (!FLAGS.includes(flag)) throw new UserError(hookPhrases.unknownFlag(flag));
    const value = SWITCHES.includes(flag) ? "" : (attached ?? words[++at] ?? "");
    given.set(flag, [...(given.get(flag) ?? []), value]);
  }
  const read = <Value>(flag: string, kind: Kind<Value>, raw: unknown = given.get(flag)?.at(-1)): Value | undefined => {
    const value = raw === undefined ? undefined : kind.read(raw);
    if (raw !== undefined && value === undefined) throw new UserError(hookPhrases.badFlag(flag, kind.expected));
    return value;
  };
  const list = (flag: string): string[] | undefined => read(flag, texts, given.get(flag));
  return {
    host: read("--host", hostName),
    user: given.has("--user"),
    allow: list("--allow"),
    until: list("--until"),
    protect: list("--protect"),
    mayChange: list("--may-change"),
    requireProof: given.has("--require-proof"),
    proof: read("--proof", oneOf(...PROOF_LEVELS)),
    suite: given.has("--no-suite") ? [] : list("--suite"),
    testReport: list("--test-report"),
    probeTime: read("--probe-time", seconds),
    plan: read("--plan", oneOf(...PLAN_MODES)),
    planTools: read("--plan-tools", oneOf(...PLAN_TOOL_STYLES)),
    maxTasks: read("--max-tasks", count),
    remindAfter: read("--remind-after", count),
    checkTimeout: read("--check-timeout", seconds),
    lang: read("--lang", languageCode),
  };
}
