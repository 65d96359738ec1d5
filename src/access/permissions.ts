import { createSequence } from "../system/async.ts";
import { readCommand } from "./command-parts.ts";
import {
  type Action,
  globFor,
  isHidden,
  literally,
  matchesPart,
  matchesPath,
  matchesWildcard,
  parseRule,
  type RuleKind,
  ruleFor,
} from "./permission-rules.ts";
import { ALL_PERMITTED, describeRules, notPermitted, refusedByUser } from "./wording.ts";

export interface PermissionRequest {
  action: Action;
  /** What "always" would grant. Empty where no rule can. */
  rules: string[];
  /** The tool call that waits for the answer, where one does. A sub-agent's is `DELEGATE_CALL/ITS_OWN`. */
  callId?: string;
}

export type Decision = { answer: "once" | "always" } | { answer: "no"; note?: string };
export type Ask = (request: PermissionRequest, signal: AbortSignal) => Promise<Decision>;

export interface Denial {
  /** For the model, without the "Error: " prefix. */
  message: string;
  /** The `--allow` values that the action needed. Empty when a person refused, or only `--yes` would do. */
  rules: string[];
}

export interface Permissions {
  /** Resolves to nothing if the action may go ahead. A person is asked one question at a time. */
  permit(action: Action, signal: AbortSignal, callId?: string): Promise<Denial | undefined>;
  /** Permits exactly this command, which the user wrote. */
  grant(command: string): void;
  /** One line for the system prompt. */
  describe(): string;
}

export interface PermissionOptions {
  allow?: readonly string[];
  yes?: boolean;
  ask?: Ask;
}

/** The rules that would permit an action, or why none can. */
interface Need {
  rules: string[];
  obstacle?: string;
}

/** Covers every path that is not hidden. */
const ORDINARY_EDITS = "edit:**";

export function createPermissions({ allow = [], yes = false, ask }: PermissionOptions): Permissions {
  const rules = new Set(allow.map((rule) => rule.trim()).filter(Boolean));
  const granted = new Set<string>();
  const inOrder = createSequence();

  const patterns = (...kinds: RuleKind[]): string[] =>
    [...rules].map(parseRule).flatMap(({ kind, pattern }) => (kinds.includes(kind) ? [pattern] : []));
  const describe = (): string => (yes ? ALL_PERMITTED : describeRules([...rules], [...granted], ask !== undefined));

  async function commandNeed(command: string): Promise<Need | undefined> {
    if (granted.has(command.trim())) return undefined;
    const reading = await readCommand(command);
    if ("obstacle" in reading) return { rules: [], obstacle: reading.obstacle };
    const known = patterns("command");
    if (known.includes(literally(command.trim()))) return undefined;
    const unmatched = reading.parts.filter((part) => !known.some((pattern) => matchesPart(pattern, part)));
    return unmatched.length > 0 ? { rules: [...new Set(unmatched.map(ruleFor))] } : undefined;
  }

  async function pathNeed(kind: "read" | "edit", path: string): Promise<Need | undefined> {
    const hidden = isHidden(path);
    if (!hidden && (kind === "read" || !ask)) return undefined;
    // A hidden path is opened only by a rule that itself names something hidden.
    for (const pattern of patterns(kind, "edit").filter((each) => !hidden || isHidden(each)))
      if (await matchesPath(pattern, path)) return undefined;
    return { rules: [hidden ? `${kind}:${globFor(path)}` : ORDINARY_EDITS] };
  }

  async function needOf(action: Action): Promise<Need | undefined> {
    if (action.kind === "read" || action.kind === "edit") return pathNeed(action.kind, action.path);
    if (action.kind !== "tool") return commandNeed(action.command);
    // A rule for tools, even `tool:*`, does not open the web.
    const [kind, name] =
      action.host === undefined ? (["tool", action.name] as const) : (["fetch", action.host] as const);
    const isAllowed = patterns(kind).some((pattern) => matchesWildcard(pattern, name));
    return isAllowed ? undefined : { rules: [`${kind}:${literally(name)}`] };
  }

  async function question(
    action: Action,
    signal: AbortSignal,
    person: Ask,
    callId?: string,
  ): Promise<Denial | undefined> {
    // The answer to an earlier question may have settled this one.
    const need = await needOf(action);
    signal.throwIfAborted();
    if (!need) return undefined;
    const decision = await person({ action, rules: need.rules, callId }, signal);
    if (decision.answer === "no") return { message: refusedByUser(action, decision.note), rules: [] };
    if (decision.answer === "always") for (const rule of need.rules) rules.add(rule);
    return undefined;
  }

  return {
    describe,
    grant: (command) => void granted.add(command.trim()),
    async permit(action, signal, callId): Promise<Denial | undefined> {
      const need = yes ? undefined : await needOf(action);
      if (!need) return undefined;
      if (!ask)
        return {
          message: notPermitted(action, need.rules, need.obstacle, describe()),
          rules: need.rules,
        };
      return inOrder(() => question(action, signal, ask, callId));
    },
  };
}
