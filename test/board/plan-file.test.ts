import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parsePlan } from "../../src/plan-file/parse.ts";
import { renderPlan } from "../../src/plan-file/render.ts";

const read = async (text: string) =>
  (await parsePlan(text, "PLAN.md")).map(
    ({ text, check, once, completed }) =>
      `${completed ? "x" : "-"} ${text}${check ? ` => ${check}` : ""}${once ? " (once)" : ""}`,
  );

describe("a task", () => {
  it.each([
    "- [x] a",
    "* [X] a",
    "+ [x] a",
    "1. [x] a",
    "12) [x] a",
    "-[x] a",
    "- [x]a",
    "-   [x]   a  ",
    "-\t[x]\ta",
    "[x] a",
    "> - [x] a",
    "- - [x] a",
    "1、[x] a",
    "1.[x] a",
    "１．［ｘ］ a",
    "－\u3000【√】\u3000a",
    "• [✔️] a",
    "-\u00a0[x]\u00a0a",
    "- [ x ] a",
    "- \\[x\\] a",
    "### [x] a",
    "- **[x]** a",
    "- [x]\n  a",
    "- [x] a <!-- id 3 -->",
    "- [x] a\n- [ ] ",
    "<details>\n- [x] a\n\n</details>",
    "---\ncheck: no\n---\n- [x] a",
    "Checks:\n- [x] a",
    "- [x] a\n- [x](http://b) link",
  ])("is ticked in %j", async (text) => expect(await read(text)).toEqual(["x a"]));

  it.each(["- [ ] a", "- [] a", "- [  ] a", "- 【\u3000】a", "- [-] a", "- [/] a"])("is open in %j", async (text) =>
    expect(await read(text)).toEqual(["- a"]),
  );

  it("keeps its Markdown, joins wrapped lines and leaves its notes out", async () => {
    const text =
      "- [ ] Fix **all** of\n`a_b`\n  - a note\n\n  More.\n- [ ] Add a health check: `GET /up`\n- [ ] Check: the logs";
    expect(await read(text)).toEqual([
      "- Fix **all** of `a_b`",
      "- Add a health check: `GET /up`",
      "- Check: the logs",
    ]);
  });

  it("is found where emphasis covers its box", async () =>
    expect(await read("- **[ ] a**\n- _[x] b_")).toEqual(["- **a**", "x _b_"]));

  it("is not found in code or comments", async () => {
    const text =
      "```\n- [ ] no\n```\n\n    no task\n\n<!--\n- [ ] no\ncheck: no\n-->\n<pre>\n- [ ] no\n</pre>\n\n- [ ] a <!-- b\n  check: no -->";
    expect(await parsePlan(text, "P")).toMatchObject([{ text: "a", completed: false, line: 15 }]);
  });
});

