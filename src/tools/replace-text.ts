import type { Splice } from "../system/encoding.ts";
import { head, sharedEnds, tail } from "../text/clip.ts";
import { lineEndsOf, usualLineEnd } from "./line-ends.ts";

/** `old` and `new` have `\n` line ends, and `starts` are places in the text as it reads with `\n` line ends. */
export interface Replacement {
  old: string;
  new: string;
  starts: number[];
}

/** Where `part` starts in `text`. With a step of 1, occurrences that overlap count too. */
export function occurrences(text: string, part: string, step: number): number[] {
  const starts: number[] = [];
  for (let at = text.indexOf(part); at !== -1; at = text.indexOf(part, at + step)) starts.push(at);
  return starts;
}

/**
 * The replacement as splices into the text with its real line ends. What the old and new text share at either end
 * is not touched. The new lines take the line ends that they replace, one for one, and after those the nearest.
 */
export function splicesOf(text: string, replacement: Replacement): Splice[] {
  const [sameStart, sameEnd] = sharedEnds(replacement.old, replacement.new);
  // No cut may fall inside a character.
  const [leading, trailing] = [head(replacement.old, sameStart).length, tail(replacement.old, sameEnd).length];
  const [firstLine = "", ...laterLines] = replacement.new.slice(leading, replacement.new.length - trailing).split("\n");
  const usual = usualLineEnd(text) ?? "\n";
  const lineEnds = text.matchAll(lineEndsOf(text));
  let next = lineEnds.next().value;
  let shift = 0;

  /** Moves on to a place in the `\n` text, and returns the line ends on the way. */
  function passTo(place: number): string[] {
    const passed: string[] = [];
    for (; next && next.index < place + shift; next = lineEnds.next().value) {
      passed.push(next[0]);
      shift += next[0].length - 1;
    }
    return passed;
  }

  return replacement.starts.map((at) => {
    passTo(at);
    const kept = passTo(at + leading);
    const start = at + leading + shift;
    const stop = at + replacement.old.length - trailing;
    const replaced = passTo(stop);
    const nearest = replaced.at(-1) ?? kept.at(-1) ?? next?.[0] ?? usual;
    const later = laterLines.map((line, index) => (replaced[index] ?? nearest) + line);
    return { start, end: stop + shift, text: firstLine + later.join("") };
  });
}

/** The lines, numbered from 1, that hold `part` when white space is left out of both. */
export function findIgnoringSpace(text: string, part: string): { line: number; text: string } | undefined {
  const squeeze = (spaced: string): string => spaced.replace(/\s+/g, "");
  const wanted = squeeze(part);
  const lines = text.split("\n");
  const squeezed = lines.map(squeeze);
  const at = wanted === "" ? -1 : squeezed.join("").indexOf(wanted);
  if (at === -1) return undefined;
  const lineOf = (place: number): number => {
    let passed = 0;
    return squeezed.findIndex((line) => {
      passed += line.length;
      return passed > place;
    });
  };
  const first = lineOf(at);
  return { line: first + 1, text: lines.slice(first, lineOf(at + wanted.length - 1) + 1).join("\n") };
}
