import { readFileSync } from "node:fs";
import { isRecord, parseJson } from "../../text/json.ts";

/** Something that the user or the model said. Tool calls and their results, where secrets may be, are never among them. */
export interface Said {
  by: "user" | "assistant";
  text: string;
  time: string;
}

const NEWLINE = 0x0a;
/** How the lines start that hold a message. Most of a journal's bytes are in other lines, which are never decoded. */
const WANTED =
  /^\{ ?"type": ?"(?:request"|reply"(?!,"message":\{"role":"assistant","text":"",)|tool_started".*"ask_user")/;
const PEEK_BYTES = 120;

function saidIn(record: unknown): Said | undefined {
  if (!isRecord(record) || typeof record.time !== "string") return undefined;
  const { type, message, time } = record;
  const text = isRecord(message) ? message.text : type === "request" ? record.text : record.subject;
  return typeof text === "string" && text.trim()
    ? { by: type === "request" ? "user" : "assistant", text, time }
    : undefined;
}

/** The messages of a journal, in order. A damaged line is passed over, and a file that cannot be read has none. */
export function messagesIn(path: string): Said[] {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch {
    return [];
  }
  const messages: Said[] = [];
  for (let start = 0, end = bytes.indexOf(NEWLINE); end >= 0; start = end + 1, end = bytes.indexOf(NEWLINE, start)) {
    if (!WANTED.test(bytes.toString("latin1", start, Math.min(end, start + PEEK_BYTES)))) continue;
    const said = saidIn(parseJson(bytes.toString("utf8", start, end)));
    if (said) messages.push(said);
  }
  return messages;
}
