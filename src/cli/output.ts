import { fstatSync, writeFileSync } from "node:fs";
import { failedOutcome, stamped } from "../agent/events.ts";
import { causeOf } from "../system/file-faults.ts";
import { codeOf, type Language, messageOf, type Phrase } from "../text/phrase.ts";
import { plain } from "../text/plain.ts";
import { phrases } from "./phrases.ts";

/** Node.js does not notice when a file takes only a part of a write, as on a disk that is filling up. */
function writeWhole(chunk: Uint8Array, _: string, done: (error?: Error) => void): void {
  try {
    writeFileSync(process.stdout.fd, chunk);
  } catch (error) {
    return void done(error instanceof Error ? error : new Error(String(error)));
  }
  done();
}

/** Output that was lost makes the exit code 1. A reader that has left, such as `head`, is no failure. */
export function watchOutput(invocation: { language: Language }): void {
  if (fstatSync(process.stdout.fd).isFile()) process.stdout._write = writeWhole;
  let isLost = false;
  process.stderr.on("error", () => {});
  process.stdout.on("error", (error) => {
    if (isLost || process.stdout.isTTY || ["EPIPE", "ECONNRESET"].includes(codeOf(error) ?? "")) return;
    isLost = true;
    process.stderr.write(`planproof: ${phrases.outputLost(causeOf(error))[invocation.language]}\n`);
    process.once("exit", () => {
      process.exitCode = 1;
    });
  });
}

/** One line of JSON. The control characters that JSON leaves raw are escaped too, since it may go to a terminal. */
export function printJson(value: unknown): void {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  process.stdout.write(`${JSON.stringify(value).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g, escaped)}\n`);
}

export function printWarning(warning: Phrase, language: Language): void {
  process.stderr.write(`${phrases.warning[language]}${plain(warning[language])}\n`);
}

/** The arguments are searched by hand, because the failure may be that they could not be parsed. */
export function printFailure(error: unknown, argv: readonly string[], language: Language): void {
  const flags = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
  const message = messageOf(error, language);
  process.stderr.write(`planproof: ${plain(message)}\n`);
  if (process.env.PLANPROOF_DEBUG && error instanceof Error) process.stderr.write(`${error.stack}\n`);
  const outcome = failedOutcome(message);
  const isJson = (flag: string, index: number): boolean =>
    flag === "--json" || [flag, `${flag}=${flags[index + 1]}`].includes("--format=json");
  if (flags.some(isJson)) printJson(outcome);
  else if (flags.includes("--events")) printJson(stamped({ type: "turn_ended", outcome }));
}
