import { constants } from "node:os";
import type { Controls } from "../ui/chat/view.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** A terminal and npm each pass on the same Ctrl-C, so a signal this soon after the first is no second one. */
const ECHO_MS = 500;

export interface Interrupt {
  signal: AbortSignal;
  /** The exit code for the signal that came, as a shell would give it. */
  exitCode(): number | undefined;
}

/** Lets `work` wind down on the first signal. A second one ends the process at once. */
export async function interruptible<Value>(work: (interrupt: Interrupt) => Promise<Value>): Promise<Value> {
  const controller = new AbortController();
  let first: { code: number; at: number } | undefined;
  const onSignal = (name: (typeof SIGNALS)[number]): void => {
    if (first && performance.now() - first.at > ECHO_MS) process.exit(first.code);
    first ??= { code: 128 + constants.signals[name], at: performance.now() };
    controller.abort();
  };
  for (const name of SIGNALS) process.on(name, onSignal);
  try {
    return await work({ signal: controller.signal, exitCode: () => first?.code });
  } finally {
    for (const name of SIGNALS) process.off(name, onSignal);
  }
}

/** How long the chat may take to wind down after it has been told to end. */
const GRACE_MS = 5000;

/** SIGINT is Ctrl-C where the terminal does the line editing. SIGTERM and SIGHUP end the chat. */
export function onSignals({ interrupt, quit }: Omit<Controls, "submit">): { exitCode(): number; off(): void } {
  let exitCode = 0;
  const end = (name: "SIGTERM" | "SIGHUP"): void => {
    exitCode ||= 128 + constants.signals[name];
    setTimeout(() => process.exit(exitCode), GRACE_MS).unref();
    quit();
  };
  process.on("SIGINT", interrupt).on("SIGTERM", end).on("SIGHUP", end);
  return {
    exitCode: () => exitCode,
    off: () => void process.off("SIGINT", interrupt).off("SIGTERM", end).off("SIGHUP", end),
  };
}
