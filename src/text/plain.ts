import { stripVTControlCharacters } from "node:util";
import { oneLine } from "./clip.ts";

const CONTROLS_AND_BIDI_OVERRIDES = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Text that can only be displayed by a terminal, never obeyed. Newlines and tabs stay. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/\r\n?/g, "\n").replace(CONTROLS_AND_BIDI_OVERRIDES, "");
}

/** Outside text as one line of a terminal. */
export const plainLine = (text: string, limit?: number): string => oneLine(plain(text), limit);

const INVISIBLE = /[^\P{Cc}\n\t]|[\p{Cf}\p{Zl}\p{Zp}\p{Cs}]/gu;

/** Outside text with nothing left out: a character that a terminal would obey or hide is spelled by its code. */
export const spelledOut = (text: string): string =>
  text.replace(INVISIBLE, (each) => `<U+${each.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}>`);
