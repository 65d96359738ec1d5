import { realpathSync, statSync } from "node:fs";
import { isAbsolute } from "node:path";
import { Readable, Writable } from "node:stream";
import {
  type AgentContext,
  agent,
  type InitializeResponse,
  type McpServer,
  methods,
  ndJsonStream,
  PROTOCOL_VERSION,
  RequestError,
  type SessionInfo,
} from "@agentclientprotocol/sdk";
import { listJournals } from "../../journal/find.ts";
import { listHistory } from "../../report/history.ts";
import { abortable } from "../../system/async.ts";
import { type Language, messageOf, UserError } from "../../text/phrase.ts";
import { plainLine } from "../../text/plain.ts";
import { type EditorConversation, type FolderSetup, openEditorConversation } from "./conversation.ts";
import { phrases } from "./phrases.ts";

export interface EditorService {
  version: string;
  /** That of errors. */
  language(): Language;
  /** Where the journals are. */
  home(): string;
  /** Settings belong to the conversation's folder, which need not be the one that the editor started the program in. */
  setupFor(cwd: string): Promise<FolderSetup>;
}

const INTERNAL_ERROR = -32603;
const NOT_FOUND = -32002;

const introduction = (version: string): InitializeResponse => ({
  protocolVersion: PROTOCOL_VERSION,
  agentInfo: { name: "planproof", title: "Planproof", version },
  authMethods: [],
  agentCapabilities: {
    loadSession: true,
    promptCapabilities: { image: true, embeddedContext: true },
    mcpCapabilities: { http: true },
    sessionCapabilities: { list: {}, resume: {}, close: {} },
  },
});

function workspaceOf(cwd: string): string {
  if (!isAbsolute(cwd) || !statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new UserError(phrases.notAFolder(cwd));
  return realpathSync(cwd);
}

/** Those that can be loaded: neither another agent's, nor one that cannot be read. */
const sessionsIn = (home: string, cwd: string | null | undefined): SessionInfo[] =>
  listHistory(home, cwd ? workspaceOf(cwd) : undefined).flatMap(({ id, folder, host, request, time }) =>
    folder && !host && request
      ? { sessionId: id, cwd: cwd ?? folder, title: plainLine(request, 100), updatedAt: time }
      : [],
  );

/** Serves one editor on the standard streams, until it closes them or the signal aborts. */
export async function serveEditor(service: EditorService, signal: AbortSignal): Promise<void> {
  const open = new Map<string, EditorConversation>();
  const ending = new AbortController();

  /** An editor shows an error's message, and the SDK would replace that with "Internal error". */
  const explained =
    <Context, Answer>(handle: (context: Context) => Answer | Promise<Answer>) =>
    async (context: Context): Promise<Answer> => {
      try {
        return await handle(context);
      } catch (error) {
        throw error instanceof RequestError
          ? error
          : new RequestError(INTERNAL_ERROR, messageOf(error, service.language()));
      }
    };

  async function close(id: string): Promise<void> {
    const conversation = open.get(id);
    open.delete(id);
    conversation?.cancel();
    await conversation?.close();
  }

  async function begin(
    editor: AgentContext,
    { cwd, mcpServers = [] }: { cwd: string; mcpServers?: McpServer[] },
    resume?: string,
  ): Promise<EditorConversation> {
    const folder = await service.setupFor(workspaceOf(cwd));
    if (resume !== undefined) {
      // One in which nothing was said has no journal. With this code a client starts another.
      if (!listJournals(service.home()).some(({ id }) => id === resume)) throw RequestError.resourceNotFound(resume);
      await close(resume);
    }
    const setup = { ...folder.setup, resume, signal: ending.signal };
    const conversation = await openEditorConversation(editor, { ...folder, setup }, mcpServers);
    open.set(conversation.id, conversation);
    if (ending.signal.aborted) await close(conversation.id);
    else setImmediate(conversation.announce);
    return conversation;
  }

  const { initialize, session } = methods.agent;
  const connection = agent({ name: "planproof" })
    .onRequest(initialize, () => introduction(service.version))
    .onRequest(
      session.new,
      explained(async ({ client, params }) => ({ sessionId: (await begin(client, params)).id })),
    )
    .onRequest(
      session.load,
      explained(async ({ client, params }) => {
        (await begin(client, params, params.sessionId)).replay();
        return {};
      }),
    )
    .onRequest(
      session.resume,
      explained(({ client, params }) => begin(client, params, params.sessionId).then(() => ({}))),
    )
    .onRequest(
      session.list,
      explained(({ params }) => ({ sessions: sessionsIn(service.home(), params.cwd) })),
    )
    .onRequest(
      session.close,
      explained(({ params }) => close(params.sessionId).then(() => ({}))),
    )
    .onRequest(
      session.prompt,
      explained(({ params: { sessionId, prompt }, signal: withdrawn }) => {
        const conversation = open.get(sessionId);
        if (!conversation) throw new RequestError(NOT_FOUND, phrases.notOpen(sessionId)[service.language()]);
        return conversation.prompt(prompt, withdrawn);
      }),
    )
    .onNotification(session.cancel, ({ params }) => open.get(params.sessionId)?.cancel())
    .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));

  await abortable(connection.closed, signal).catch(() => {});
  ending.abort();
  await Promise.all([...open.keys()].map(close));
  connection.close();
  process.stdin.destroy();
}
