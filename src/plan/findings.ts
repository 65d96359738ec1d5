import type { Language, Phrase } from "../text/phrase.ts";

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

/** These change no status. */
const NOTES = ["work_discarded"] as const;

export const isNote = ({ kind }: Pick<Finding, "kind">): boolean => NOTES.some((note) => note === kind);

type FindingKind =
  // Why a job is not finished.
  | ("stopped" | "task_open" | "goal_fails" | "protected_changed" | "all_cancelled" | "not_permitted")
  // Why it needs review.
  | ("check_dodged" | "test_changed")
  // Why it is not proven.
  | ("task_cancelled" | "not_checked" | "nothing_changed" | "not_compared")
  | (typeof NOTES)[number];

/** One thing that was found about a job. Programs decide by `kind`, never by the wording. Later releases add kinds. */
export interface Finding {
  kind: FindingKind;
  message: string;
  path?: string;
  line?: number;
  test?: string;
  check?: string;
  /** The id of the task that it is about. */
  task?: number;
}

/** A finding that has yet to be put into one language. */
export type Found = Omit<Finding, "message"> & { phrase: Phrase };

export const inLanguage = ({ kind, phrase, ...place }: Found, language: Language): Finding => ({
  kind,
  message: phrase[language],
  ...place,
});
