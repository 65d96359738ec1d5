import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { createPaths } from "../../src/access/paths.ts";
import { expandCommand, findCommands } from "../../src/assistant/commands.ts";
import { scratch } from "../support/scratch.ts";

it.each([
  ["Fix $ARGUMENTS.", "a $& b", "Fix a $& b."],
  ["$2 then $1", "“甲 乙” 丙", "丙 then 甲 乙"],
  ["$0, $1 and $ARGUMENTS[1]", "a b", "a, b and b"],
  ["Keep under $1.50 or $10, awk '{print $3}'", "cheap", "Keep under $1.50 or $10, awk '{print $3}'\n\ncheap"],
])("expands %j with %j", (template, argument, request) => {
  expect(expandCommand({ name: "x", from: "user", description: "", template }, argument)).toBe(request);
});

it("prefers the project's command to the user's, and names those that it skips", async () => {
  const ws = scratch({
    ".claude/commands/a.md": "\ufeff---\r\ndescription: Ours\r\n---\r\nProject",
    ".claude/commands/empty.md": "",
  });
  for (const name of ["a", "b"]) writeFileSync(join(ws.home, `${name}.md`), "# Mine\nUser");
  symlinkSync(join(ws.home, "b.md"), join(ws.dir, ".claude/commands/link.md"));
  const warnings: string[] = [];
  const found = await findCommands(createPaths(ws.dir), { commands: [ws.home], skills: [] }, ({ en }) =>
    warnings.push(en),
  );
  expect(found).toMatchObject([
    { name: "a", description: "Ours", template: "Project" },
    { name: "b", description: "Mine", from: "user" },
  ]);
  expect(warnings).toEqual([expect.stringContaining("empty.md"), expect.stringMatching(/link\.md.*symbolic link/)]);
});
