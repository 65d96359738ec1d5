import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../text/phrase.ts";
import { createCallSettler } from "./calls.ts";
import { Failure, type Outlook } from "./failure.ts";
import type { AssistantMessage, Model, ModelRequest } from "./model.ts";
import { brokeOff, effortRaised, gaveUp, waitTooLong } from "./phrases.ts";
import { costOf } from "./prices.ts";
import type { Draft, Protocol } from "./protocol.ts";
import type { Environment } from "./proxy.ts";
import { isAboutImages, withoutRefusedImages } from "./sight.ts";
import type { Target } from "./target.ts";
import { createTransport, type Patience, patienceFor } from "./transport.ts";
import { createWarner } from "./warnings.ts";

const ATTEMPTS: Record<Outlook, number> = { passing: 6, unreachable: 3, stalled: 2, final: 1 };
const LONGEST_WAIT_MS = 5 * 60_000;

/** How long to wait before the next attempt. Throws when there is to be none. */
function waitAfter(failure: Failure, attempt: number, backOffMs: number): number {
  const { outlook, phrase, waitMs } = failure;
  if (outlook === "final") throw failure;
  if (attempt >= ATTEMPTS[outlook]) throw new UserError(gaveUp(phrase, attempt));
  if (waitMs === undefined) return Math.round(backOffMs * 2 ** (attempt - 1) * (1 - Math.random() / 4));
  if (waitMs > LONGEST_WAIT_MS) throw new UserError(waitTooLong(phrase, Math.ceil(waitMs / 60_000)));
  return Math.ceil(waitMs);
}

/** Some models cannot stop thinking. Moves the target up one of the lowest levels, if that may be the complaint. */
function raiseEffort(target: Target, { outlook, complaint }: Failure): boolean {
  const { effort, provider } = target;
  if ((effort !== "none" && effort !== "minimal") || outlook !== "final") return false;
  if (!/thinking|reasoning|effort/i.test(complaint)) return false;
  target.effort = effort === "none" && provider !== "anthropic" ? "minimal" : "low";
  return true;
}

/** What is the same in every protocol: attempts, waits, the tidying of calls and the warnings. */
export async function createExchange(
  target: Target,
  protocol: Protocol,
  env: Environment,
  overrides?: Partial<Patience>,
): Promise<Model["reply"]> {
  const patience = { ...patienceFor(target), ...overrides };
  const transport = await createTransport(target, env, patience);
  const settleCalls = createCallSettler();
  const warn = createWarner(target);
  let underWay = 0;

  function ask(request: ModelRequest): Promise<Draft> {
    underWay += 1;
    return transport(request.signal, async (fetch) => {
      const events = await protocol.open(protocol.encode(request, underWay === 1), fetch);
      const draft = await protocol.read(events, (text) => {
        if (text) request.onEvent({ type: "text", text });
      });
      if (!draft) throw new Failure(brokeOff(target.shownUrl), "passing");
      return draft;
    }).finally(() => {
      underWay -= 1;
    });
  }

  async function persist(request: ModelRequest): Promise<Draft> {
    const { signal } = request;
    for (let attempt = 1; ; attempt++) {
      try {
        return await ask(request);
      } catch (error) {
        signal.throwIfAborted();
        if (!(error instanceof Failure)) throw error;
        const isMended = protocol.adapt(error.complaint, request) || raiseEffort(target, error);
        if (!isMended && isAboutImages(error, request)) throw error;
        const waitMs = isMended ? 0 : waitAfter(error, attempt, patience.backOffMs);
        request.onEvent({ type: "retry", cause: error.phrase, attempt, waitMs });
        await sleep(waitMs, undefined, { signal }).catch(() => signal.throwIfAborted());
      }
    }
  }

  const send = withoutRefusedImages(target.name, persist);
  return async (request) => {
    const asked = target.effort;
    const draft = await send(request);
    if (target.effort && target.effort !== asked)
      request.onEvent({ type: "warning", message: effortRaised(target.name, target.effort) });
    const message: AssistantMessage = {
      role: "assistant",
      text: draft.text,
      calls: settleCalls(draft, request.messages),
    };
    if (draft.replay !== undefined) message.replay = { model: target.name, data: draft.replay };
    warn(request, draft);
    const { stop, usage, writtenTokens } = draft;
    // A server that counts no tokens does not work for nothing.
    const cost = usage.inputTokens > 0 ? await costOf(target, usage, writtenTokens) : undefined;
    return { message, stop, usage: cost === undefined ? usage : { ...usage, cost } };
  };
}
