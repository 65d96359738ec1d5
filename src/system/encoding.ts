import { isUtf8 } from "node:buffer";
import {
  BYTE_ORDER_MARKS,
  detectFormat,
  type Encoding,
  gbWidth,
  type TextFormat,
  utf8Width,
  type Width,
} from "./detect-encoding.ts";

export interface DecodedText extends TextFormat {
  /** Without the BOM, and with line ends as they are. Each byte that belongs to no character is one U+FFFD. */
  text: string;
}

/** Puts `text` in the place of the decoded text from `start` up to `end`. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

// Bytes 0x80 to 0x9f. Some Node versions decode windows-1252 as Latin-1, which has control characters there.
const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

const isUtf16 = (encoding: Encoding): boolean => encoding.startsWith("utf-16");
const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

export const byteOrderMark = ({ encoding, bom }: TextFormat): Uint8Array =>
  Uint8Array.from((bom && BYTE_ORDER_MARKS.get(encoding)) || []);

/** One replacement character for each stray byte, so that a place in the text can be traced to its byte. */
function decodeAroundStrays(bytes: Uint8Array, encoding: Encoding, width: Width): string {
  const decoder = new TextDecoder(encoding, { ignoreBOM: true });
  let text = "";
  let start = 0;
  for (let at = 0; at < bytes.length; ) {
    const length = width(bytes, at);
    if (length === 0) {
      const isEuroSign = encoding === "gb18030" && bytes[at] === 0x80;
      text += decoder.decode(bytes.subarray(start, at)) + (isEuroSign ? "€" : "\ufffd");
      start = at + 1;
    }
    at += length || 1;
  }
  return text + decoder.decode(bytes.subarray(start));
}

/** Decodes bytes that come after the BOM, if there is one. */
export function decodeAs(bytes: Uint8Array, encoding: Encoding): string {
  switch (encoding) {
    case "utf-8":
      return isUtf8(bytes) ? asBuffer(bytes).toString() : decodeAroundStrays(bytes, encoding, utf8Width);
    case "utf-16le":
    case "utf-16be": {
      const units = Buffer.from(bytes.subarray(0, bytes.length & ~1));
      return (encoding === "utf-16be" ? units.swap16() : units).toString("utf16le").toWellFormed();
    }
    case "gbk":
    case "gb18030":
      return decodeAroundStrays(bytes, "gb18030", gbWidth);
    case "windows-1252":
      return asBuffer(bytes)
        .toString("latin1")
        .replace(/[\x80-\x9f]/g, (control) => WINDOWS_1252.charAt(control.charCodeAt(0) - 0x80));
  }
}

/** The text of a file however it was saved, or undefined where it is binary. */
export function decodeText(bytes: Uint8Array): DecodedText | undefined {
  const format = detectFormat(bytes);
  return format && { ...format, text: decodeAs(bytes.subarray(byteOrderMark(format).length), format.encoding) };
}

async function encodeLossily(text: string, encoding: Encoding): Promise<Uint8Array> {
  switch (encoding) {
    case "utf-8":
      return Buffer.from(text);
    case "utf-16le":
      return Buffer.from(text, "utf16le");
    case "utf-16be":
      return Buffer.from(text, "utf16le").swap16();
    case "gbk":
    case "gb18030":
      return (await import("iconv-lite")).default.encode(text, encoding);
    case "windows-1252":
      return Uint8Array.from(text, (character) =>
        WINDOWS_1252.includes(character) ? 0x80 + WINDOWS_1252.indexOf(character) : character.charCodeAt(0),
      );
  }
}

/** The bytes of `text`, without a BOM. Throws a message that names the first character that would be lost. */
export async function encodeText(text: string, encoding: Encoding): Promise<Uint8Array> {
  const bytes = await encodeLossily(text, encoding);
  const kept = decodeAs(bytes, encoding);
  if (kept === text) return bytes;
  let at = 0;
  for (const character of text) {
    if (!kept.startsWith(character, at)) break;
    at += character.length;
  }
  const code = text.codePointAt(at) ?? 0;
  const name = `${JSON.stringify(String.fromCodePoint(code))} (U+${code.toString(16).toUpperCase().padStart(4, "0")})`;
  throw new Error(
    `the file's encoding, ${encoding.toUpperCase()}, cannot hold ${name}. Call again without it, or with an escape sequence for it.`,
  );
}

/** Returns a function from a place in the text to its place in the bytes. Places must be asked for in order. */
export function byteLocator(bytes: Uint8Array, decoded: DecodedText): (index: number) => number {
  const { text, encoding } = decoded;
  let at = byteOrderMark(decoded).length;
  if (encoding === "windows-1252") return (index) => index;
  if (isUtf16(encoding)) return (index) => at + index * 2;
  const width = encoding === "utf-8" ? utf8Width : gbWidth;
  let reached = 0;
  return (index) => {
    while (reached < index) {
      at += width(bytes, at) || 1;
      reached += (text.codePointAt(reached) ?? 0) > 0xffff ? 2 : 1;
    }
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
    const inserted = encoded.get(text) ?? (await encodeText(text, decoded.encoding));
    encoded.set(text, inserted);
    parts.push(bytes.subarray(kept, locate(start)), inserted);
    kept = locate(end);
  }
  return Buffer.concat([...parts, bytes.subarray(kept)]);
}
