import type { ToolUse } from "../planner/interface.ts";
import { isRecord } from "../text/json.ts";
import { UserError } from "../text/phrase.ts";
import type { Effect } from "../tools/tool.ts";
import { frameworkPhrases } from "./phrases.ts";

/** What one of your tools does. `writes` names the argument that holds the path, or the paths, of what it changes. */
export type ToolEffect<Input = Record<string, unknown>> =
  Effect | { writes: keyof Input & string } | ((input: Input) => ToolUse);

type UseOf = (name: string, input: unknown) => ToolUse;

const isEffect = (value: unknown): value is Effect => value === "read" || value === "write" || value === "run";

function readerOf(name: string, declared: unknown): (input: unknown) => ToolUse {
  if (isEffect(declared)) return () => ({ effect: declared });
  if (typeof declared === "function") return (input) => declared(input);
  const argument = isRecord(declared) ? declared.writes : undefined;
  if (typeof argument !== "string") throw new UserError(frameworkPhrases.badEffect(name));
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

/** Waits until it is the turn of the call at this place in the reply, and returns the function that ends it. */
export type CallOrder = (place: number, onlyReads: boolean) => Promise<() => void>;

interface Turn {
  place: number;
  onlyReads: boolean;
  start(): void;
}

/**
 * Frameworks start all of a reply's calls at once, but a check must see the write that was asked for before it.
 * So calls take turns, and only neighbours that read go side by side. None waits for a call that has not arrived,
 * since that one may be held for an approval and never come.
 */
export function createCallOrder(): CallOrder {
  const waiting: Turn[] = [];
  const running = new Set<Turn>();

  function startNext(): void {
    const [next] = waiting.sort((a, b) => a.place - b.place);
    if (!next || [...running].some((other) => !other.onlyReads || !next.onlyReads)) return;
    waiting.shift();
    running.add(next);
    next.start();
    startNext();
  }

  return (place, onlyReads) =>
    new Promise((resolve) => {
      const end = (): void => {
        running.delete(turn);
        startNext();
      };
      const turn: Turn = { place, onlyReads, start: () => resolve(end) };
      waiting.push(turn);
      // Lets the calls that were started along with this one arrive first.
      setImmediate(startNext);
    });
}
