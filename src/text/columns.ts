import { eastAsianWidth } from "get-east-asian-width";

/** In a terminal's cells, of which a Chinese character takes two. */
export const widthOf = (text: string): number =>
  [...text].reduce((width, character) => width + eastAsianWidth(character.codePointAt(0) ?? 0), 0);

export const padded = (text: string, width: number): string => text + " ".repeat(Math.max(0, width - widthOf(text)));

/** The text within `width` cells, ending in an ellipsis where it was cut. */
export function fitted(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  let room = width - 1;
  const kept = [...text].filter((character) => {
    room -= widthOf(character);
    return room >= 0;
  });
  return `${kept.join("")}…`;
}
