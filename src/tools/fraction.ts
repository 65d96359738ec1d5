/** A number as a fraction in lowest terms, with `bottom` above zero. */
export interface Fraction {
  top: bigint;
  bottom: bigint;
  /** False once anything on the way to it was rounded. */
  exact: boolean;
}

const MAX_DIGITS = 10_000;
const TOO_LARGE = 10n ** BigInt(MAX_DIGITS);
/** Reducing longer fractions is slow, so past this they are rounded to `KEPT_DIGITS`. */
const LONG = 10n ** 400n;
const KEPT_DIGITS = 80;
const SHOWN_DIGITS = 15;
const FLOAT_DIGITS = 20;

export const magnitude = (value: bigint): bigint => (value < 0n ? -value : value);
const lengthOf = (value: bigint): number => magnitude(value).toString().length;
const tenTo = (exponent: number): bigint => 10n ** BigInt(exponent);

const outOfRange = (): Error => new Error(`a number in it needs more than ${MAX_DIGITS} digits`);
export const beyondFloats = (): Error => new Error("a logarithm or a fractional power in it is out of range");

function gcd(first: bigint, second: bigint): bigint {
  let [a, b] = [magnitude(first), second];
  while (b !== 0n) [a, b] = [b, a % b];
  return a;
}

/** To the nearest integer, and a half away from zero. */
export const nearest = (top: bigint, bottom: bigint): bigint =>
  (2n * top + (top < 0n ? -bottom : bottom)) / (2n * bottom);

/** The first `count` digits, and the power of ten that they are multiplied by. */
function leadingDigits(top: bigint, bottom: bigint, count: number): { digits: bigint; exponent: number } {
  const at = (exponent: number): bigint =>
    exponent < 0 ? nearest(top * tenTo(-exponent), bottom) : nearest(top, bottom * tenTo(exponent));
  const guess = lengthOf(top) - lengthOf(bottom) - count;
  const exponent = lengthOf(at(guess)) > count ? guess + 1 : guess;
  return { digits: at(exponent), exponent };
}

function scaled(digits: bigint, exponent: number, exact: boolean): Fraction {
  if (digits !== 0n && Math.abs(exponent) > MAX_DIGITS) throw outOfRange();
  if (digits === 0n) return { top: 0n, bottom: 1n, exact };
  return exponent < 0 ? reduced(digits, tenTo(-exponent), exact) : reduced(digits * tenTo(exponent), 1n, exact);
}

function reduced(top: bigint, bottom: bigint, exact: boolean): Fraction {
  const common = gcd(top, bottom);
  if (magnitude(top / common) >= TOO_LARGE) throw outOfRange();
  return { top: top / common, bottom: bottom / common, exact };
}

export function fraction(top: bigint, bottom: bigint, exact: boolean): Fraction {
  if (bottom === 0n) throw new Error("it divides by zero");
  if (bottom < 0n) return fraction(-top, -bottom, exact);
  if (top % bottom === 0n) return reduced(top / bottom, 1n, exact);
  if (bottom < LONG || magnitude(top) < LONG) {
    if (bottom >= TOO_LARGE) throw outOfRange();
    return reduced(top, bottom, exact);
  }
  const { digits, exponent } = leadingDigits(top, bottom, KEPT_DIGITS);
  return scaled(digits, exponent, false);
}

/** Reads a number such as `12`, `-.5` or `1.2e-3`. */
export function fromDecimal(text: string, exact = true): Fraction {
  const [mantissa = "", exponent = "0"] = text.toLowerCase().split("e");
  const [whole = "", decimals = ""] = mantissa.split(".");
  return scaled(BigInt(whole + decimals), Number(exponent) - decimals.length, exact);
}

export function fromFloat(value: number): Fraction {
  if (Number.isNaN(value)) throw new Error("it has no real value");
  if (!Number.isFinite(value)) throw beyondFloats();
  return fromDecimal(String(value), false);
}

export function toFloat({ top, bottom }: Fraction): number {
  const { digits, exponent } = leadingDigits(top, bottom, FLOAT_DIGITS);
  const value = Number(`${digits}e${exponent}`);
  if (value === 0 && top !== 0n) throw beyondFloats();
  return value;
}

function decimalText(digits: bigint, exponent: number, plainly: boolean): string {
  const sign = digits < 0n ? "-" : "";
  const all = magnitude(digits).toString();
  const point = all.length + exponent;
  const trim = (text: string): string => text.replace(/\.?0*$/, "");
  if (!plainly && (exponent > 0 || point < -6)) return `${sign}${trim(`${all[0]}.${all.slice(1)}`)}e${point - 1}`;
  if (exponent === 0) return sign + all;
  const padded = all.padStart(1 - exponent, "0");
  return sign + trim(`${padded.slice(0, exponent)}.${padded.slice(exponent)}`);
}

/** All the digits where they end, and otherwise the first of them, marked as rounded. */
export function show({ top, bottom, exact }: Fraction): string {
  if (top === 0n) return exact ? "0" : "≈ 0";
  const places = exact && bottom < LONG ? 4 * lengthOf(bottom) : 0;
  if (exact && tenTo(places) % bottom === 0n) return decimalText((top * tenTo(places)) / bottom, -places, true);
  const count = exact ? Math.max(SHOWN_DIGITS, lengthOf(top / bottom) + 4) : SHOWN_DIGITS;
  const { digits, exponent } = leadingDigits(top, bottom, count);
  const isShort = exact && lengthOf(top) + lengthOf(bottom) <= 24;
  return `≈ ${decimalText(digits, exponent, false)}${isShort ? ` (exactly ${top}/${bottom})` : ""}`;
}
