import { isUtf8 } from "node:buffer";
import { head, tail } from "../text/clip.ts";
import { plain } from "../text/plain.ts";
import { redact } from "./secrets.ts";

export interface Output {
  add(chunk: Buffer): void;
  /** Readable text without secrets: all of it, or both ends and a line that says how much is missing. */
  text(): string;
}

/** Bytes at a raw cut that are never shown, since they may hold part of a character or of a key. */
const MARGIN = 1024;

function decodeLine(line: Buffer): string {
  if (isUtf8(line)) return line.toString();
  const asUtf8 = line.toString();
  const faults = (text: string): number => text.split("\ufffd").length - 1;
  // UTF-8 that a program cut in mid-character has a fault or two among many good characters.
  if (faults(asUtf8) * 2 < asUtf8.replace(/[^\u0800-\ufffc]/g, "").length) return asUtf8;
  const asGbk = new TextDecoder("gb18030").decode(line);
  return faults(asGbk) * 2 < faults(asUtf8) ? asGbk : asUtf8;
}

/** Line by line, because one command can run programs that write different encodings. */
function decode(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  const lines = bytes.toString("latin1").split("\n");
  return lines.map((line) => decodeLine(Buffer.from(line, "latin1"))).join("\n");
}

/** Holds a few times `limit` bytes at most, however much is added. `limit` counts characters. */
export function collectOutput(limit: number, secrets: readonly string[]): Output {
  const room = limit * 2 + MARGIN * 4;
  const firstChunks: Buffer[] = [];
  let lastChunks: Buffer[] = [];
  let lastSize = 0;
  let total = 0;
  const readable = (bytes: Buffer): string => redact(plain(decode(bytes)), secrets);
  const withGap = (start: string, end: string, size: number): string => {
    const shown = [head(start, limit >> 1), tail(end, limit >> 1)];
    const missing = size - Buffer.byteLength(shown.join(""));
    return shown.join(`\n[… ${missing} bytes left out …]\n`);
  };
  return {
    add(chunk): void {
      const fits = Math.max(0, Math.min(chunk.length, room - total));
      total += chunk.length;
      if (fits > 0) firstChunks.push(chunk.subarray(0, fits));
      if (fits < chunk.length) lastChunks.push(chunk.subarray(fits));
      lastSize += chunk.length - fits;
      // Copying only now and then keeps the cost linear, whatever the limit.
      if (lastSize > room * 2) [lastChunks, lastSize] = [[Buffer.concat(lastChunks).subarray(-room)], room];
    },
    text(): string {
      const [first, last] = [Buffer.concat(firstChunks), Buffer.concat(lastChunks).subarray(-room)];
      if (total === first.length + last.length) {
        const whole = readable(Buffer.concat([first, last]));
        return whole.length <= limit ? whole : withGap(whole, whole, Buffer.byteLength(whole));
      }
      const start = readable(first);
      const end = readable(last);
      return withGap(head(start, Math.max(0, start.length - MARGIN)), tail(end, end.length - MARGIN), total);
    },
  };
}
