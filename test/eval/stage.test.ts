import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { ROOT } from "../../eval/jobs.ts";
import { openStage } from "../../eval/stage.ts";
import { scratch } from "../support/scratch.ts";
import { hasSandbox } from "./support.ts";

it.skipIf(!hasSandbox)("the agent can read neither the hidden tests nor earlier transcripts", async ({ skip }) => {
  const ws = scratch({ "runs/transcript.md": "An earlier solution" });
  const stage = await openStage([join(ws.dir, "runs")]);
  onTestFinished(stage.close);
  if (stage.veil.length === 0) skip("sandboxes cannot nest here");
  const paths = [join(ROOT, "eval/jobs/greeting/hidden.js"), join(ws.dir, "runs/transcript.md"), stage.binary];
  const canRead = ([program, ...args]: string[]) =>
    paths.map((path) => spawnSync(program, [...args, path]).status === 0);
  expect(canRead(["cat"])).toEqual([true, true, true]);
  expect(canRead([...stage.veil, "cat"])).toEqual([false, false, true]);
});