describe("a check", () => {
  it.each([
    "\n  check: `t -f a`",
    "\n  check: t -f a",
    "\ncheck: `t -f a`",
    "\n\n  CHECK : `t -f a`",
    "\n\ncheck: `t -f a`",
    "\n\tCheck：`t -f a`",
    "\n\u3000\u3000检查：t -f a。",
    "\n  - check: `t -f a`",
    "\n    * Check: t -f a",
    "\n- check: `t -f a`",
    "\n  **Check:** `t -f a`",
    "\n  **check**: t -f a",
    "\n  _check: `t -f a`_",
    "\n  > check: `t -f a`",
    "\n  `check: t -f a`",
    "\n  - `检查：t -f a`",
    "\n  check:\n  ```sh\n  t -f a\n  ```",
    "\n  check:\n\n  ~~~\n  t -f a\n  ~~~",
    "\n  check:\n        ```sh\n        t -f a\n        ```",
    "\n  check:\n    `t -f a`",
    "\n\n        check: `t -f a`",
    "\n  check: `t -f\n  a`",
    "\n  check: `t -f a` passes.",
    "\n  check: run `t -f a`",
    "\n  check: `t -f a` (see `b`)",
    "\n  check: “t -f a”",
    "\n  check: t -f a <!-- why -->",
    "\n  check: t -f a\n  A note.",
    "\n  - a note\n  - check: `t -f a`",
    " — check: `t -f a`",
    " (check: `t -f a`)",
    "（检查：`t -f a`）",
  ])("is read from %j", async (rest) =>
    expect(await read(`- [ ] a${rest}\n- [ ] b\n`)).toEqual(["- a => t -f a", "- b"]),
  );

  it("without backticks is taken as it was typed", async () => {
    const command = `grep -q '<!-- a -->\\.*b*_c_ &amp;' *.md && test -n "\`ls\`"`;
    expect(await read(`- [ ] a\n  check: ${command}`)).toEqual([`- a => ${command}`]);
  });

  it("belongs to the task under which it is indented, and tasks keep the order of their lines", async () => {
    const text =
      "- [ ] parent\n  - [x] one\n    check: `a`\n  - [ ] two\n  check: `b`\n> 1. [ ] quoted\n>    check: `c`";
    expect(await read(text)).toEqual(["- parent => b", "x one => a", "- two", "- quoted => c"]);
  });

  it("is joined with its task's other checks so that all must pass", async () => {
    expect(await read("- [ ] a\n  check: `b || c`\n  check: d\n- [ ] e\n  checks:\n  - `f`\n  - `g` and `h`")).toEqual([
      "- a => ( b || c ) && d",
      "- e => f && g && h",
    ]);
  });

  it.each(["check (once): `b`", "Check once: b", "检查（仅一次）：`b`"])("is marked once by %j", async (line) =>
    expect(await read(`- [ ] a\n  ${line}`)).toEqual(["- a => b (once)"]),
  );
});

it.each([
  ["check: `b`\n- [ ] a", "line 1: this check belongs to no task"],
  ["- [ ] a\n- b\n  check: `b`", "line 3: this check belongs to no task"],
  ["- [ ] a\n\n## Next\n\ncheck: `b`", "line 5: this check belongs to no task"],
  ["- [ ] a\n  check:\n- [ ] b", "line 2: this check has no command"],
  ["- [ ] a\n  check: `b\n- [ ] `c`", "line 2: the backtick"],
  ["- [ ] a\n  check: `cat b` prints `1`", "line 2: it is not clear"],
  ["- [ ] a\n  check: `b` && c", "line 2: it is not clear"],
  ["- [ ]\n  check: b", "line 1: this task has a check but no text"],
  ["- [ ] a\n  check: b\n  check (once): c", "line 1: one of this task's checks"],
  ["# Plan\n\n- no box", "PLAN.md has no tasks"],
])("%j is refused with %j", (text, message) => expect(read(text)).rejects.toThrow(message));

it("reads back any plan that it rendered", async () => {
  const bits = [
    "`",
    "```",
    "\n",
    "\n\n",
    " ",
    "\t",
    "a",
    "中",
    "😀",
    "check: ",
    " (check: `a`)",
    "- [x] ",
    "<!--",
    "-->",
    "<br>",
    "&#10;",
    "\\",
    "*",
    "> ",
    "(a)",
    "[a]",
    ":",
    "#",
    "~~~",
    "|",
    "---",
    "\u2028",
  ];
  const words = fc.array(fc.constantFrom(...bits), { minLength: 1, maxLength: 8 }).map((parts) => parts.join(""));
  const task = fc.record({
    text: words,
    check: words.map((check) => check.trim() || undefined),
    once: fc.boolean(),
    completed: fc.boolean(),
  });
  const property = fc.asyncProperty(fc.array(task, { minLength: 1, maxLength: 3 }), async (tasks) => {
    const expected = tasks.map((each) => ({
      ...each,
      once: (each.check && each.once) || undefined,
      line: expect.any(Number),
    }));
    expect(await parsePlan(renderPlan(tasks), "P")).toEqual(expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 600 });
});
