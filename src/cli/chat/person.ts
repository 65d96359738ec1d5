import { abortable, createSequence } from "../../system/async.ts";
import type { Phrase } from "../../text/phrase.ts";
import type { Look, Tone } from "../../text/style.ts";
import { textBlock } from "../../ui/chat/blocks.ts";
import type { ChatView } from "../../ui/chat/view.ts";

/** Whoever sits at the terminal. */
export interface Person {
  view: ChatView;
  look: Look;
  /** Runs an exchange of one or more questions once every earlier one is over: sub-agents may ask at the same time. */
  inTurn<Value>(exchange: () => Promise<Value>, signal: AbortSignal): Promise<Value>;
}

export function personAt(view: ChatView, look: Look): Person {
  const inOrder = createSequence();
  return {
    view,
    look,
    inTurn<Value>(exchange: () => Promise<Value>, signal: AbortSignal): Promise<Value> {
      const result = inOrder(() => {
        signal.throwIfAborted();
        return exchange();
      });
      return abortable(result, signal);
    },
  };
}

export const say = ({ view, look }: Person, phrase: Phrase, tone?: Tone): void =>
  view.show(textBlock(phrase[look.language], look, tone));

export const YES = ["y", "yes", "是", "好", "允许"];
export const NO = ["n", "no", "否", "不", "拒绝"];
