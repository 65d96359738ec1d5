import type { FullAgent } from "../../agent/agent.ts";
import type { Settings } from "../../settings/load.ts";
import type { Phrase } from "../../text/phrase.ts";
import type { Tone } from "../../text/style.ts";
import { textBlock } from "../../ui/chat/blocks.ts";
import type { ChatSession } from "./conversation.ts";
import type { Person } from "./person.ts";

/** What a command can reach. */
export interface Desk extends Person {
  agent: FullAgent;
  session: ChatSession;
  settings: Settings;
  signal: AbortSignal;
  /** Whether a turn or an exclusive command is under way. */
  isBusy(): boolean;
  /** `setup` asks for a provider and its key first. */
  changeModel(name: string): Promise<void>;
  /** Goes over to a stored conversation, or to a new one. */
  switchTo(id?: string): Promise<void>;
  quit(): void;
}

export const say = ({ view, look }: Person, phrase: Phrase, tone?: Tone): void =>
  view.show(textBlock(phrase[look.language], look, tone));
