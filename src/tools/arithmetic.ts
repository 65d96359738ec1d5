import { messageOf } from "../text/phrase.ts";
import { type Fraction, fromDecimal, show } from "./fraction.ts";
import { CONSTANTS, FUNCTIONS, negate, type Operator, PRODUCTS, power, SUMS } from "./operations.ts";

const TOKEN = /(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|[a-z]\w*|\*\*|\S/giu;
const SIGNS: Record<string, string> = { "×": "*", "÷": "/", "−": "-", π: "pi" };
const FULL_WIDTH_OFFSET = 0xfee0;

/** Not by Unicode normalisation, which would read `3²` as 32. */
const inAscii = (text: string): string =>
  text
    .replace(/[\uff01-\uff5e]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - FULL_WIDTH_OFFSET))
    .replace(/[×÷−π]/g, (sign) => SIGNS[sign] ?? sign);

function evaluate(tokens: readonly string[]): Fraction {
  let at = 0;
  const accept = (token: string): boolean => tokens[at] === token && ++at > 0;
  const unexpected = (): Error =>
    new Error(at < tokens.length ? `${JSON.stringify(tokens[at])} is not expected there` : "it ends too early");

  function closed<Value>(value: Value): Value {
    if (!accept(")")) throw unexpected();
    return value;
  }

  function chain(operators: ReadonlyMap<string, Operator>, operand: () => Fraction): Fraction {
    let value = operand();
    for (let apply = operators.get(tokens[at] ?? ""); apply; apply = operators.get(tokens[at] ?? "")) {
      // `50% - 3` is meant as a percentage, and must not be read as the remainder of 50 and -3.
      if (tokens[at++] === "%" && !/^[\w.(]/.test(tokens[at] ?? ""))
        throw new Error("% is the remainder, so write a percentage as 15 / 100");
      value = apply(value, operand());
    }
    return value;
  }

  const sum = (): Fraction => chain(SUMS, () => chain(PRODUCTS, signed));

  function signed(): Fraction {
    if (accept("-")) return negate(signed());
    if (accept("+")) return signed();
    const base = atom();
    return accept("**") || accept("^") ? power(base, signed()) : base;
  }

  function atom(): Fraction {
    if (accept("(")) return closed(sum());
    const token = tokens[at] ?? "";
    const value = /^\.?\d/.test(token) ? fromDecimal(token) : CONSTANTS.get(token);
    const operation = FUNCTIONS.get(token);
    if (value && accept(token)) return value;
    if (!operation || !accept(token) || !accept("(")) throw unexpected();
    const first = sum();
    const rest: Fraction[] = [];
    while (rest.length + 1 < operation.most && accept(",")) rest.push(sum());
    return operation.apply(first, ...closed(rest));
  }

  const value = sum();
  if (at < tokens.length) throw unexpected();
  return value;
}

/** Works with fractions of whole numbers, so a result is either exact or marked as rounded. Throws a message for the model. */
export function calculate(expression: string): string {
  const text = inAscii(expression).toLowerCase();
  try {
    if (/\d,0\d\d/.test(text)) throw new Error("a number cannot have commas in it");
    return show(evaluate(text.match(TOKEN) ?? []));
  } catch (error) {
    const names = [...FUNCTIONS.keys(), ...CONSTANTS.keys()].join(", ");
    throw new Error(
      `That cannot be calculated: ${messageOf(error)}. Use only numbers, + - * / % ** ^ ( ) and ${names}. A valid call: calculate {"expression":"(12 + 30) * 2 ** 3"}`,
    );
  }
}
