import { visibleWidth } from "@earendil-works/pi-tui";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { TASK_STATUSES, type Task } from "../../../src/plan/task.ts";
import { NO_STYLE, styleFor } from "../../../src/text/style.ts";
import { wrap } from "../../../src/ui/chat/layout.ts";
import { renderPanel } from "../../../src/ui/chat/panel.ts";

const words = fc.string({
  unit: fc.constantFrom("a", "word", " ", "周会", "，", "🎉", "👨‍👩‍👧", "é", "❤️"),
  maxLength: 40,
});
const text = fc.tuple(words, fc.constantFrom("", "\n", "\t", "\x1b[2J", "\x07"), words).map((parts) => parts.join(""));
const tasks = fc
  .array(fc.record({ text, status: fc.constantFrom(...TASK_STATUSES), check: fc.option(text, { nil: undefined }) }), {
    maxLength: 25,
  })
  .map((all) => all.map((task, index): Task => ({ ...task, id: index + 1, author: "model" })));
const shown = (...all: Partial<Task>[]) =>
  renderPanel(
    {
      tasks: all.map((task, index) => ({ id: index + 1, text: "Do", status: "completed", author: "model", ...task })),
      goal: [],
    },
    40,
    12,
    { style: NO_STYLE, language: "en" },
  );
const evidence = { command: "x", author: "model", time: "", exitCode: 0, output: "", durationMs: 1 } as const;

describe("the task panel", () => {
  it("is never wider or taller than its room, and passes on no control character", () => {
    const size = fc.tuple(fc.integer({ min: 4, max: 100 }), fc.integer({ min: 3, max: 20 }));
    fc.assert(
      fc.property(
        tasks,
        fc.array(text, { maxLength: 2 }),
        size,
        fc.constantFrom("en", "zh"),
        (tasks, goal, [width, height], language) => {
          const rows = renderPanel({ tasks, goal }, width, height, { style: styleFor({ isTTY: true }, {}), language });
          expect(rows.length).toBeLessThanOrEqual(height);
          expect(Math.max(...rows.map(visibleWidth))).toBeLessThanOrEqual(width);
          expect(rows.join("").replace(/\p{Cc}\[\d+m/gu, "")).not.toMatch(/\p{Cc}/u);
        },
      ),
      { seed: 5, numRuns: 100 },
    );
  });

  it("says what each task's check has shown", () => {
    const rows = shown(
      { check: "x", evidence: { ...evidence, verdict: "passed" } },
      {},
      { status: "in_progress", check: "x", evidence: { ...evidence, verdict: "failed" } },
      { status: "blocked" },
      { status: "cancelled" },
    );
    expect(rows).toEqual([
      "Plan ██████████░░░░░░░░░░ 50% 2/4",
      "✓ #1 Do [proven]",
      "✓ #2 Do [unproven]",
      "▶ #3 Do [failing]",
      "! #4 Do [blocked]",
      "– #5 Do [cancelled]",
    ]);
  });

  it("shows plain ticks where there is no check, and one line where there is no plan", () => {
    expect([shown({})[1], shown()]).toEqual(["✓ #1 Do", ["No plan yet"]]);
  });
});

it("wraps code without losing a character", () => {
  fc.assert(
    fc.property(
      words,
      fc.integer({ min: 2, max: 30 }),
      (line, width) => wrap(line, width, { exact: true }).join("") === line,
    ),
    { seed: 5 },
  );
});
