export const TEST_CHANGE_KINDS = [
  "lines_lost",
  "removed",
  "skip_added",
  "exit_added",
  "settings_changed",
  "settings_added",
] as const;

export interface TestChange {
  path: string;
  kind: (typeof TEST_CHANGE_KINDS)[number];
}
