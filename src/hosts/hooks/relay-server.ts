import { mkdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { dirname } from "node:path";
import * as z from "zod/mini";
import { parseJson } from "../../text/json.ts";
import { withConversation } from "./conversation.ts";
import { outputOf } from "./hook-answer.ts";
import type { HostSetup } from "./host.ts";
import { parseHookInput } from "./input.ts";
import { describeInstallation, socketPath } from "./relay.ts";
import { mayRunCheck, step } from "./steps.ts";

const requestSchema = z.object({ installation: z.string(), language: z.enum(["en", "zh"]), event: z.string() });

/** An empty reply declines. A check stays with the hook, which has the user's whole environment and ends on an interrupt. */
async function reply(own: HostSetup, workspace: string, text: string): Promise<string> {
  const { installation, language, event } = requestSchema.parse(parseJson(text));
  const input = parseHookInput(event);
  if (!input || installation !== describeInstallation(own.host, workspace, own.terms)) return "";
  const setup = { ...own, language };
  const answer = await withConversation(setup, { session: input.session, workspace, input }, async (conversation) =>
    mayRunCheck(conversation, input) ? undefined : step(conversation, setup, input),
  );
  return answer ? JSON.stringify({ output: outputOf(answer, input.event, language) }) : "";
}

/**
 * Takes steps for the hooks of the host that started this process, and returns the way to stop. No failure is reported
 * here: a hook that gets no answer takes the step itself, meets the same fault, and tells the user.
 */
export function answerHooks(setup: HostSetup, workspace: string): () => void {
  const path = socketPath(setup.home, process.ppid);
  if (!path) return () => {};
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    const chunks: Buffer[] = [];
    socket.on("data", (chunk) => chunks.push(chunk)).on("error", () => {});
    socket.on("end", async () =>
      socket.end(await reply(setup, workspace, Buffer.concat(chunks).toString()).catch(() => "")),
    );
  });
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    rmSync(path, { force: true });
    server.on("error", () => {}).listen(path);
  } catch {
    return () => {};
  }
  return () => void server.close();
}
