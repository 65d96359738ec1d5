import { ContextOverflow, type Reply } from "../models/model.ts";
import { UserError } from "../text/phrase.ts";
import { type AnsweredCall, type CallRunner, runCalls, toolWrittenOut } from "./calls.ts";
import { compact, learnWindow, makeRoom } from "./compaction.ts";
import { doesNotFit } from "./phrases.ts";
import { forwardModelEvent, type Thread } from "./thread.ts";
import { GO_ON, notice, WRITTEN_OUT } from "./wording.ts";

/** A reply that is cut short this often in a row is going round in circles. */
const MAX_CUT_SHORT = 3;

/** What the loop does next. A `note` is added to the history either way. */
export interface NextMove {
  next: "go_on" | "stop";
  note?: string;
}

/** All that the loop does not decide itself. */
export interface Policy extends CallRunner {
  beforeRound(): NextMove;
  afterRound(calls: readonly AnsweredCall[]): Promise<NextMove>;
  /** Whether a call that a reply spells out is refused, rather than taken for an answer. */
  insistsOnCalls(): boolean;
  /** The model has stopped calling tools. */
  beforeFinish(): Promise<NextMove>;
}

export type LoopEnd = "stopped" | "refused" | "cut_short";

async function nextReply(thread: Thread, signal: AbortSignal): Promise<Reply> {
  await makeRoom(thread, signal);
  for (;;) {
    const { model, prompt, history } = thread;
    try {
      return await model.reply({
        ...prompt,
        messages: history.messages,
        signal,
        onEvent: (event) => forwardModelEvent(thread, event),
      });
    } catch (error) {
      if (!(error instanceof ContextOverflow)) throw error;
      learnWindow(thread, error);
      if (history.compactable() === 0) throw new UserError(doesNotFit(error.phrase), { cause: error });
      await compact(thread, signal);
    }
  }
}

/** Asks the model and runs its calls until the policy says stop. Rejects on an interrupt and when the model fails. */
export async function runLoop(thread: Thread, policy: Policy, signal: AbortSignal): Promise<LoopEnd> {
  const goesOn = ({ next, note }: NextMove): boolean => {
    if (note) thread.emit({ type: "note", text: note });
    return next === "go_on";
  };
  let cutShort = 0;
  let wasToldToCall = false;
  while (goesOn(policy.beforeRound())) {
    signal.throwIfAborted();
    const reply = await nextReply(thread, signal);
    thread.emit({ type: "reply", ...reply });
    const { calls, text } = reply.message;
    cutShort = reply.stop === "length" && calls.length === 0 ? cutShort + 1 : 0;
    if (reply.stop === "refusal") return "refused";
    if (cutShort >= MAX_CUT_SHORT) return "cut_short";

    const written = calls.length === 0 ? toolWrittenOut(thread, text) : undefined;
    const refused = written && policy.insistsOnCalls() ? policy.refuse(written, WRITTEN_OUT) : undefined;

    let step: NextMove;
    if (calls.length > 0) step = await policy.afterRound(await runCalls(thread, calls, policy, signal));
    else if (refused && !wasToldToCall) step = { next: "go_on", note: notice(refused.text) };
    else if (reply.stop === "done") step = await policy.beforeFinish();
    else step = { next: "go_on", note: reply.stop === "length" ? GO_ON : undefined };
    wasToldToCall = calls.length === 0 && (wasToldToCall || refused !== undefined);
    if (!goesOn(step)) break;
  }
  return "stopped";
}
