import type { Price } from "../models/prices.ts";
import { isProviderName, PROVIDER_NAMES } from "../models/providers.ts";
import { LONGEST_TIMER_SECONDS } from "../system/async.ts";
import type { Language, Phrase } from "../text/phrase.ts";
import { EXPECTED } from "./phrases.ts";

export type Environment = Record<string, string | undefined>;

/** The language as far as it can be known before arguments are parsed and files are read. */
export function languageOf(argv: readonly string[], env: Environment): Language {
  const options = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
  const flag = options
    .map((word, index) => (word === "--lang" ? options[index + 1] : /^--lang=(.*)/.exec(word)?.[1]))
    .findLast((value) => value !== undefined);
  const locale = env.LC_ALL || env.LC_MESSAGES || env.LANG;
  return languageCode.read(flag) ?? languageCode.read(env.PLANPROOF_LANG) ?? languageCode.read(locale) ?? "en";
}

/** A kind of value. `read` takes it as typed text or as JSON, also its own result, and gives undefined for a bad one. */
export interface Kind<T> {
  expected: Phrase;
  read(raw: unknown): T | undefined;
}

/** Folds what a Chinese keyboard types, such as full-width digits, into ASCII. */
const folded = (raw: unknown): string =>
  typeof raw === "object" ? "" : String(raw).normalize("NFKC").trim().toLowerCase();

export const text: Kind<string> = {
  expected: EXPECTED.text,
  read: (raw) => (typeof raw === "string" && raw.trim() && !raw.includes("\0") ? raw.trim() : undefined),
};

export const texts: Kind<string[]> = {
  expected: EXPECTED.texts,
  read(raw): string[] | undefined {
    const items = (Array.isArray(raw) ? raw : [raw]).map(text.read);
    return items.every((item) => item !== undefined) ? items : undefined;
  },
};

export const onOrOff: Kind<boolean> = {
  expected: EXPECTED.onOrOff,
  read(raw): boolean | undefined {
    if (/^(true|yes|on|1)$/.test(folded(raw))) return true;
    return /^(false|no|off|0)$/.test(folded(raw)) ? false : undefined;
  },
};

export const count: Kind<number> = {
  expected: EXPECTED.count,
  read(raw): number | undefined {
    const digits = /^(\d+|\d{1,3}(?:[,_]\d{3})+)(k?)$/.exec(folded(raw));
    const value = Number(digits?.[1]?.replace(/[,_]/g, "")) * (digits?.[2] ? 1000 : 1);
    return Number.isSafeInteger(value) && value > 0 ? value : undefined;
  },
};

export const seconds: Kind<number> = {
  expected: EXPECTED.seconds,
  read(raw): number | undefined {
    const parts = /^(?:([\d.]+) ?h ?)?(?:([\d.]+) ?m(?:in)? ?)?(?:([\d.]+) ?s?)?$/.exec(folded(raw));
    const value = Number(parts?.[1] ?? 0) * 3600 + Number(parts?.[2] ?? 0) * 60 + Number(parts?.[3] ?? 0);
    return value > 0 && value <= LONGEST_TIMER_SECONDS ? value : undefined;
  },
};

const amountIn = (raw: unknown): number => Number(/^\$?(\d+\.?\d*|\.\d+)$/.exec(folded(raw))?.[1]);

export const money: Kind<number> = {
  expected: EXPECTED.money,
  read: (raw) => [typeof raw === "number" ? raw : amountIn(raw)].find((amount) => amount > 0),
};

export const price: Kind<Price> = {
  expected: EXPECTED.price,
  read(raw): Price | undefined {
    const amounts = (Array.isArray(raw) ? raw : folded(raw).split(",")).map(amountIn);
    const [input, output, read = input, written = input] = amounts;
    const isWhole = input !== undefined && output !== undefined && amounts.length <= 4;
    return isWhole && amounts.every(Number.isFinite) ? [input, output, read, written] : undefined;
  },
};

export function oneOf<const T extends string>(...choices: T[]): Kind<T> {
  return { expected: EXPECTED.oneOf(choices), read: (raw) => choices.find((choice) => choice === folded(raw)) };
}

export const languageCode: Kind<"en" | "zh"> = {
  expected: EXPECTED.oneOf(["en", "zh"]),
  read: (raw) => oneOf("en", "zh").read(folded(raw).split(/[-_.]/)[0]),
};

export const modelName: Kind<string> = {
  expected: EXPECTED.model(PROVIDER_NAMES),
  read(raw): string | undefined {
    const name = text.read(raw) ?? "";
    return isProviderName(folded(name.split("/")[0])) && !name.endsWith("/") ? name : undefined;
  },
};

export const httpUrl: Kind<string> = {
  expected: EXPECTED.url,
  read(raw): string | undefined {
    const url = text.read(raw) ?? "";
    return /^https?:\/\/(?!.*\$\{)\S+$/i.test(url) && URL.canParse(url) ? url : undefined;
  },
};
