import { readSync, writeSync } from "node:fs";
import { languageOf } from "../../settings/values.ts";
import { providerKeys, redact } from "../../system/secrets.ts";
import { codeOf, messageOf, UserError } from "../../text/phrase.ts";
import { PLAN_TOOL_PREFIX } from "./host.ts";
import { parseHookInput } from "./input.ts";
import { hookPhrases } from "./phrases.ts";
import { conversationId, homeOf, isProjects, markAsProjects, workspaceOf } from "./places.ts";
import { askServer, describeInstallation, findServer } from "./relay.ts";
import { readWords } from "./terms.ts";
import { describeCall, leaveTicket } from "./tickets.ts";
import { isPlanCall, toolUseOf } from "./tool-use.ts";

const MAX_INPUT_MB = 64;
const CHUNK_BYTES = 65_536;

/** Streams take milliseconds to load, so the descriptors are used directly. One that does not block is tried again. */
function patiently(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

function readInput(): string {
  const chunks: Buffer[] = [];
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  for (let total = 0; total <= MAX_INPUT_MB * 2 ** 20; ) {
    const size = patiently(() => readSync(0, buffer));
    if (size === 0) return Buffer.concat(chunks).toString();
    chunks.push(Buffer.from(buffer.subarray(0, size)));
    total += size;
  }
  throw new UserError(hookPhrases.tooLarge(MAX_INPUT_MB));
}

function printLine(descriptor: number, line: string): void {
  const bytes = Buffer.from(`${line}\n`);
  try {
    for (let done = 0; done < bytes.length; ) done += patiently(() => writeSync(descriptor, bytes, done));
  } catch (error) {
    if (codeOf(error) !== "EPIPE") throw error;
  }
}

/** Settles here, with next to nothing loaded, every event that needs no planner. */
async function answer(words: readonly string[], env: NodeJS.ProcessEnv): Promise<object | undefined> {
  const event = readInput();
  const input = parseHookInput(event);
  const { host = "claude-code", user, lang: _, ...terms } = readWords(words);
  if (!input) return undefined;
  // `claude -p` exits without waiting for this hook, and sends it SIGTERM before it has recorded anything.
  if (input.kind === "failed") process.on("SIGTERM", () => {});
  const home = await homeOf(env);
  const id = conversationId(host, input.session);
  if (user && isProjects(home, id)) return undefined;
  if (input.kind === "opened") return user ? undefined : void markAsProjects(home, id);
  const call = input.kind === "before_tool" ? input.call : undefined;
  if (call && !isPlanCall(call) && toolUseOf(call).effect === "read") return undefined;
  // In Codex the server itself ends the round of a plan call.
  if (host === "codex" && input.kind === "after_tools" && input.calls.every(isPlanCall)) return undefined;
  const workspace = workspaceOf(host, input.cwd, env);
  if (call && isPlanCall(call)) {
    const described = describeCall(call.name.slice(PLAN_TOOL_PREFIX.length), call.input);
    return void leaveTicket(home, { host, session: input.session, workspace, callId: call.id, call: described });
  }
  const language = languageOf(words, env);
  const installation = describeInstallation(host, workspace, terms);
  const server = findServer(home, env);
  // The server keeps the journal, but Codex gives it none of the keys that must stay out of it.
  const relayed =
    server && (await askServer(server, { installation, language, event: redact(event, providerKeys(env)) }));
  if (relayed) return relayed.output;
  const { answerWithPlanner } = await import("./hook-answer.ts");
  return answerWithPlanner({ host, home, terms, language }, input, workspace);
}

/** It never fails, because a host takes some exit codes as a refusal. What went wrong is shown to the user. */
export async function runHook(words: readonly string[]): Promise<void> {
  try {
    const output = await answer(words, process.env);
    if (output) printLine(1, JSON.stringify(output));
  } catch (error) {
    const { plain } = await import("../../text/plain.ts");
    const language = languageOf(words, process.env);
    const message = plain(hookPhrases.skipped(messageOf(error, language))[language]);
    printLine(2, message);
    printLine(1, JSON.stringify({ systemMessage: message }));
  }
}
