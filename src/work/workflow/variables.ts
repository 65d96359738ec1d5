import type { Located, Step, Variables } from "./workflow.ts";

/** In UTF-16 units. At three bytes each, a value stays under the 128 KiB that Linux takes in one variable. */
export const MAX_VALUE_LENGTH = 32_000;

export const INPUT_NAME = /^[A-Za-z][\w-]{0,63}$/;
export const STEP_ID = /^[\p{L}\p{N}_][\p{L}\p{N}_. -]{0,63}$/u;

const shout = (name: string): string => name.toUpperCase().replace(/[. -]/g, "_");

export const inputVariable = (name: string): string => `INPUT_${shout(name)}`;

/** A shell takes only ASCII in a name, so another id gives none. */
export const outputVariable = (id: string): string | undefined =>
  /^[\w. -]+$/.test(id) ? `STEP_${shout(id)}_OUTPUT` : undefined;

const NAME = "INPUT_[A-Z0-9_]+|STEP_[A-Z0-9_]+_OUTPUT";
const MENTION = new RegExp(`\\b(?:${NAME})\\b`, "g");
const REFERENCE = new RegExp(`(\\\\?)\\$(?:(${NAME})\\b|\\{(${NAME})\\})`, "g");

export const textsOf = (step: Step): Located[] => (step.check ? [step.body, step.check] : [step.body]);

/** The variables that a step names in any way: `process.env.INPUT_TAG` counts. */
export const mentionsIn = (step: Step): Set<string> =>
  new Set(textsOf(step).flatMap(({ text }) => text.match(MENTION) ?? []));

export const lineAt = ({ text, line }: Located, index: number): number =>
  line + text.slice(0, index).split("\n").length - 1;

/** The variables that a step reads as `$NAME` or `${NAME}`, except those that it sets itself. */
export function referencesIn(step: Step): { name: string; line: number }[] {
  return textsOf(step).flatMap((located) =>
    [...located.text.matchAll(REFERENCE)].flatMap(({ 1: escaped, 2: bare, 3: braced, index }) => {
      const name = bare ?? braced ?? "";
      const isOwn = new RegExp(`\\b${name}:?=|\\b(?:for|read)\\s[\\w\\s-]*?\\b${name}\\b`).test(located.text);
      return escaped || isOwn ? [] : { name, line: lineAt(located, index) };
    }),
  );
}

/** For a prompt or a question, never for a command. It takes one pass, so a value is never searched in its turn. */
export const fillIn = (text: string, variables: Variables): string =>
  text.replace(REFERENCE, (whole, escaped: string, bare?: string, braced?: string) =>
    escaped ? whole.slice(1) : (variables[bare ?? braced ?? ""] ?? whole),
  );
