const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}`;
const WORD = new RegExp(String.raw`[${UNSPACED}]+|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])+(?:\+\+|#)?`, "gu");
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
const MAX_TERMS = 30;

const FILLER = new Set(
  `a about an and are as at be did do does for from had has have how i in is it me my of on or our s said that the this
  to was we were what when where which who why with you your 我们 你们 什么 怎么 时候 关于 之前 上次 那个 这个`.split(
    /\s+/,
  ),
);
const PARTICLE = /[的了吗呢吧是]/;

/** Text as it is compared: without case, and with full-width letters and digits as ordinary ones. */
export const folded = (text: string): string =>
  text.replace(/[\uff10-\uff5a]/g, (wide) => wide.normalize("NFKC")).toLowerCase();

/** Chinese has no spaces, so each pair of neighbouring characters stands in for a word. */
function pairsOf(run: string): string[] {
  const characters = [...run];
  return characters.length === 1 ? characters : characters.slice(1).map((second, at) => characters[at] + second);
}

/** A longer word also finds its other forms, such as `meetings` for `meeting`. A short one must stand alone. */
function patternOf(term: string): RegExp {
  if (IS_UNSPACED.test(term)) return new RegExp(term);
  const stem = term.replace(/(?<=\p{L}{4})(?:ies|ing|ed|es|s|e|y)$|(?<=\p{L}{3})s$/u, "");
  const ending = /^\d+$/.test(term) ? "(?!\\d)" : term.length <= 3 ? "s?(?![a-z])" : "";
  return new RegExp(`(?<![a-z0-9])${stem.replaceAll("+", "\\+")}${ending}`);
}

/** One pattern for each term of the topic, to be tried on folded text. */
export function termsOf(topic: string): RegExp[] {
  const all = (folded(topic).match(WORD) ?? []).flatMap((word) => (IS_UNSPACED.test(word) ? pairsOf(word) : word));
  const telling = all.filter((term) => !FILLER.has(term));
  // A pair with a particle is mostly an accident of two words meeting, unless it is all there is, as in 目的.
  const words = telling.filter((term) => !PARTICLE.test(term));
  const terms = [words, telling, all].find((each) => each.length > 0) ?? [];
  return [...new Set(terms)].slice(0, MAX_TERMS).map(patternOf);
}
