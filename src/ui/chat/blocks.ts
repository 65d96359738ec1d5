import { visibleWidth } from "@earendil-works/pi-tui";
import type { Task } from "../../plan/task.ts";
import { phrases as shared } from "../../report/phrases.ts";
import { plain } from "../../text/plain.ts";
import type { Look, Tone } from "../../text/style.ts";
import { brief, cut, spelledOut, wrap } from "./layout.ts";
import { renderPanel } from "./panel.ts";
import { phrases } from "./phrases.ts";
import type { Block } from "./view.ts";

const DIFF_TONES: Record<string, Tone> = { "+": "green", "-": "red", "@": "cyan", "\\": "dim", "[": "yellow" };

/** Lines that are styled already, and free of other control characters. */
export const linesBlock = (lines: readonly string[], isStep = false): Block => ({
  isStep,
  lines: (width) =>
    lines.flatMap((line) => {
      const [lead = ""] = /^ *(?:- )?/.exec(line) ?? [];
      return wrap(line.slice(lead.length), width, { lead });
    }),
});

export const textBlock = (text: string, { style }: Look, tone?: Tone): Block =>
  linesBlock(
    plain(text)
      .split("\n")
      .map((line) => (tone ? style(tone, line) : line)),
  );

export const stepBlock = (line: string): Block => ({ isStep: true, lines: (width) => [cut(line, width)] });

export const joined = (...blocks: Block[]): Block => ({
  lines: (width) => blocks.flatMap((block) => block.lines(width)),
});

export const requestBlock = (text: string, { style }: Look): Block => ({
  lines: (width) =>
    plain(text)
      .split("\n")
      .flatMap((line, row) => wrap(style("bold", line), width, { lead: row === 0 ? style("cyan", "› ") : "  " })),
});

/** Every character of a command or the like. A row that goes on from the last is told apart from a new line. */
export const codeBlock = (code: string, { style }: Look, indent = 2): Block => ({
  lines: (width) =>
    spelledOut(code)
      .split("\n")
      .flatMap((line) => {
        const margin = (mark: string): string => " ".repeat(indent) + style("dim", mark);
        return wrap(line, width, { lead: margin("│ "), hang: margin("↪ "), exact: true });
      }),
});

/** A unified diff without its header. It is whole, unless `maxLines` is given. */
export function diffBlock(diff: string, { style, language }: Look, maxLines = Number.POSITIVE_INFINITY): Block {
  const lines = diff
    .replace(/^--- .*\n\+\+\+ .*\n?/, "")
    .replace(/\n$/, "")
    .split("\n")
    .filter(Boolean);
  const rest = lines.length - maxLines;
  const rows = (line: string, width: number): string[] => {
    const tone = DIFF_TONES[line.charAt(0)];
    const text = spelledOut(line);
    return wrap(tone ? style(tone, text) : text, width, { lead: "  ", hang: style("dim", "↪ "), exact: true });
  };
  return {
    isStep: true,
    lines: (width) => [
      ...lines.slice(0, maxLines).flatMap((line) => rows(line, width)),
      ...(rest > 0 ? [cut(style("dim", `  ${phrases.moreLines(rest)[language]}`), width)] : []),
    ],
  };
}

/** Names with what they mean: side by side where there is room, else one under the other. */
export const tableBlock = (rows: readonly (readonly [string, string])[], { style }: Look): Block => ({
  lines(width): string[] {
    const column = Math.max(...rows.map(([name]) => visibleWidth(brief(name)))) + 2;
    return rows.flatMap(([raw, meaning]) => {
      if (!raw) return [""];
      const name = style("cyan", brief(raw));
      if (column > width / 2) return [cut(name, width), ...wrap(brief(meaning), width, { lead: "  " })];
      return wrap(brief(meaning), width, { lead: name + " ".repeat(column - visibleWidth(name)) });
    });
  },
});

export const planBlock = (tasks: readonly Task[], goal: readonly string[], look: Look): Block => ({
  lines: (width) => renderPanel({ tasks, goal, detailed: true }, width, Number.POSITIVE_INFINITY, look),
});

/** A plan that awaits review. Accepting it permits its checks, so each is there to the last character. */
export const proposalBlock = (tasks: readonly Pick<Task, "text" | "check">[], look: Look): Block =>
  joined(
    ...tasks.flatMap(({ text, check }, index): Block[] => [
      { lines: (width) => wrap(plain(text), width, { lead: `  ${index + 1}. ` }) },
      ...(check
        ? [linesBlock([`     ${look.style("dim", shared.check[look.language].trim())}`]), codeBlock(check, look, 5)]
        : []),
    ]),
  );

/** The empty line that sets a block off from the one before it. */
export const gapBetween = (before: Block | undefined, block: Block): string[] =>
  before && !((before.isStep || before.endsInSteps) && block.isStep) ? [""] : [];
