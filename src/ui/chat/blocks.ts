import { visibleWidth } from "@earendil-works/pi-tui";
import type { Task } from "../../plan/task.ts";
import { phrases as shared } from "../../report/phrases.ts";
import { head } from "../../text/clip.ts";
import { plain, spelledOut } from "../../text/plain.ts";
import type { Look, Tone } from "../../text/style.ts";
import { brief, cut, wrap } from "./layout.ts";
import { renderPanel } from "./panel.ts";
import { phrases } from "./phrases.ts";
import type { Block } from "./view.ts";

/** For each file. */
const PATCH_LINES = 200;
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
  lines: (...layout) => blocks.flatMap((block) => block.lines(...layout)),
});

/** What a command printed. Folded, it is its last lines, which is where a command says how it went. */
export function outputBlock(output: string, { style, language }: Look, maxLines: number): Block {
  const lines = plain(output)
    .replace(/^\s*\n/, "")
    .trimEnd()
    .replaceAll("\t", "    ")
    .split("\n");
  const margin = style("dim", "  │ ");
  return {
    isStep: true,
    folds: true,
    lines(width, unfoldWith): string[] {
      if (lines.join("") === "") return [];
      const whole = (line: string): string[] => wrap(line, width, { lead: margin, hang: margin, exact: true });
      if (!unfoldWith) return lines.flatMap(whole);
      const shown = lines.length <= maxLines + 1 ? lines : lines.filter((line) => line.trim()).slice(-maxLines);
      const hidden = lines.length - shown.length;
      const rows = [...(hidden > 0 ? [phrases.foldedLines(hidden, unfoldWith)[language]] : []), ...shown];
      return rows.map((row) => cut(style("dim", `  │ ${head(row, 4 * width)}`), width));
    },
  };
}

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

/** A unified diff without its header. Folded, it has `maxLines`. */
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
    folds: rest > 0,
    lines: (width, unfoldWith) => [
      ...(unfoldWith ? lines.slice(0, maxLines) : lines).flatMap((line) => rows(line, width)),
      ...(unfoldWith && rest > 0
        ? [cut(style("dim", `  ${phrases.foldedLines(rest, unfoldWith)[language]}`), width)]
        : []),
    ],
  };
}

/** A patch of several files, each under its name and its count of lines. */
export function patchBlock(patch: string, look: Look): Block {
  const { style } = look;
  const files = patch.split(/^(?=diff --git )/m).map((part) => {
    const [first = "", ...rest] = part.split("\n");
    const start = rest.findIndex((line) => line.startsWith("@@"));
    const hunks = start < 0 ? [] : rest.slice(start);
    const remarks = (start < 0 ? rest : rest.slice(0, start - 2)).filter(Boolean);
    // Both sides have the same name, so the second half of the line is one of them.
    const names = first.slice("diff --git ".length);
    const name = names.slice((names.length + 1) / 2).replace("b/", "");
    const count = (sign: string): string => sign + hunks.filter((line) => line.startsWith(sign)).length;
    const counts = hunks.length > 0 ? ` ${style("green", count("+"))} ${style("red", count("-"))}` : "";
    const heading = linesBlock([
      style("bold", brief(name)) + counts,
      ...remarks.map((line) => `  ${style("dim", brief(line))}`),
    ]);
    return joined(heading, diffBlock(hunks.join("\n"), look, PATCH_LINES));
  });
  return { ...joined(...files.flatMap((file, place) => (place > 0 ? [linesBlock([""]), file] : [file]))), folds: true };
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
