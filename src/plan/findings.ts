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
const NOTES = [
  "already_failing",
  "flaky",
  "no_tests_ran",
  "suite_not_run",
  "test_rewritten",
  "placeholder",
  "work_discarded",
  "left_running",
  "not_probed",
  "refuter_stopped",
] as const;

export const isNote = ({ kind }: Pick<Finding, "kind">): boolean => NOTES.some((note) => note === kind);

type FindingKind =
  // Why a job is not finished.
  | (
      | "stopped"
      | "task_open"
      | "goal_fails"
      | "protected_changed"
      | "all_cancelled"
      | "regression"
      | "merge_conflict"
      | "refused"
      | "not_permitted"
    )
  // Why it needs review.
  | ("check_dodged" | "test_changed" | "refuted")
  // Why it is not proven.
  | ("task_cancelled" | "not_checked" | "nothing_changed" | "no_witness" | "new_test_fails" | "not_compared")
  | "untested_change"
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
  /** Of a `regression`: the test did not exist at the start. */
  isNew?: boolean;
}

/** A finding that has yet to be put into one language. */
export type Found = Omit<Finding, "message"> & { phrase: Phrase };

export const inLanguage = ({ kind, phrase, ...place }: Found, language: Language): Finding => ({
  kind,
  message: phrase[language],
  ...place,
});

/** A check or a test that passes with the change and failed without it. */
export interface Witness {
  check: string;
  test?: string;
  path?: string;
  line?: number;
  /** `missing`: it failed only because something did not exist yet, which says less of whether that works. */
  failure: "assertion" | "missing";
}

export const PROBE_RESULTS = ["held", "untested", "not_probed"] as const;

/** A function that the change adds or alters. It is `held` where a check failed once it was emptied. */
export interface Probe {
  path: string;
  name: string;
  line: number;
  endLine: number;
  result: (typeof PROBE_RESULTS)[number];
  /** The first check that noticed, and its test where one is known. */
  check?: string;
  test?: string;
}

export interface RequestPart {
  /** Words of the request. */
  quote: string;
  /** The witness that covers the part, in the refuter's opinion. */
  witness?: Witness;
  /** A command that failed twice on the builder's files. With `stillFails` it does so on the final ones. */
  counterExample?: { command: string; stillFails: boolean };
}

export interface Refutation {
  parts: RequestPart[];
  /** What the refuter used, input and output. A run's `usage` includes them. */
  tokens: number;
  /** Why it did not go through all of the request. */
  cutShort?: string;
}

/** What the probes and the refuter report. */
export interface Scrutiny {
  /** Only where proof is `strict`. */
  probes?: Probe[];
  /** Only with `refute`. */
  refutation?: Refutation;
}

/** Without the fields that are not set, so that an outcome has them only where they were asked for. */
export const scrutinyOf = ({ probes, refutation }: Scrutiny = {}): Scrutiny => ({
  ...(probes && { probes }),
  ...(refutation && { refutation }),
});

/** What comparing the final files with the start has shown. */
export interface Comparison extends Scrutiny {
  witnesses: Witness[];
  /** The commands that can tell the two apart. One that only looks at the text of source code is no witness all the same. */
  telling: string[];
  hasSuite: boolean;
  isSuiteTelling: boolean;
  onlyText: boolean;
  /** Commands that the model may replace although they failed. */
  excused: string[];
  found: Found[];
}
