import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type BoardPlace, withBoard } from "../src/work/board/board.ts";
import { withEvidence } from "../src/work/board/claims.ts";
import { taskOf } from "../src/work/board/edits.ts";
import { BINARY } from "./place.ts";

/** Medians in milliseconds, from the start of the process to its end. */
interface BoardTimes {
  tasks: number;
  listMs: number;
  claimMs: number;
}

/** Each task has a check and up to two dependencies. The first half is completed, each with 1 KB of output. */
function fill(place: BoardPlace, count: number): Promise<void> {
  const output = "ok 1 - the module works\n".repeat(43);
  const result = { verdict: "passed", exitCode: 0, output, durationMs: 900, author: "user" } as const;
  return withBoard(place, (board) =>
    board.change((tasks) => {
      for (let id = 1; id <= count; id++) {
        const check = `npm test -- module-${id}`;
        const after = [id - 100, id - 101].filter((each) => each > 0);
        const task = taskOf({ text: `Move module ${id} to the new storage layer`, check, after }, id, "user", ".");
        const evidence = { ...result, command: check, time: new Date().toISOString() };
        tasks.put(id <= count / 2 ? withEvidence({ ...task, owner: "bench" }, evidence) : task);
      }
    }),
  );
}

/** Times `tasks list` and `tasks claim` through the built binary. Throws if either gives a wrong answer. */
export async function measureBoard({ tasks = 10_000, runs = 7 } = {}): Promise<BoardTimes> {
  const root = mkdtempSync(join(tmpdir(), "planproof-bench-"));
  const place = { home: join(root, "home"), cwd: join(root, "project") };
  const env = { PATH: process.env.PATH, HOME: root, PLANPROOF_HOME: place.home };

  function median(args: string[], isRight: (output: string, run: number) => boolean): number {
    const times = Array.from({ length: runs }, (_, run) => {
      const start = performance.now();
      const options = { cwd: place.cwd, env, encoding: "utf8", maxBuffer: 2 ** 28 } as const;
      const output = execFileSync(process.execPath, [BINARY, "tasks", ...args], options);
      const time = performance.now() - start;
      if (!isRight(output, run)) throw new Error(`tasks ${args.join(" ")} gave a wrong answer`);
      return time;
    });
    return Math.round(times.sort((a, b) => a - b)[runs >> 1] ?? Number.NaN);
  }

  try {
    mkdirSync(place.cwd);
    await fill(place, tasks);
    return {
      tasks,
      listMs: median(["list"], (output) => output.trimEnd().split("\n").length === tasks + 1),
      claimMs: median(
        ["claim", "--owner", "bench", "--json"],
        (output, run) => JSON.parse(output).id === (tasks >> 1) + run + 1,
      ),
    };
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
