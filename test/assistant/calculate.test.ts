import { expect, test } from "vitest";
import { calculate } from "../../src/tools/arithmetic.ts";

test.each([
  ["0.1 + 0.2", "0.3"],
  ["2 ^ 64", "18446744073709551616"],
  ["9007199254740993 - 1e2 * 0", "9007199254740993"],
  ["-2 ** 2 + 2 ^ 3 ^ 2", "508"],
  ["2 ** -3", "0.125"],
  ["1 / 3", "≈ 0.333333333333333 (exactly 1/3)"],
  ["（１２＋30）× 2 ÷ 8", "10.5"],
  ["round(1.005, 2) + max(1, 2, -3) + 7 % 4", "6.01"],
  ["sqrt(2.25)", "1.5"],
  ["sqrt(2)", "≈ 1.4142135623731"],
  ["27 ^ (1/3)", "≈ 3"],
  ["round(1000 * (1 + 0.05 / 365) ^ 3650, 2)", "≈ 1648.66"],
])("%s is %s", (expression, result) => expect(calculate(expression)).toBe(result));

test.each([
  "process.exit(7)",
  "constructor",
  "1 / 0",
  "9 ^ 9 ^ 9",
  "0.3 ^ 1e9",
  "1e999999999",
  "sqrt(-1)",
  "3²",
  "1,000",
  "50% - 3",
  "(1",
])("%s is refused", (expression) => expect(() => calculate(expression)).toThrow(/cannot be calculated.*A valid call/));
