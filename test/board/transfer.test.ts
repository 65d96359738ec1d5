import { join } from "node:path";
import { expect, test } from "vitest";
import { parsePlan } from "../../src/plan-file/parse.ts";
import { cancelTask, editTask } from "../../src/work/board/edits.ts";
import { exportPlan, importPlan } from "../../src/work/board/transfer.ts";
import { boardWith, inFolder, repository } from "./boards.ts";

const PLAN = `- [ ] 写 \`a\`
  check (once): \`test -f a\`
- [x] Ticked
  check: \`test -f b\`
- [ ] Again
- [ ] Again
- [ ] Two lines
  check:
  \`\`\`sh
  test -f c
  test "\`cat c\`" = c
  \`\`\`
`;

async function imported(plan: string | Uint8Array, given?: Awaited<ReturnType<typeof boardWith>>) {
  const made = given ?? (await boardWith());
  made.ws.put("PLAN.md", plan);
  return { ...made, ...(await importPlan(made.board, join(made.ws.dir, "PLAN.md"))) };
}

test("a plan file comes back from the board as it went in, however it was saved", async () => {
  for (const saved of [PLAN, Buffer.from(`\ufeff${PLAN.replaceAll("\n", "\r\n")}`, "utf16le")])
    expect(exportPlan((await imported(saved)).board).plan).toBe(PLAN);
});

test("each task waits for the open ones above it, and a ticked box proves nothing", async () => {
  const { all, get } = await imported(PLAN);
  expect(all().map((task) => task.after)).toEqual([[], [1], [1], [3], [4]]);
  expect([get(2).status, get(2).evidence]).toEqual(["completed", undefined]);
});

test("a second import adds only what is new, and leaves the rest as it is", async () => {
  const first = await imported(PLAN);
  cancelTask(first.board, 4);
  const { added, known, get } = await imported(`${PLAN}- [ ] Again\n`, first);
  expect([added.map(({ id, after }) => [id, after]), known]).toEqual([[[6, [5]]], [1, 2, 3, 4, 5]]);
  expect(get(4).status).toBe("cancelled");
});

test("one bad task stops the whole import, and its line is named", async () => {
  const made = await boardWith();
  await expect(imported("- [ ] A\n- [ ] B\n  check: true\n", made)).rejects.toThrow(/line 2: .*cannot fail/);
  expect(made.all()).toEqual([]);
});

test("an export puts each task after those that it waits for, and leaves out the cancelled", async () => {
  const { board } = await boardWith(["A", "B", "C", "D"]);
  await editTask(board, 1, { after: [4] });
  cancelTask(board, 3);
  expect(exportPlan(board).plan).toBe("- [ ] D\n  after: none\n- [ ] A\n  after: D\n- [ ] B\n  after: none\n");
});

test("a check from another folder is exported with the way there, and known again on import", async () => {
  const ws = repository();
  await boardWith([{ text: "A", check: "npm test" }], inFolder(ws, "web app"));
  const top = await boardWith([], ws);
  const { plan } = exportPlan(top.board);
  expect(await parsePlan(plan, "plan")).toMatchObject([{ check: "cd './web app' || exit 1; npm test" }]);
  expect((await imported(plan, top)).known).toEqual([1]);
});
