export interface Sandbox {
  /** The command line that runs `argv` inside the sandbox. */
  confine(argv: readonly string[]): Promise<string[]>;
  close(): Promise<void>;
}
