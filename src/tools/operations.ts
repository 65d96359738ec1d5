import {
  beyondFloats,
  type Fraction,
  fraction,
  fromDecimal,
  fromFloat,
  magnitude,
  nearest,
  toFloat,
} from "./fraction.ts";

const ONE = fraction(1n, 1n, true);
const MAX_EXPONENT = 10n ** 12n;
const MAX_PLACES = 100n;
const ROOT_SCALE = 10n ** 40n;

export const negate = (a: Fraction): Fraction => ({ ...a, top: -a.top });

const add = (a: Fraction, b: Fraction): Fraction =>
  fraction(a.top * b.bottom + b.top * a.bottom, a.bottom * b.bottom, a.exact && b.exact);
const subtract = (a: Fraction, b: Fraction): Fraction => add(a, negate(b));
const multiply = (a: Fraction, b: Fraction): Fraction =>
  fraction(a.top * b.top, a.bottom * b.bottom, a.exact && b.exact);
const divide = (a: Fraction, b: Fraction): Fraction => fraction(a.top * b.bottom, a.bottom * b.top, a.exact && b.exact);

function floor({ top, bottom, exact }: Fraction): Fraction {
  return fraction(top / bottom - (top % bottom < 0n ? 1n : 0n), 1n, exact);
}

/** The result has the sign of the divisor, as in a spreadsheet. */
function remainder(a: Fraction, b: Fraction): Fraction {
  if (b.top === 0n) throw new Error("it divides by zero");
  const divisor = b.top * a.bottom;
  return fraction((((a.top * b.bottom) % divisor) + divisor) % divisor, a.bottom * b.bottom, a.exact && b.exact);
}

function integerRoot(value: bigint): bigint {
  if (value === 0n) return 0n;
  let root = 1n << BigInt(2 * value.toString(16).length);
  for (let next = (root + value / root) >> 1n; next < root; next = (root + value / root) >> 1n) root = next;
  return root;
}

function squareRoot({ top, bottom, exact }: Fraction): Fraction {
  if (top < 0n) throw new Error("it has no real value");
  const square = top * bottom * ROOT_SCALE ** 2n;
  const root = integerRoot(square);
  return fraction(root, bottom * ROOT_SCALE, exact && root * root === square);
}

/** A power that is not zero, but too small for floating point, must not pass for zero. */
function nonZero(value: number): Fraction {
  if (value === 0) throw beyondFloats();
  return fromFloat(value);
}

export function power(base: Fraction, exponent: Fraction): Fraction {
  if (exponent.top < 0n) return power(divide(ONE, base), negate(exponent));
  if (base.top === 0n && exponent.top > 0n) return base;
  if (exponent.bottom === 2n) return power(squareRoot(base), { ...exponent, bottom: 1n });
  if (exponent.bottom !== 1n) return nonZero(toFloat(base) ** toFloat(exponent));
  if (exponent.top > MAX_EXPONENT) throw new Error("an exponent in it is too large");
  let result = { ...ONE, exact: exponent.exact };
  for (const bit of exponent.top.toString(2)) {
    result = multiply(result, result);
    if (bit === "1") result = multiply(result, base);
  }
  return result;
}

function round(value: Fraction, places: Fraction = fraction(0n, 1n, true)): Fraction {
  if (places.bottom !== 1n || magnitude(places.top) > MAX_PLACES)
    throw new Error(`round takes a whole number of places, ${MAX_PLACES} at most`);
  const scale = power(fromDecimal("10"), places);
  return divide(fraction(nearest(value.top * scale.top, value.bottom * scale.bottom), 1n, value.exact), scale);
}

const isBelow = (a: Fraction, b: Fraction): boolean => a.top * b.bottom < b.top * a.bottom;

export type Operator = (a: Fraction, b: Fraction) => Fraction;

export const SUMS = new Map<string, Operator>([
  ["+", add],
  ["-", subtract],
]);

export const PRODUCTS = new Map<string, Operator>([
  ["*", multiply],
  ["/", divide],
  ["%", remainder],
]);

export const CONSTANTS = new Map([
  ["pi", fromDecimal("3.141592653589793238462643383279502884197", false)],
  ["e", fromDecimal("2.718281828459045235360287471352662497757", false)],
]);

interface Operation {
  /** Every function takes at least one argument. */
  most: number;
  apply(first: Fraction, ...rest: Fraction[]): Fraction;
}

export const FUNCTIONS = new Map<string, Operation>([
  ["sqrt", { most: 1, apply: squareRoot }],
  ["abs", { most: 1, apply: (a) => ({ ...a, top: magnitude(a.top) }) }],
  ["round", { most: 2, apply: round }],
  ["floor", { most: 1, apply: floor }],
  ["ceil", { most: 1, apply: (a) => negate(floor(negate(a))) }],
  ["min", { most: Number.POSITIVE_INFINITY, apply: (...all) => all.reduce((a, b) => (isBelow(b, a) ? b : a)) }],
  ["max", { most: Number.POSITIVE_INFINITY, apply: (...all) => all.reduce((a, b) => (isBelow(a, b) ? b : a)) }],
  ["exp", { most: 1, apply: (a) => nonZero(Math.exp(toFloat(a))) }],
  ["ln", { most: 1, apply: (a) => fromFloat(Math.log(toFloat(a))) }],
  ["log10", { most: 1, apply: (a) => fromFloat(Math.log10(toFloat(a))) }],
  ["log2", { most: 1, apply: (a) => fromFloat(Math.log2(toFloat(a))) }],
]);
