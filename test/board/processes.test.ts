import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { taskOf } from "../../src/work/board/edits.ts";
import { runCli } from "../support/cli.ts";
import { compiled } from "../support/programs.ts";
import { scratch } from "../support/scratch.ts";
import { boardWith } from "./boards.ts";

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index + 1);

test("eight processes claim and complete 200 dependent tasks, each exactly once and in its turn", async () => {
  const ws = scratch();
  const claimer = await compiled("test/board/claimer.ts");
  const workers = upTo(8).map((n) => {
    const args = [claimer, ws.env.PLANPROOF_HOME, `w${n}`];
    const child = spawn(process.execPath, args, { cwd: ws.dir, env: ws.env, stdio: ["pipe", "pipe", "inherit"] });
    onTestFinished(() => void child.kill("SIGKILL"));
    return { child, opened: once(child.stdout, "data"), ended: once(child, "close") };
  });
  await Promise.all(workers.map(({ opened }) => opened));
  const { board, all } = await boardWith([], ws);
  board.change((tasks) => {
    for (const id of upTo(200)) {
      const after = [id - 10, id - 13].filter((each) => each > 0);
      const check = [...after.map((each) => `test -d done-${each}`), `mkdir done-${id}`].join(" && ");
      tasks.put(taskOf({ text: `Task ${id}`, check, after }, id, "user", "."));
    }
  });
  for (const { child } of workers) child.stdin.end();
  expect((await Promise.all(workers.map(({ ended }) => ended))).map(([code]) => code)).toEqual(Array(8).fill(0));

  const log = ws.read("log").trim().split("\n");
  expect(log.toSorted()).toEqual(
    all()
      .map((task) => `${task.id} ${task.owner}`)
      .sort(),
  );
  expect(all().filter((task) => task.status === "completed" && task.evidence?.verdict === "passed")).toHaveLength(200);
  expect(new Set(all().map((task) => task.owner)).size).toBeGreaterThan(1);
}, 120_000);

test("binaries that use a new board at the same moment number their tasks apart, and then share them out", async () => {
  const ws = scratch();
  const tasks = (...args: string[]) => runCli(ws, ["tasks", ...args, "--json"]);
  const added = await Promise.all(upTo(5).map((n) => tasks("add", `Task ${n}`)));
  expect(added.map(({ stdout }) => JSON.parse(stdout).id).sort()).toEqual(upTo(5));
  const finished = await Promise.all(
    upTo(6).map(async (n) => {
      const { code, stdout } = await tasks("claim", "--owner", `w${n}`);
      const { id } = JSON.parse(stdout);
      return code === 0 ? [id, (await tasks("done", `${id}`, "--owner", `w${n}`)).code] : [id, code];
    }),
  );
  expect(finished.sort()).toEqual([[null, 2], ...upTo(5).map((id) => [id, 0])]);
});
