import type { Language } from "./phrase.ts";

const CODES = {
  bold: [1, 22],
  dim: [2, 22],
  red: [31, 39],
  green: [32, 39],
  yellow: [33, 39],
  cyan: [36, 39],
} as const;

export type Tone = keyof typeof CODES;

/** Gives text a tone. The text must already be free of control characters. */
export type Style = (tone: Tone, text: string) => string;

export const NO_STYLE: Style = (_, text) => text;

const ansi: Style = (tone, text) => `\x1b[${CODES[tone][0]}m${text}\x1b[${CODES[tone][1]}m`;

export const styleFor = (stream: { isTTY?: boolean }, env: Record<string, string | undefined>): Style =>
  stream.isTTY && !env.NO_COLOR && env.TERM !== "dumb" ? ansi : NO_STYLE;

export interface Look {
  style: Style;
  language: Language;
}
