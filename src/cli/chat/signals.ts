import { constants } from "node:os";
import type { Controls } from "../../ui/chat/view.ts";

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
