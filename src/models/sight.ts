import { Failure } from "./failure.ts";
import { ContextOverflow, imagesIn, type Message, type ModelRequest } from "./model.ts";
import { imagesRefused } from "./phrases.ts";
import { imagesWithheld } from "./wording.ts";

/** Local servers answer an image that they cannot take with a 500, which no wait will cure. */
export const isAboutImages = ({ complaint }: Failure, { messages }: ModelRequest): boolean =>
  /image|vision|multi-?modal/i.test(complaint) && messages.some((message) => imagesIn(message).length > 0);

type Send<Answer> = (request: ModelRequest) => Promise<Answer>;

/**
 * No image may end a conversation. A request that is refused goes again with a notice in the place of its new images,
 * and then of all of them. If that is answered, they were the cause and stay out. So neither a list of models that can
 * see is needed, nor the words in which each server refuses.
 */
export function withoutRefusedImages<Answer>(model: string, send: Send<Answer>): Send<Answer> {
  const accepted = new WeakSet<Message>();
  const withheld = new WeakMap<Message, Message>();
  let hasWarned = false;

  async function attempt(request: ModelRequest, suspects: readonly Message[]): Promise<Answer> {
    const standIns = new Map(suspects.map((each) => [each, { ...each, text: imagesWithheld(each.text), images: [] }]));
    const messages = request.messages.map((message) => standIns.get(message) ?? withheld.get(message) ?? message);
    const answer = await send({ ...request, messages });
    for (const [message, standIn] of standIns) withheld.set(message, standIn);
    for (const message of messages) if (imagesIn(message).length > 0) accepted.add(message);
    return answer;
  }

  return async (request) => {
    const shown = request.messages.filter((message) => imagesIn(message).length > 0 && !withheld.has(message));
    const fresh = shown.filter((message) => !accepted.has(message));
    const mayBeImages = (error: unknown): error is Failure | ContextOverflow =>
      // Where earlier images fill the window, compaction is the cure.
      error instanceof Failure || (error instanceof ContextOverflow && fresh.length === shown.length);
    try {
      return await attempt(request, []);
    } catch (refusal) {
      if (!mayBeImages(refusal)) throw refusal;
      for (const suspects of [fresh, fresh.length < shown.length ? shown : []]) {
        if (suspects.length === 0) continue;
        request.onEvent({ type: "retry", cause: refusal.phrase, attempt: 1, waitMs: 0 });
        try {
          const answer = await attempt(request, suspects);
          if (!hasWarned) request.onEvent({ type: "warning", message: imagesRefused(model) });
          hasWarned = true;
          return answer;
        } catch (error) {
          if (!(error instanceof Failure)) throw error;
        }
      }
      throw refusal;
    }
  };
}
