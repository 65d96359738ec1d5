// A process that claims and completes tasks until none is open. Each check runs as a real command.
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { runCheck } from "../../src/checks/run.ts";
import { createShell } from "../../src/system/shell.ts";
import { withBoard } from "../../src/work/board/board.ts";
import { claimNext, completeTask } from "../../src/work/board/claims.ts";

const [home = "", owner = ""] = process.argv.slice(2);
const cwd = process.cwd();
const shell = createShell({ cwd });

await withBoard({ home, cwd }, async (board) => {
  process.stdout.write("open\n");
  await process.stdin.toArray();
  while (board.read((tasks) => tasks.open().length > 0)) {
    const claim = claimNext(board, { owner });
    if ("refusal" in claim) {
      await sleep(30);
      continue;
    }
    appendFileSync("log", `${claim.task.id} ${owner}\n`);
    const task = await completeTask(board, claim.task.id, owner, (check) =>
      runCheck(check, { shell, timeoutMs: 30_000 }),
    );
    if (task.status !== "completed") throw new Error(`the check of task ${task.id} failed`);
  }
});
