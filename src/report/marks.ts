import type { Status } from "../plan/outcome.ts";
import type { Proof, TaskStatus } from "../plan/task.ts";
import type { Style, Tone } from "../text/style.ts";

export const TASK_MARKS: Record<TaskStatus, { mark: string; tone: Tone }> = {
  pending: { mark: "⬚", tone: "dim" },
  in_progress: { mark: "▶", tone: "cyan" },
  completed: { mark: "✓", tone: "green" },
  cancelled: { mark: "–", tone: "dim" },
  blocked: { mark: "!", tone: "yellow" },
};

export const PROOF_TONES: Record<Proof, Tone> = {
  proven: "green",
  unproven: "yellow",
  failing: "red",
  open: "dim",
  blocked: "yellow",
  cancelled: "dim",
};

export const STATUS_TONES: Record<Status, Tone> = {
  verified: "green",
  answered: "green",
  unverified: "yellow",
  needs_input: "cyan",
  needs_review: "yellow",
  incomplete: "red",
  interrupted: "yellow",
  error: "red",
};

const DIFF_TONES: Record<string, Tone> = { "+": "green", "-": "red", "@": "cyan", d: "bold" };

export const diffTone = (line: string): Tone | undefined =>
  /^(?:--- |\+\+\+ )(?:"?[ab]|)\//.test(line) ? "dim" : DIFF_TONES[line[0] ?? ""];

export const diffLines = (diff: string, style: Style): string[] =>
  diff.split("\n").map((line) => {
    const tone = diffTone(line);
    return tone ? style(tone, line) : line;
  });
