import { expect, it } from "vitest";
import { groupsOf } from "../../src/report/groups.ts";
import { annotationsOf } from "../../src/report/render/github.ts";
import { groupLines } from "../../src/report/summary.ts";
import { NO_STYLE } from "../../src/text/style.ts";

const LIMITS = { items: 2, detailed: 1, line: 200 };
const resultsOf = (why, notes = [], witnesses = []) => ({
  reasons: why.map(({ message }) => message),
  findings: [...why, ...notes],
  witnesses,
});
const linesOf = (results, language = "en") => groupLines(groupsOf(results, language, LIMITS), NO_STYLE);
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index + 1));

it("puts what broke first, and counts what it leaves out", () => {
  const results = resultsOf(
    [
      ...many(300, (n) => ({
        kind: "regression",
        message: `Broke ${n}\ngot ${n}`,
        test: `t${n}`,
        path: "a.js",
        line: n,
      })),
      { kind: "regression", message: "New", test: "fresh", isNew: true },
      { kind: "test_changed", message: "b.js changed\n- 1\n+ 2", path: "b.js", line: 3 },
    ],
    [{ kind: "already_failing", message: "Old", check: "make test" }],
    [
      { check: "c", test: "imports", failure: "missing" },
      { check: "c", test: "multiplies", failure: "assertion" },
    ],
  );
  expect(linesOf(results)).toEqual([
    "  Passed before, fails now (300)",
    "    ✗ t1  a.js:1",
    "      │ got 1",
    "    ✗ t2  a.js:2",
    "      and 298 more",
    "  New, and fails (1)",
    "    ✗ fresh",
    "  Expectations that changed (1)",
    "    ! b.js changed",
    "      │ - 1",
    "      │ + 2",
    "  Failed before, passes now (2)",
    "    ✓ multiplies",
    "    ✓ imports  (what it needs did not exist yet)",
    "  Failed before too (1)",
    "    – make test",
  ]);
  expect(linesOf(results, "zh")[0]).toBe("  改动前通过，现在失败（300）");
});

it("shows a kind that it does not know as a reason or a note, and lets no other kind crowd it out", () => {
  const open = many(50, (n) => ({ kind: "task_open", message: `Open ${n}` }));
  const results = resultsOf(
    [...open, { kind: "later", message: "Why", path: "x.py", line: 2 }],
    [{ kind: "aside", message: "Note" }],
  );
  expect(linesOf(results)).toEqual([
    "  - Open 1",
    "  - Open 2",
    "  - Why  x.py:2",
    "    and 48 more",
    "  Notes (1)",
    "    · Note",
  ]);
});

it("shows the reasons of an outcome that has no findings", () => {
  expect(linesOf({ reasons: ["No key."], findings: [], witnesses: [] })).toEqual(["  - No key."]);
});

it("keeps each annotation one command, whatever a test or a file is called", () => {
  const finding = {
    kind: "regression",
    message: "100%\r\n::error::forged\u001b[2J",
    path: "a,line=9::b\n.js",
    line: 4,
  };
  const notes = [
    { kind: "already_failing", message: "Old" },
    ...many(30, (n) => ({ kind: "placeholder", message: `${n}` })),
  ];
  const [first, ...rest] = annotationsOf(resultsOf([finding], notes), true, "web/");
  expect(first).toBe(
    "::error title=Planproof%3A regression,file=web/a%2Cline=9%3A%3Ab%0A.js,line=4::100%25%0A::error::forged",
  );
  expect(rest).toEqual(many(10, (n) => `::notice title=Planproof%3A placeholder::${n}`));
  expect(annotationsOf(resultsOf([finding]), false, "")[0]).toMatch(/^::warning /);
});
