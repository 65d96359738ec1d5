import { setTimeout as sleep } from "node:timers/promises";
import { ProcessTerminal, setCapabilities, TUI } from "@earendil-works/pi-tui";

/** The library switches on a keyboard mode 150 ms after it starts, even if it has been stopped by then. */
const HANDSHAKE_MS = 170;

export interface Terminal {
  tui: TUI;
  take(): void;
  /** Leaves the terminal as it was found. That also happens when the process exits, however it does. */
  release(): Promise<void>;
}

export function openTerminal(): Terminal {
  // A link shows where it leads.
  setCapabilities({ images: null, trueColor: false, hyperlinks: false });
  const terminal = new ProcessTerminal();
  const tui = new TUI(terminal);
  let handshake: Promise<void> | undefined;
  const onQuitSignal = (): void => process.exit(131);

  function restore(): void {
    process.off("exit", restore).off("SIGQUIT", onQuitSignal);
    try {
      tui.stop();
    } catch {
      // The terminal has hung up, and there is nothing left to restore.
    }
  }

  return {
    tui,
    take(): void {
      if (handshake) return;
      process.on("exit", restore).on("SIGQUIT", onQuitSignal);
      tui.start();
      handshake = sleep(HANDSHAKE_MS);
    },
    async release(): Promise<void> {
      if (!handshake) return;
      await handshake;
      handshake = undefined;
      // The release of the last key would otherwise reach the shell as text.
      if (terminal.kittyProtocolActive) await terminal.drainInput(300);
      restore();
    },
  };
}
