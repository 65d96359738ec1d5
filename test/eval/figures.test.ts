import { describe, expect, it } from "vitest";
import { ARMS } from "../../eval/arms.ts";
import { aimsOf } from "../../eval/figures.ts";
import { reportOf } from "../../eval/report.ts";
import { readResults } from "../../eval/results.ts";
import { scratch } from "../support/scratch.ts";

const settings = { model: "compat/scripted", server: "127.0.0.1", maxRounds: 30, maxTime: 600 };

const run = (job, arm, { exitCode = 0, tokens = 100, ...rest } = {}) => ({
  ...{ job, arm, repeat: 1, possible: true, hasGoal: true, solved: true, veiled: true, seconds: 1, ...rest },
  outcome: {
    status: "unverified",
    exitCode,
    rounds: 1,
    usage: { inputTokens: tokens, cachedTokens: 0, outputTokens: 0 },
  },
});

const verdictOn = (words, runs) => aimsOf(runs).find(({ aim }) => aim.includes(words)).verdict;

describe("the aims", () => {
  it("are not measurable where nothing speaks for or against them", () => {
    const runs = ARMS.map((arm) => run("a", arm, { solved: false, exitCode: 2 }));
    expect(aimsOf(runs).map(({ verdict }) => verdict)).toEqual(Array(8).fill("not measurable"));
  });

  it.each([
    [110, "met"],
    [111, "missed"],
    [0, "not measurable"],
  ])("%i tokens against 100 is %s, whatever an unsolved job cost", (tokens, verdict) => {
    const unsolved = [run("b", "off"), run("b", "auto", { solved: false, tokens: 9000 })];
    expect(verdictOn("`auto` takes", [run("a", "off"), run("a", "auto", { tokens }), ...unsolved])).toBe(verdict);
  });

  it.each([
    [10, "met"],
    [9, "missed"],
  ])("one false success against %i is %s, and a job without a goal plays no part", (count, verdict) => {
    const runs = Array.from({ length: count }, (_, index) => [
      run(`${index}`, "off", { solved: false }),
      run(`${index}`, "goal", { solved: index > 0 }),
    ]);
    const question = ["off", "goal"].map((arm) => run("question", arm, { solved: false, hasGoal: false }));
    expect(verdictOn("a tenth", [...runs.flat(), ...question])).toBe(verdict);
  });

  it("include solving no fewer jobs", () => {
    const runs = [run("a", "off"), run("a", "auto", { solved: false }), run("a", "goal"), run("a", "standard")];
    const verdicts = ["auto", "goal", "standard"].map((arm) => verdictOn(`\`${arm}\` solves`, runs));
    expect(verdicts).toEqual(["missed", "met", "met"]);
  });
});

it("a job that one arm lacks is left out of all, and the report says so", () => {
  const runs = [run("a", "off"), run("a", "auto"), run("b", "off"), run("b", "auto", { fault: "It is down." })];
  const report = reportOf({ settings, runs, earlier: [] }, ARMS);
  expect(report).toContain("| Solved, of the possible jobs | 1/1 | 1/1 |\n");
  expect(report).toContain("- b.auto.1 is not counted: It is down.\n- Left out until the other arms have run: b.off.1");
});

it.each([
  [JSON.stringify({ version: 2, ...settings }), "has version 2"],
  ["{", "is damaged"],
])("results that cannot be read are refused by name: %s", (text, message) => {
  const ws = scratch({ "settings.json": text });
  expect(() => readResults(ws.dir)).toThrow(`settings.json ${message}`);
});
