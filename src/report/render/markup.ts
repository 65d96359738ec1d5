/** HTML that is safe to put in a page. Only `html` makes it, so a string can never pass for it. */
export interface Markup {
  readonly markup: string;
}

type Part = Markup | string | number | false | undefined | readonly Part[];

function markupOf(part: Part): string {
  if (part === false || part === undefined) return "";
  if (typeof part !== "object") return String(part).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
  return "markup" in part ? part.markup : part.map(markupOf).join("");
}

/** A template whose values are escaped, unless they are themselves made by it. */
export const html = (strings: TemplateStringsArray, ...parts: Part[]): Markup => ({
  markup: strings.map((text, index) => text + markupOf(parts[index])).join(""),
});
