import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { readConversation } from "../../src/agent/stored.ts";
import { withStoredPlanner } from "../../src/hosts/stored-job.ts";
import { buildReport } from "../../src/report/audit.ts";
import { reportWithPatches } from "../../src/report/patches.ts";
import { renderHtml } from "../../src/report/render/html.ts";
import { renderMarkdown } from "../../src/report/render/markdown.ts";
import { renderText } from "../../src/report/render/text.ts";
import { NO_STYLE } from "../../src/text/style.ts";
import { bash, done, plan, play, reply, STOP, write } from "./runs.ts";

const text = (report) => renderText(report, "en", NO_STYLE);
const gaps = (report) => report.audit.flatMap((finding) => finding.gaps);
const A = { text: "Write a", check: "grep -q two a" };
const B = { text: "Extend a", check: "grep -q three a" };
const JOB = [reply(plan(A, B), write("a", "one\n"), write("a", "two\n"), done(1), write("a", "two\nthree\n"), done(2))];

async function reportAfter({ ws, home, path, stored }, move) {
  const place = { home, workspace: ws.dir, language: "en", secrets: [] };
  await withStoredPlanner(place, { id: stored.header.id, path }, move);
  return buildReport(readConversation(path));
}

describe("the headline", () => {
  it("is the job's, and not that of a question afterwards", async () => {
    const { report } = await play([...JOB, STOP, STOP], { requests: ["Make a", "Is that all?"], proof: "standard" });
    expect(report).toMatchObject({ status: "answered", headline: 1 });
    expect(report.jobs).toMatchObject([
      { request: "Make a", status: "verified", plans: [1], filesChanged: ["a"] },
      { request: "Is that all?", status: "answered", plans: [], filesChanged: [] },
    ]);
    expect(text(report)).toMatch(/^verified: .*job 1 of 2.*\n {2}Failed before, passes now \(2\)$/m);
    expect(text(report)).not.toContain("Nothing was changed");
  });

  it("follows an undo, an undo of one task, and taking either back", async () => {
    const run = await play(JOB);
    expect(text(await reportAfter(run, (planner) => planner.undo()))).toMatch(/^undone: It had ended verified/m);
    expect(text(await reportAfter(run, (planner) => planner.undo()))).toMatch(/^verified: /m);
    expect(text(await reportAfter(run, (planner) => planner.undo(2)))).toMatch(/^partly undone: .*from task #2 on/m);
  });
});

describe("a changed test", () => {
  const files = { "test/a.test.js": "assert(1);\nassert(2);\n" };
  const weaken = reply(bash("echo 'assert(1);' > test/a.test.js"));

  it("is accepted when the user accepts it", async () => {
    const report = await reportAfter(await play([weaken], { files }), (planner) =>
      planner.acceptFile("test/a.test.js"),
    );
    expect(gaps(report)).toContainEqual(expect.objectContaining({ kind: "test_changed", how: "accepted" }));
    expect(text(report)).toMatch(/^needs_review: .*The user accepted the change to test\/a\.test\.js/m);
  });

  it("is undone when the model puts it back, or the user does", async () => {
    const putBack = await play([weaken, reply(bash("echo 'assert(2);' >> test/a.test.js"))], { files });
    for (const report of [
      putBack.report,
      await reportAfter(await play([weaken], { files }), (planner) => planner.undo()),
    ])
      expect(gaps(report)).toContainEqual(expect.objectContaining({ kind: "test_changed", how: "undone" }));
  });
});

it("a task is proven only if its check is a witness at the end", async () => {
  const script = [reply(plan({ text: "Idle", check: "test -f keep" }, A), done(1), write("a", "two\n"), done(2))];
  const { report } = await play(script, { files: { keep: "" }, proof: "standard" });
  expect(report.plans[0].tasks.map(({ proof }) => proof)).toEqual(["unproven", "proven"]);
  expect(gaps(report)).toContainEqual({ kind: "no_witness", tasks: [{ plan: 1, id: 1 }] });
});

it("each task has its own diff in every format, until the snapshots are pruned", async () => {
  const { stored, home } = await play(JOB);
  const report = await reportWithPatches(stored, home, []);
  const added = report.plans[0].tasks.map(({ patch }) => patch.match(/^[+-]\w+/gm));
  expect(added).toEqual([["+two"], ["+three"]]);
  for (const render of [text, renderMarkdown, renderHtml]) expect(render(report, "en")).toMatch(/\+two.*\+three/s);

  for (const folder of [`snapshots/${stored.planner.files.store}/objects`, "snapshots"]) {
    rmSync(join(home, folder), { recursive: true });
    expect(text(await reportWithPatches(stored, home, []))).toMatch(/^verified: .*snapshots have been pruned/ms);
  }
});
