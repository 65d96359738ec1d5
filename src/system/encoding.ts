import { isAscii, isUtf8 } from "node:buffer";
import { UserError } from "../text/phrase.ts";
import { unknownEncoding } from "./phrases.ts";

export interface Decoder {
  write(bytes: Buffer): string;
  end(): string | undefined;
}

export interface TextFormat {
  encoding: string;
  bom: boolean;
  /** Neither a BOM, valid UTF-8 nor the user says what the encoding is. */
  isGuess?: boolean;
  /** Only where the user stated the encoding. Those that are found without help need no library to be read. */
  decoder?(): Decoder;
}

export interface DecodedText extends TextFormat {
  /** Without the BOM, and with line ends as they are. Bytes that form no character are U+FFFD. */
  text: string;
}

/** Puts `text` in the place of the decoded text from `start` up to `end`. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

const BYTE_ORDER_MARKS: ReadonlyMap<string, readonly number[]> = new Map([
  ["utf-8", [0xef, 0xbb, 0xbf]],
  ["utf-16le", [0xff, 0xfe]],
  ["utf-16be", [0xfe, 0xff]],
  ["gb18030", [0x84, 0x31, 0x95, 0x33]],
]);

/** The start of a file says whether it is binary. */
export const SAMPLE_BYTES = 8192;
// biome-ignore lint/suspicious/noControlCharactersInRegex: the escapes of a coloured log are text
const CONTROLS = /[^\P{Cc}\t\n\v\f\r\x1b\u0080-\u009f]/gu;
/** Western accents, as in Müller, are often valid GBK too. They come alone, or in pairs inside a word. */
const ACCENTS =
  /(?<![\x80-\xff])(?:[\x80-\xff]|(?<=[A-Za-z])[\xc0-\xff]{2}|[\xc0-\xff]{2}(?=[A-Za-z]))(?![\x80-\xff])/g;
/** No character takes more bytes. */
const WIDEST = 4;

const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
const count = (text: string, pattern: RegExp): number => text.length - text.replace(pattern, "").length;

export const byteOrderMark = ({ encoding, bom }: TextFormat): Uint8Array =>
  Uint8Array.from((bom && BYTE_ORDER_MARKS.get(encoding)) || []);

/** The format that `--encoding` names. Throws a `UserError` where there is no such encoding. */
export async function statedFormat(encoding: string): Promise<TextFormat> {
  const { default: iconv } = await import("iconv-lite");
  if (!iconv.encodingExists(encoding) || /^(hex|base64)$/i.test(encoding))
    throw new UserError(unknownEncoding(encoding));
  return { encoding, bom: false, decoder: () => iconv.getDecoder(encoding, { stripBOM: false }) };
}

export function decoderOf({ encoding, decoder }: Pick<TextFormat, "encoding" | "decoder">): Decoder {
  if (decoder) return decoder();
  const standard = new TextDecoder(encoding, { ignoreBOM: true });
  return { write: (bytes) => standard.decode(bytes, { stream: true }), end: () => standard.decode(undefined) };
}

/** Decodes bytes that come after the BOM, if there is one. */
export function decodeAs(bytes: Uint8Array, format: Pick<TextFormat, "encoding" | "decoder">): string {
  if (format.encoding === "utf-8") return asBuffer(bytes).toString();
  const decoder = decoderOf(format);
  return decoder.write(asBuffer(bytes)) + (decoder.end() ?? "");
}

/**
 * Read the right way round, UTF-16 is mostly ASCII or has line ends, and has nothing that text never holds. Line ends
 * alone do not count where the bytes read as UTF-8 too, since a stray NUL beside one would pass for its other half.
 */
function guessUtf16(sample: Uint8Array): string | undefined {
  const isTextAsItIs = isUtf8(sample) && !asBuffer(sample).toString().replaceAll("\0", "").match(CONTROLS);
  return ["utf-16le", "utf-16be"].find((encoding) => {
    const text = new TextDecoder(encoding).decode(sample, { stream: true });
    const isMostlyAscii = count(text, /[\t\n\r -~]/g) > Math.ceil(sample.length / 2) * 0.6;
    const isLikely = isMostlyAscii || (text.includes("\n") && !isTextAsItIs);
    return isLikely && !text.match(CONTROLS) && !/[\ufffd\p{Cn}]/u.test(text);
  });
}

/** Tells UTF-8 with a few stray bytes, GBK and Windows-1252 apart. Any other encoding has to be stated. */
function guessEncoding(bytes: Uint8Array): string {
  const [raw, utf8, gb] = [
    asBuffer(bytes).toString("latin1"),
    asBuffer(bytes).toString(),
    decodeAs(bytes, { encoding: "gb18030" }),
  ];
  const [strays, gbStrays] = [count(utf8, /\ufffd/g), count(gb, /[\ufffd€]/g)];
  if (count(utf8, /[\u0800-\udbff\ue000-\ufffc]+/g) > strays) return "utf-8";
  const fitsUtf8 = count(utf8, /[\x80-\udbff\ue000-\ufffc]+/g) >= strays;
  const fitsGb = count(gb, /[\x80-\u20ab\u20ad-\udbff\ue000-\ufffc]+/g) >= gbStrays * 2 && !(gbStrays > 0 && fitsUtf8);
  if (fitsGb && /[\x81-\x84\x90-\xe3]\d[\x81-\xfe]\d/.test(raw)) return "gb18030";
  const isWestern = (raw.match(ACCENTS)?.length ?? 0) + count(raw, ACCENTS) > count(raw, /[\x80-\xff]+/g);
  return fitsGb && !isWestern ? "gbk" : fitsUtf8 ? "utf-8" : "windows-1252";
}

