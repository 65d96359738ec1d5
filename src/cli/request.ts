import { decodeText } from "../system/encoding.ts";
import { UserError } from "../text/phrase.ts";
import { phrases } from "./phrases.ts";

const MAX_MEGABYTES = 16;

async function readStandardInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > MAX_MEGABYTES * 2 ** 20) throw new UserError(phrases.requestTooLong(MAX_MEGABYTES));
    chunks.push(chunk);
  }
  const decoded = decodeText(Buffer.concat(chunks));
  if (!decoded) throw new UserError(phrases.requestNotText);
  return decoded.text.replace(/\r\n?/g, "\n");
}

/** The request that the words on the command line stand for. It may be empty. */
export async function requestOf(words: readonly string[]): Promise<string> {
  return (words.length === 1 && words[0] === "-" ? await readStandardInput() : words.join(" ")).trim();
}
