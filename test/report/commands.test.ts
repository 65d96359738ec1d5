import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { listHistory } from "../../src/report/history.ts";
import { reportWithPatches } from "../../src/report/patches.ts";
import { runCli } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";
import { ended, playEventfulRun } from "./runs.ts";

function journal(ws, id, events, header = {}) {
  const time = new Date().toISOString();
  const folder = join(ws.env.PLANPROOF_HOME, "conversations");
  const lines = [{ format: "planproof-journal", version: 1, id, cwd: ws.dir, ...header }, ...events];
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${id}.jsonl`), lines.map((line) => `${JSON.stringify({ ...line, time })}\n`).join(""));
  return join(folder, `${id}.jsonl`);
}

const request = (text) => ({ type: "request", text });
const long = { type: "note", text: "汉".repeat(100_000) };

it("history gives each journal its status, sound or not", () => {
  const ws = scratch();
  journal(ws, "long", [long, request("第一"), request("second"), ended("verified", 0, { answer: long.text }), long]);
  appendFileSync(journal(ws, "torn", [request("a"), ended("answered", 0)]), '{"type":"turn_st');
  journal(ws, "killed", [request("b"), ended("verified", 0), request("c"), long]);
  journal(ws, "newer", [], { version: 99 });
  appendFileSync(journal(ws, "broken", [request("d")]), "oops\n{}\n");
  writeFileSync(journal(ws, "empty", []), "");
  journal(ws, "elsewhere", [], { cwd: "/other" });
  const entries = listHistory(ws.env.PLANPROOF_HOME, ws.dir);
  expect(Object.fromEntries(entries.map(({ id, status, request }) => [id, [status, request]]))).toEqual({
    long: ["verified", "第一"],
    torn: ["answered", "a"],
    killed: ["unfinished", "b"],
    newer: ["newer", null],
    broken: ["damaged", "d"],
    empty: ["damaged", null],
  });
  expect(listHistory(ws.env.PLANPROOF_HOME)).toHaveLength(7);
});

it("both commands find another agent's conversation", async () => {
  const ws = scratch();
  journal(ws, "h1", [request("Fix\x1b[2J\nit")], { host: "codex" });
  expect((await runCli(ws, ["history"])).stdout).toMatch(/^h1 {2}[\d :-]+ {2}unfinished {2}\[codex\] Fix it\n$/);
  expect(JSON.parse((await runCli(ws, ["history", "--all", "--json"])).stdout).conversations).toMatchObject([
    { id: "h1" },
  ]);
  expect((await runCli(ws, ["report", "--exit-code"])).code).toBe(2);
});

it("report exits as the run did only when asked, and names a bad format", async () => {
  const { ws, report, stored, home } = await playEventfulRun();
  expect(await runCli(ws, ["report", "--lang", "zh"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("审计"),
  });
  const json = await runCli(ws, ["report", report.conversation, "--format", "json", "--exit-code"]);
  expect([json.code, JSON.parse(json.stdout)]).toEqual([4, await reportWithPatches(stored, home, [])]);
  expect(await runCli(ws, ["report", "--format", "pdf"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('"pdf"'),
  });
});
