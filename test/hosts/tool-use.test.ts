import { expect, test } from "vitest";
import { MATCHERS, toolUseOf } from "../../src/hosts/hooks/tool-use.ts";

const use = (name: string, input: object) => toolUseOf({ id: "", name, input, result: "", isError: false });

test.each([
  "ls",
  "cd src && rg 'a|b' \"c\\.d\" 2>/dev/null",
  "find . -name '*.ts' 2>&1 | wc -l",
  "git log --pretty=oneline",
  "cat a | head -5",
  "rg -n foo src && git diff",
  "sed -n '1,80p' a.ts",
  "nl -ba a | sed -n 1,9p",
])("%s only reads", (command) => expect(use("Bash", { command }).effect).toBe("read"));

test.each([
  "cat a > b",
  "ls; make",
  "ls $(make)",
  "ls & make",
  "ls\nmake",
  "sed -n 1p -i a",
  "find . -delete",
  "find . '-delete'",
  "find .\t-delete",
  "find . \\-delete",
  "find . -{delete,print}",
  "find . $ACTION",
  "sed -n 1p a '-i'",
  "git diff --out''put=a",
  "rg --hostname-bin=make a",
  'cat "$(make)"',
  "ls # '\nmake\n'",
  "cat a 2>/dev/nullx",
  "ls 'a",
  "lsof",
  "",
])("%j may change something", (command) => expect(use("Bash", { command }).effect).toBe("run"));

test("a patch names each file that it adds, changes, moves or deletes", () => {
  const command = "*** Add File: a b\r\n+*** Add File: no\n*** Update File: c\n*** Move to: d\n*** Delete File: e\n";
  expect(use("apply_patch", { command })).toEqual({ effect: "write", paths: ["a b", "c", "d", "e"] });
  expect(use("Bash", { command: `apply_patch <<'END'\n${command}END` }).paths).toHaveLength(4);
});

test.each([
  ["NotebookEdit", "write"],
  ["mcp__files__write_file", "run"],
  ["mcp__files__readFile", "read"],
  ["mcp__files__listen", "run"],
  ["mcp__files__find_and_replace", "run"],
  ["mcp__files__searchReplace", "run"],
  ["mcp__files__get-or-create", "run"],
  ["Agent", "read"],
])("%s has the effect %s, and gets a hook if that changes anything", (name, effect) => {
  expect(use(name, {}).effect).toBe(effect);
  if (effect !== "read") expect(name).toMatch(new RegExp(MATCHERS["claude-code"]));
});
