import type { AgentEvent } from "../agent/events.ts";
import type { Language } from "../text/phrase.ts";
import { styleFor } from "../text/style.ts";
import { stillRunning } from "./phrases.ts";
import { createProgress } from "./progress.ts";

const FIRST_WAIT_MS = 15_000;
const LONGEST_WAIT_MS = 60_000;

/** Prints each event's lines. While a check or a comparison takes long, it says so now and then, in lines that suit a log too. */
export function printProgress(stream: NodeJS.WriteStream, language: Language): (event: AgentEvent) => void {
  const style = styleFor(stream, process.env);
  const progress = createProgress(style, language);
  const lastDurations = new Map<string, number>();
  let timer: NodeJS.Timeout | undefined;

  function wait(command: string, waitedMs: number): void {
    const ms = Math.min(waitedMs || FIRST_WAIT_MS, LONGEST_WAIT_MS);
    timer = setTimeout(() => {
      stream.write(`${style("dim", `    ${stillRunning(waitedMs + ms, lastDurations.get(command))[language]}`)}\n`);
      wait(command, waitedMs + ms);
    }, ms).unref();
  }

  return (event) => {
    clearTimeout(timer);
    for (const line of progress(event)) stream.write(`${line}\n`);
    if (event.type === "check_finished") lastDurations.set(event.evidence.command, event.evidence.durationMs);
    if (event.type === "check_started" || event.type === "comparing") wait(event.command, 0);
  };
}
