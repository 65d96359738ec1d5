import type { ToolUse } from "../../planner/interface.ts";
import { isRecord } from "../../text/json.ts";
import { UserError } from "../../text/phrase.ts";
import type { Effect } from "../../tools/tool.ts";
import { phrases } from "./phrases.ts";

/** What one of your tools does. `writes` names the argument that holds the path, or the paths, of what it changes. */
export type ToolEffect<Input = Record<string, unknown>> =
  Effect | { writes: keyof Input & string } | ((input: Input) => ToolUse);

type UseOf = (name: string, input: unknown) => ToolUse;

const isEffect = (value: unknown): value is Effect => value === "read" || value === "write" || value === "run";

function readerOf(name: string, declared: unknown): (input: unknown) => ToolUse {
  if (isEffect(declared)) return () => ({ effect: declared });
  if (typeof declared === "function") return (input) => declared(input);
  const argument = isRecord(declared) ? declared.writes : undefined;
  if (typeof argument !== "string") throw new UserError(phrases.badEffect(name));
  return (input) => ({
    effect: "write",
    path: [isRecord(input) ? input[argument] : []].flat().filter((path) => typeof path === "string"),
  });
}

/** A tool that is not declared counts as one that runs, since that may change any file. */
export function readEffects(effects: object = {}): UseOf {
  const declared = Object.entries(effects).filter(([, effect]) => effect !== undefined);
  const readers = new Map(declared.map(([name, effect]) => [name, readerOf(name, effect)]));
  return (name, input) => readers.get(name)?.(input) ?? { effect: "run" };
}