/** How the bytes were saved, or undefined where they are not text. A BOM and UTF-8 beyond ASCII outrank `stated`. */
export function detectFormat(bytes: Uint8Array, stated?: TextFormat): TextFormat | undefined {
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  for (const [encoding, mark] of BYTE_ORDER_MARKS) {
    if (!mark.every((byte, at) => bytes[at] === byte)) continue;
    return decodeAs(sample, { encoding }).includes("\0") ? undefined : { encoding, bom: true };
  }
  const isStatedNarrow = stated && decodeAs(Buffer.from("\n"), stated) === "\n";
  if (sample.includes(0)) {
    if (stated && !decodeAs(sample, stated).includes("\0")) return stated;
    const encoding = guessUtf16(sample);
    return encoding ? { encoding, bom: false, isGuess: true } : undefined;
  }
  if (isUtf8(bytes)) return isStatedNarrow && isAscii(bytes) ? stated : { encoding: "utf-8", bom: false };
  if (count(asBuffer(sample).toString("latin1"), CONTROLS) > sample.length / 16) return undefined;
  return stated ?? { encoding: guessEncoding(bytes), bom: false, isGuess: true };
}

/** The text of a file however it was saved, or undefined where it is binary. */
export function decodeText(bytes: Uint8Array, stated?: TextFormat): DecodedText | undefined {
  const format = detectFormat(bytes, stated);
  return format && { ...format, text: decodeAs(bytes.subarray(byteOrderMark(format).length), format) };
}

/** The bytes of `text`, without a BOM. Throws a message that names the first character that would be lost. */
export async function encodeText(text: string, format: TextFormat): Promise<Uint8Array> {
  const { encoding, isGuess } = format;
  const bytes =
    encoding === "utf-8"
      ? Buffer.from(text)
      : (await import("iconv-lite")).default.encode(text, encoding, { addBOM: false });
  const kept = decodeAs(bytes, format);
  if (kept === text) return bytes;
  let at = 0;
  for (const character of text) {
    if (!kept.startsWith(character, at)) break;
    at += character.length;
  }
  const code = text.codePointAt(at) ?? 0;
  const name = `${JSON.stringify(String.fromCodePoint(code))} (U+${code.toString(16).toUpperCase().padStart(4, "0")})`;
  const doubt = isGuess ? " That encoding is a guess: if it is wrong, ask the user to state it with --encoding." : "";
  throw new Error(
    `the file's encoding, ${encoding.toUpperCase()}, cannot hold ${name}. Call again without it, or with an escape sequence for it.${doubt}`,
  );
}

/** How many of the first bytes make up `text`. It is found by decoding, which works around damage, in any encoding. */
function bytesTaken(bytes: Uint8Array, text: string, format: TextFormat): number {
  const upTo = (length: number): string => decodeAs(bytes.subarray(0, length), format);
  if (format.encoding === "utf-8" && !text.includes("\ufffd")) return Buffer.byteLength(text);
  let [low, high] = [text.length, Math.min(text.length * WIDEST, bytes.length)];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (upTo(middle).length < text.length) low = middle + 1;
    else high = middle;
  }
  // A character counts from its first byte on, so its end is a little further.
  const lengths = Array.from({ length: WIDEST }, (_, more) => low + more).filter((length) => length <= bytes.length);
  // Several stray bytes may read as one U+FFFD, and then they all belong to it.
  const taken = (text.endsWith("\ufffd") ? lengths.reverse() : lengths).find((length) => upTo(length) === text);
  if (taken === undefined) throw new Error("the file has damaged text just there. Change it with a bash command.");
  return taken;
}

/** Returns a function from a place in the text to its place in the bytes. Places must be asked for in order. */
export function byteLocator(bytes: Uint8Array, decoded: DecodedText): (index: number) => number {
  let at = byteOrderMark(decoded).length;
  let reached = 0;
  return (index) => {
    if (index > reached) at += bytesTaken(bytes.subarray(at), decoded.text.slice(reached, index), decoded);
    reached = index;
    return at;
  };
}

/** Applies splices, which are in order and apart, to the bytes that gave `decoded`. Every other byte stays. */
export async function spliceText(bytes: Uint8Array, decoded: DecodedText, splices: Splice[]): Promise<Uint8Array> {
  const locate = byteLocator(bytes, decoded);
  const encoded = new Map<string, Uint8Array>();
  const parts: Uint8Array[] = [];
  let kept = 0;
  for (const { start, end, text } of splices) {
    const inserted = encoded.get(text) ?? (await encodeText(text, decoded));
    encoded.set(text, inserted);
    parts.push(bytes.subarray(kept, locate(start)), inserted);
    kept = locate(end);
  }
  return Buffer.concat([...parts, bytes.subarray(kept)]);
}
