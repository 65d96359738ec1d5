import { constants } from "node:os";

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
