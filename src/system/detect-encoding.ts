import { isUtf8 } from "node:buffer";

export type Encoding = "utf-8" | "utf-16le" | "utf-16be" | "gbk" | "gb18030" | "windows-1252";

export interface TextFormat {
  encoding: Encoding;
  bom: boolean;
}

/** The length of the character that starts at `at`, or 0 where the byte there starts none. */
export type Width = (bytes: Uint8Array, at: number) => number;

export const BYTE_ORDER_MARKS: ReadonlyMap<Encoding, readonly number[]> = new Map([
  ["utf-8", [0xef, 0xbb, 0xbf]],
  ["utf-16le", [0xff, 0xfe]],
  ["utf-16be", [0xfe, 0xff]],
  ["gb18030", [0x84, 0x31, 0x95, 0x33]],
]);

/** The start of a file says whether it is binary. */
export const SAMPLE_BYTES = 8192;
// biome-ignore lint/suspicious/noControlCharactersInRegex: the escapes of a coloured log are text
const CONTROLS = /[^\P{Cc}\t\n\v\f\r\x1b\u0080-\u009f]/gu;

const within = (byte: number | undefined, low: number, high: number): boolean =>
  byte !== undefined && byte >= low && byte <= high;

export const utf8Width: Width = (bytes, at) => {
  const lead = bytes[at] ?? 0;
  if (lead < 0x80) return 1;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  const low = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
  const high = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
  if (!within(bytes[at + 1], low, high)) return 0;
  if (lead < 0xe0) return 2;
  if (!within(bytes[at + 2], 0x80, 0xbf)) return 0;
  if (lead < 0xf0) return 3;
  return within(bytes[at + 3], 0x80, 0xbf) ? 4 : 0;
};

export const gbWidth: Width = (bytes, at) => {
  const lead = bytes[at] ?? 0;
  if (lead < 0x80) return 1;
  if (!within(lead, 0x81, 0xfe)) return 0;
  if (within(bytes[at + 1], 0x40, 0xfe)) return bytes[at + 1] === 0x7f ? 0 : 2;
  const [second = 0, third = 0, fourth = 0] = bytes.subarray(at + 1, at + 4);
  if (!within(second, 0x30, 0x39) || !within(third, 0x81, 0xfe) || !within(fourth, 0x30, 0x39)) return 0;
  const code = lead * 2 ** 24 + (second << 16) + (third << 8) + fourth;
  return code <= 0x8431a439 || within(code, 0x90308130, 0xe3329a35) ? 4 : 0;
};

/** How many characters there are of each width. The first figure counts the bytes that belong to no character. */
function countWidths(bytes: Uint8Array, width: Width): number[] {
  const counts = [0, 0, 0, 0, 0];
  for (let at = 0; at < bytes.length; ) {
    const length = width(bytes, at);
    counts[length] = (counts[length] ?? 0) + 1;
    at += length || 1;
  }
  return counts;
}

/** Western accents, such as the ü of Müller, are often valid GBK too. They stand alone or in pairs inside a word. */
function looksWestern(bytes: Uint8Array): boolean {
  const isLetter = (at: number): boolean => within((bytes[at] ?? 0) | 0x20, 0x61, 0x7a);
  let balance = 0;
  for (let at = 0; at < bytes.length; at++) {
    const start = at;
    while (within(bytes[at], 0x80, 0xff)) at++;
    const length = at - start;
    const areAccents = length === 2 && within(bytes[start], 0xc0, 0xff) && within(bytes[start + 1], 0xc0, 0xff);
    balance += length === 1 || (areAccents && (isLetter(start - 1) || isLetter(at))) ? 1 : -length;
  }
  return balance > 0;
}

/** Read the right way round, UTF-16 has line ends or is mostly ASCII, and has nothing that text never holds. */
function unmarkedUtf16(sample: Uint8Array): Encoding | undefined {
  return (["utf-16le", "utf-16be"] as const).find((encoding) => {
    const text = new TextDecoder(encoding).decode(sample, { stream: true });
    const ascii = text.match(/[\t\r -~]/g)?.length ?? 0;
    return (text.includes("\n") || ascii > text.length * 0.6) && !text.match(CONTROLS) && !/[\ufffd\p{Cn}]/u.test(text);
  });
}

function legacyEncoding(bytes: Uint8Array): Encoding {
  const [stray = 0, , two = 0, three = 0, four = 0] = countWidths(bytes, utf8Width);
  // Other encodings form a longer UTF-8 character only by rare chance.
  if (three + four > stray) return "utf-8";
  const [gbStray = 0, , gbTwo = 0, , gbFour = 0] = countWidths(bytes, gbWidth);
  const isChinese = gbTwo + gbFour >= gbStray * 2 && !(gbFour === 0 && looksWestern(bytes));
  if (isChinese && !(gbStray > 0 && two + three + four >= stray)) return gbFour > 0 ? "gb18030" : "gbk";
  return two + three + four >= stray ? "utf-8" : "windows-1252";
}

/** How the bytes were saved, or undefined where they are not text. A few stray bytes do not change the answer. */
export function detectFormat(bytes: Uint8Array): TextFormat | undefined {
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  for (const [encoding, mark] of BYTE_ORDER_MARKS) {
    if (!mark.every((byte, at) => bytes[at] === byte)) continue;
    return new TextDecoder(encoding).decode(sample).includes("\0") ? undefined : { encoding, bom: true };
  }
  if (sample.includes(0)) {
    const encoding = unmarkedUtf16(sample);
    return encoding && { encoding, bom: false };
  }
  if (isUtf8(bytes)) return { encoding: "utf-8", bom: false };
  const controls = Buffer.from(sample).toString("latin1").match(CONTROLS)?.length ?? 0;
  return controls > sample.length / 16 ? undefined : { encoding: legacyEncoding(bytes), bom: false };
}
