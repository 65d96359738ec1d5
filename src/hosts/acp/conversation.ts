import {
  type AgentContext,
  type ContentBlock,
  type McpServer as EditorsServer,
  methods,
  type PromptResponse,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
  type SessionUpdate,
} from "@agentclientprotocol/sdk";
import { type FullAgent, openAgent } from "../../agent/agent.ts";
import { createConsent } from "../../agent/consent.ts";
import type { Outcome } from "../../agent/events.ts";
import type { AgentSetup, McpServer } from "../../agent/options.ts";
import { phrases as agentPhrases } from "../../agent/phrases.ts";
import { abortable } from "../../system/async.ts";
import { type Language, type Phrase, UserError } from "../../text/phrase.ts";
import { requestOf } from "./content.ts";
import { phrases } from "./phrases.ts";
import { type Choose, questionsTo } from "./questions.ts";
import { createUpdates } from "./updates.ts";

/** What follows a slash. It answers by itself, in Markdown, or stands for a request. */
export interface SlashCommand {
  name: string;
  description: string;
  /** What may follow the name. */
  hint?: string;
  run(agent: FullAgent, argument: string): Promise<{ answer: string } | { request: string }>;
}

/** What the settings of one folder come to. */
export interface FolderSetup {
  setup: AgentSetup & { cwd: string; language: Language };
  warnings: Phrase[];
  commands: SlashCommand[];
}

/** One agent, wired to an editor. */
export interface EditorConversation {
  id: string;
  /** Sends what happened before this process. */
  replay(): void;
  /** An editor knows the conversation only once it has the answer that names it, so this must come later. */
  announce(): void;
  prompt(blocks: readonly ContentBlock[], signal: AbortSignal): Promise<PromptResponse>;
  cancel(): void;
  close(): Promise<void>;
}

const byName = (pairs: readonly { name: string; value: string }[]): Record<string, string> =>
  Object.fromEntries(pairs.map(({ name, value }) => [name, value]));

function serverEntry(server: EditorsServer, warnings: Phrase[]): [string, McpServer][] {
  if ("command" in server)
    return [[server.name, { command: server.command, args: server.args, env: byName(server.env) }]];
  if (server.type === "http") return [[server.name, { url: server.url, headers: byName(server.headers) }]];
  warnings.push(phrases.serverSkipped(server.name));
  return [];
}

export async function openEditorConversation(
  editor: AgentContext,
  { setup, warnings, commands }: FolderSetup,
  servers: readonly EditorsServer[],
): Promise<EditorConversation> {
  const { cwd, language } = setup;
  const sessionId = (): string => setup.resume ?? agent.conversation;
  // An editor that has gone closes the connection, and that ends the conversation.
  const send = (update: SessionUpdate): void =>
    void editor.notify(methods.client.session.update, { sessionId: sessionId(), update }).catch(() => {});
  const updates = createUpdates(cwd, language, send);
  let turn: AbortController | undefined;

  const choose: Choose = async ({ card, options, callId }, signal) => {
    const { toolCall, answered } = updates.asking(card, callId);
    const question: RequestPermissionRequest = { sessionId: sessionId(), toolCall, options };
    const response = editor.request<RequestPermissionResponse>(methods.client.session.requestPermission, question);
    const outcome = (await abortable(response, signal).catch(() => undefined))?.outcome;
    const chosen = options.find(({ optionId }) => outcome?.outcome === "selected" && optionId === outcome.optionId);
    answered(chosen?.kind.startsWith("allow") === true);
    signal.throwIfAborted();
    return chosen?.optionId;
  };
  const consent = createConsent(questionsTo(choose, cwd, language), () => agent);
  /** What the model is told with the next request. */
  const notes: string[] = [];

  async function reviewFlags({ findings }: Outcome, signal: AbortSignal): Promise<void> {
    for (const path of new Set(findings.flatMap(({ kind, path }) => (kind === "test_changed" && path) || []))) {
      const note = await consent.review(path, signal);
      if (note) notes.push(note);
    }
  }

  const mcpServers = {
    ...setup.mcpServers,
    ...Object.fromEntries(servers.flatMap((each) => serverEntry(each, warnings))),
  };
  const agent: FullAgent = await openAgent({
    ...setup,
    mcpServers,
    attended: true,
    ask: consent.ask,
    acceptsTest: async (change) =>
      turn !== undefined && consent.acceptsTest(change, change.isFlagged && !setup.yes, turn.signal),
    onEvent: updates.tell,
  });

  async function answer(blocks: readonly ContentBlock[], signal: AbortSignal): Promise<PromptResponse> {
    for (const warning of warnings.splice(0)) updates.warn(warning[language]);
    const { text, images } = requestOf(blocks, cwd);
    const [, name, argument = ""] = /^\/(\S+)\s*(.*)$/s.exec(text) ?? [];
    const command = commands.find((each) => each.name === name);
    const meant = (await command?.run(agent, argument)) ?? { request: text };
    if ("answer" in meant) {
      updates.say(meant.answer);
      return { stopReason: "end_turn" };
    }
    const outcome = await agent.run(meant.request, { images, signal, notes: notes.splice(0), typed: command && text });
    const { used, window } = agent.context();
    send({ sessionUpdate: "usage_update", used, size: window });
    if (outcome.status === "error") throw new Error(outcome.reasons[0]);
    if (!signal.aborted)
      await reviewFlags(outcome, signal).catch((error) => {
        if (!signal.aborted) throw error;
      });
    return { stopReason: signal.aborted ? "cancelled" : "end_turn", _meta: { planproof: outcome } };
  }

  return {
    id: sessionId(),
    replay: () => agent.earlier.forEach(updates.replay),
    announce: () =>
      send({
        sessionUpdate: "available_commands_update",
        availableCommands: commands.map(({ name, description, hint }) => ({
          name,
          description,
          input: hint === undefined ? undefined : { hint },
        })),
      }),
    async prompt(blocks, withdrawn): Promise<PromptResponse> {
      if (turn) throw new UserError(agentPhrases.busy);
      const controller = new AbortController();
      turn = { signal: AbortSignal.any([withdrawn, controller.signal]), abort: () => controller.abort() };
      try {
        return await answer(blocks, turn.signal);
      } finally {
        turn = undefined;
      }
    },
    cancel: () => turn?.abort(),
    close: () => agent.close(),
  };
}
