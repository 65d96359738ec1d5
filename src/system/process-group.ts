/** Signals a child that leads a process group, and all that it has started. */
export function signalGroup({ pid }: { pid?: number }, signal: NodeJS.Signals): void {
  try {
    if (pid !== undefined) process.kill(-pid, signal);
  } catch {
    // The group is gone already.
  }
}
