export const median = (values: readonly number[]): number => {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
};

export const figure = (value: number, digits = 0): string =>
  value.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });

/** The median, and in brackets the least and the most. */
export const spread = (values: readonly number[], digits = 0): string =>
  `${figure(median(values), digits)} (${figure(Math.min(...values), digits)}–${figure(Math.max(...values), digits)})`;

/** A line of the table of targets. `isMet` is undefined where what it is compared with was not measured. */
export interface Verdict {
  measure: string;
  target: string;
  result: string;
  isMet: boolean | undefined;
}

/** What one measure found: its verdicts, and Markdown with the figures behind them. */
export interface Findings {
  verdicts: Verdict[];
  details?: string;
}

export const table = (head: readonly string[], rows: readonly (readonly string[])[]): string =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

/** Runs the subjects in turns, each time starting with another, so that a busy spell falls on all of them alike. */
export async function inTurns<Subject, Sample>(
  subjects: readonly Subject[],
  times: number,
  sample: (subject: Subject) => Promise<Sample>,
): Promise<Map<Subject, Sample[]>> {
  const samples = new Map<Subject, Sample[]>(subjects.map((subject) => [subject, []]));
  for (let turn = 0; turn < times; turn++) {
    const first = turn % subjects.length;
    for (const subject of [...subjects.slice(first), ...subjects.slice(0, first)])
      samples.get(subject)?.push(await sample(subject));
  }
  return samples;
}
