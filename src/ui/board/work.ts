import { STATUS_TONES } from "../../report/marks.ts";
import { phrases, STATUS_WORDS } from "../../report/summary-phrases.ts";
import { plain } from "../../text/plain.ts";
import type { Look } from "../../text/style.ts";
import type { WorkOutcome } from "../../work/board/work.ts";
import { boardWords } from "./phrases.ts";
import { headline } from "./tasks.ts";

/** The closing account of a worker. */
export function renderWork({ status, reasons, attempts }: WorkOutcome, look: Look): string[] {
  const { style, language } = look;
  const title =
    status === "idle"
      ? boardWords.idle[language]
      : phrases.status[language] + style(STATUS_TONES[status], STATUS_WORDS[status][language]);
  return [
    style("bold", title),
    ...reasons.map((reason) => `  - ${plain(reason).replaceAll("\n", "\n    ")}`),
    ...attempts.map(({ task }) => `  ${headline(task, look)}`),
  ];
}
