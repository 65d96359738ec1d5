import { expect, it, onTestFinished, vi } from "vitest";
import { printProgress } from "../../src/ui/progress.ts";

it("says now and then that a long comparison is still running, and stops when it is over", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const lines: string[] = [];
  const show = printProgress({ write: (text: string) => lines.push(text.trim()) }, "en");
  const evidence = { command: "make test", verdict: "passed", exitCode: 0, output: "", durationMs: 90_000 };
  show({ type: "check_finished", evidence, purpose: "suite", reused: false });
  show({ type: "comparing", command: "make test", side: "start" });
  vi.advanceTimersByTime(20_000);
  show({ type: "comparing", command: "make test", side: "control" });
  vi.advanceTimersByTime(110_000);
  show({ type: "compared", witnesses: [], telling: [] });
  vi.advanceTimersByTime(600_000);
  expect(lines.slice(1)).toEqual([
    "comparing with the code before the change…",
    ...["15.0 s", "30.0 s", "1 min 0 s", "2 min 0 s"].map(
      (time) => `still running after ${time}; its last run took 1 min 30 s`,
    ),
  ]);
});

it("tells of a comparison once, however many runs it takes, and names the tests that broke", () => {
  const lines: string[] = [];
  const show = printProgress({ write: (text: string) => lines.push(text.trim()) }, "en");
  for (const side of ["start", "control", "originals", "probe", "control", "probe"])
    show({ type: "comparing", command: "t", side });
  const why = { openTasks: [], failingGoals: [], protectedPaths: [], causes: ["regression"], brokenTests: ["adds up"] };
  show({ type: "sent_back", ...why });
  expect(lines).toEqual([
    "comparing with the code before the change…",
    "emptying each changed function in turn…",
    "↩ sent back: a test broke (adds up)",
  ]);
});
