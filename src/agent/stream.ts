import { type AgentEvent, type Outcome, stamped } from "./events.ts";

/** The events of one turn, ending with a `turn_ended` that holds the very outcome which `run` gave. */
export async function* streamOf(
  listeners: Set<(event: AgentEvent) => void>,
  run: (signal: AbortSignal) => Promise<Outcome>,
  signal: AbortSignal,
): AsyncGenerator<AgentEvent> {
  const queue: AgentEvent[] = [];
  const left = new AbortController();
  let wake = (): void => {};
  let isOver = false;
  const listener = (event: AgentEvent): void => {
    if (event.type !== "turn_ended") queue.push(event);
    wake();
  };
  listeners.add(listener);
  const outcome = run(AbortSignal.any([signal, left.signal]));
  const ended = Promise.allSettled([outcome]).then(() => {
    isOver = true;
    listeners.delete(listener);
    wake();
  });
  try {
    while (!isOver || queue.length > 0) {
      if (queue.length > 0) yield* queue.splice(0);
      else
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
    }
    yield stamped({ type: "turn_ended", outcome: await outcome });
  } finally {
    left.abort();
    await ended;
  }
}
