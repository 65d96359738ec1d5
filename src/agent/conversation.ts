import { keepOutOfMemory } from "../assistant/memory.ts";
import { findJournal } from "../journal/find.ts";
import { newConversationId } from "../journal/places.ts";
import { type Journal, openJournal } from "../journal/write.ts";
import { UserError } from "../text/phrase.ts";
import type { EventOf } from "./events.ts";
import type { AgentOptions } from "./options.ts";
import { phrases } from "./phrases.ts";
import type { StoredConversation } from "./stored.ts";

/** Where a conversation is kept, and what it held before this process. */
export interface Conversation {
  id: string;
  stored?: StoredConversation;
  /** How a stored conversation began, which is how it goes on. */
  opening?: EventOf<"prompt">;
  /** A new conversation gets its journal with its first event, so that one in which nothing is said leaves none. */
  journal(): Promise<Journal | undefined>;
  close(): Promise<void>;
}

export async function openConversation(
  { home, resume, memory }: AgentOptions,
  cwd: string,
  secrets: readonly string[],
): Promise<Conversation> {
  if (home === undefined) {
    if (resume !== undefined) throw new UserError(phrases.resumeNeedsHome);
    return { id: newConversationId(), journal: async () => undefined, close: async () => {} };
  }
  const file = resume === undefined ? undefined : findJournal(home, resume);
  const id = file?.id ?? newConversationId();
  let journal: Journal | undefined;
  const lock = async (): Promise<Journal> => {
    journal ??= await openJournal(home, { id, cwd });
    return journal;
  };
  const conversation: Conversation = {
    id,
    async journal(): Promise<Journal> {
      const opened = await lock();
      if (memory === false) keepOutOfMemory(home, id);
      return opened;
    },
    async close(): Promise<void> {
      journal?.close();
      journal = undefined;
    },
  };
  if (!file) return conversation;

  // The lock comes first: what is read must still be the end of the journal when the next line is written.
  await lock();
  try {
    const stored = (await import("./stored.ts")).readConversation(file.path, secrets);
    if (stored.header.host) throw new UserError(phrases.hostsConversation(id, stored.header.host));
    if (stored.header.cwd !== cwd) throw new UserError(phrases.otherFolder(id, stored.header.cwd));
    return { ...conversation, stored, opening: stored.events.find((event) => event.type === "prompt") };
  } catch (error) {
    await conversation.close();
    throw error;
  }
}
