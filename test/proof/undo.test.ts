import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { startHost } from "../hosts/host.ts";
import { runScripted } from "../support/agent.ts";
import { runCli } from "../support/cli.ts";
import { bash, done, makes, plan, reply, write } from "../support/moves.ts";
import { planning } from "../support/planner.ts";
import { scratch } from "../support/scratch.ts";
import { COMMIT, everything, GIT_INIT, sh } from "../support/workspaces.ts";

const job = (ws, more = {}) =>
  planning(
    { plan: "advisory", surroundings: { conversation: { home: ws.home, id: "one" }, isBusy: () => false }, ...more },
    ws,
  );

test("any sequence of changes, then an undo, gives back the same bytes, modes and links; and a second, the job's", async () => {
  const path = fc.constantFrom("a", "b", "d", "d/a", "d/e/f", "'é 中'", "-x").map((name) => `./${name}`);
  const change = fc.oneof(
    fc.tuple(path, fc.uint8Array({ maxLength: 9 })).map(([to, bytes]) => {
      const escapes = [...bytes].map((byte) => `\\x${byte.toString(16)}`).join("");
      return `mkdir -p "$(dirname ${to})"; printf '${escapes}' >> ${to}`;
    }),
    path.map((to) => `rm -rf ${to}`),
    fc.tuple(path, path).map(([from, to]) => `mv ${from} ${to}`),
    fc.tuple(path, path).map(([from, to]) => `ln -sfn ${from} ${to}`),
    fc
      .tuple(fc.constantFrom("600", "755", "640", "444"), path)
      .map(([mode, to]) => `test -f ${to} && chmod ${mode} ${to}`),
    fc.constantFrom("git add -A", "git stash -u", "git commit -qam x", "git reset --hard", "git clean -fd"),
  );
  const changes = fc.array(change, { minLength: 1, maxLength: 7 });
  const property = fc.asyncProperty(
    changes,
    fc.boolean(),
    changes,
    changes,
    async (first, isRepository, uncommitted, models) => {
      const ws = scratch({ a: "1\r\n", "d/a": "2" });
      const tolerant = (commands: string[]) => `{ ${commands.join("; ")}; } >/dev/null 2>&1 || :`;
      sh(ws, [tolerant(first), isRepository ? `${GIT_INIT}; ${COMMIT}` : ":", tolerant(uncommitted)].join("\n"));
      const before = everything(ws.dir);
      const p = job(ws);
      for (const command of ["touch made", ...models]) {
        await p.sh(tolerant([command]));
        await p.planner.afterRound();
      }
      await p.finish();
      const after = everything(ws.dir);
      await p.planner.undo();
      expect(everything(ws.dir)).toEqual(before);
      await p.planner.undo();
      expect(everything(ws.dir)).toEqual(after);
    },
  );
  await fc.assert(property, { seed: 12, numRuns: 25 });
});

describe.concurrent("in a repository whose files are borrowed, not read", () => {
  const SPOIL = "find . -name .git -prune -o -type f -exec sh -c 'echo spoilt > \"$1\"; chmod 666 \"$1\"' _ {} ';'";
  test.for([
    ["line ends that git converts", "echo '* text=auto' > .gitattributes; printf 'x\\r\\n' > crlf; COMMIT"],
    ["line ends from a setting that is gone", "echo x > f; COMMIT; rm f; git -c core.autocrlf=true checkout f"],
    [
      "a filter that keeps the size",
      "git config filter.up.clean 'tr a-z A-Z'; echo 'f filter=up' > .gitattributes; echo x > f; COMMIT",
    ],
    ["a file that is tracked yet ignored", "echo out > .gitignore; mkdir out; echo x > out/f; git add -f out; COMMIT"],
    ["a file that is assumed unchanged", "echo x > f; COMMIT; git update-index --assume-unchanged f; echo y > f"],
    ["private modes", "echo x > f; chmod 600 f; COMMIT"],
    [
      "a nested repository and a submodule",
      "for r in sub nested; do (mkdir $r; cd $r; INIT; echo x > f; COMMIT); done; git add sub; git commit -qm sub; echo y > sub/new",
    ],
    ["no commit", "echo x > f; git add f"],
    ["a workspace in a sub-folder", "mkdir -p pkg/d; echo x > pkg/d/f; COMMIT", "pkg"],
    ["a linked worktree", "echo x > f; COMMIT; git worktree add -q ../linked", "../linked"],
    [
      "staged work that `git gc` removes",
      "COMMIT; echo x > f; git add f",
      ".",
      "git rm -qf --cached f; git gc -q --prune=now",
    ],
    ["a repository that is removed", "echo x > f; COMMIT; git gc -q", ".", "rm -rf .git"],
  ])("bytes come back with %s", async ([, setUp, folder = ".", more = ":"], { onTestFinished }) => {
    const top = scratch({}, onTestFinished);
    sh(top, `INIT; ${setUp}`.replaceAll("INIT", GIT_INIT).replaceAll("COMMIT", COMMIT));
    // Younger files are read, whatever git says of them.
    await sleep(1600);
    sh(top, "git status");
    const ws = { ...top, dir: join(top.dir, folder) };
    const before = everything(ws.dir);
    const p = job(ws);
    await p.sh(`${more}; ${SPOIL}`);
    await p.finish();
    expect(await p.planner.undo()).toMatchObject({ notRestored: [] });
    expect(everything(ws.dir)).toEqual(before);
  });
});

test("the user's hooks, filters and monitor are never run, and without git it works all the same", async () => {
  const ws = scratch({ f: "x\n", ".gitattributes": "f filter=spy\n" });
  sh(
    ws,
    `${GIT_INIT}; ${COMMIT}; for k in core.fsmonitor filter.spy.clean; do git config $k 'touch ${ws.home}/ran; cat'; done`,
  );
  for (const path of [process.env.PATH, "/nowhere"]) {
    vi.stubEnv("PATH", path);
    const p = job(ws);
    await p.sh("echo y > f");
    await p.planner.undo();
    vi.unstubAllEnvs();
    expect([ws.read("f"), ws.has("../home/ran")]).toEqual(["x\n", false]);
  }
});

describe("the user's own edits", () => {
  const LINES = "1\n2\n3\n4\n5\n6\n7\n";

  test("stay, whether made during the job or after it, also in a file that the job changed", async () => {
    const ws = scratch({ f: LINES });
    const p = job(ws);
    await p.sh("sed -i s/1/model/ f");
    await p.planner.afterRound();
    sh(ws, "sed -i s/4/during/ f; echo mine > during");
    await p.sh("echo x > new");
    expect((await p.finish()).filesChanged).toEqual(["f", "new"]);
    sh(ws, "sed -i s/7/after/ f");
    expect((await p.planner.diff()).patch).not.toMatch(/^\+.*(during|after)/m);
    await p.planner.undo();
    expect([ws.read("f"), ws.has("during"), ws.has("new")]).toEqual(["1\n2\n3\nduring\n5\n6\nafter\n", true, false]);
  });

  test.each(["sed -i s/model/mine/ f", "echo mine >> new", "mkdir gone; echo mine > gone/x"])(
    "make it change nothing where they overlap: %s",
    async (edit) => {
      const ws = scratch({ f: LINES, gone: "" });
      const p = job(ws);
      await p.sh("sed -i s/1/model/ f; echo x > new; rm gone");
      await p.finish();
      sh(ws, edit);
      const before = everything(ws.dir);
      await expect(p.planner.undo()).rejects.toThrow(/overlap the job's in (f|new|gone\/x)\./);
      expect(everything(ws.dir)).toEqual(before);
    },
  );

  test("include an ignored file that the job only brought into view", async () => {
    const ws = scratch({ ".gitignore": "notes\n", notes: "mine" });
    const p = job(ws);
    await p.sh("rm .gitignore");
    await p.planner.undo();
    expect([ws.read("notes"), ws.has(".gitignore")]).toEqual(["mine", true]);
  });
});

describe("what cannot come back", () => {
  test("is named, and a large file of the job's is not deleted", async () => {
    const ws = scratch({ a: "1", b: "old" });
    sh(ws, "truncate -s 1G film; sleep 0.05");
    const p = job(ws);
    await p.sh("rm film; truncate -s 1G new; echo 2 > a; echo 2 > b");
    await p.finish();
    const { store, state } = p.planner.prover.files;
    const { id } = store.entryAt(state.job.start, "b");
    rmSync(join(store.folder, "objects", id.slice(0, 2), id.slice(2)));
    expect(await p.planner.undo()).toMatchObject({ paths: ["a"], notRestored: ["b", "film", "new"] });
    expect([ws.read("a"), ws.read("b"), ws.has("new")]).toEqual(["1", "2\n", true]);
  });

  test("after a kill in the middle is finished by the next undo", async () => {
    const ws = scratch({ a: "1", b: "1" });
    let state: unknown;
    const p = job(ws, {
      onEvent({ type }) {
        if (type !== "undone") return;
        state = JSON.parse(JSON.stringify(p.planner.save()));
        ws.put("a", "1");
        throw new Error("killed");
      },
    });
    await p.sh("echo 2 > a; echo 2 > b");
    await p.finish();
    await expect(p.planner.undo()).rejects.toThrow("killed");
    expect(await job(ws, { state }).planner.undo()).toMatchObject({ action: "finished" });
    expect([ws.read("a"), ws.read("b")]).toEqual(["1", "1"]);
  });
});

describe("the commands", () => {
  const RUN = ["run", "Go", "--yes", "--json"];
  const twoTasks = [reply(plan(makes("a"), makes("b")), write("a"), done(1)), reply(write("b"), done(2))];

  test("go back to a task and open it again, past a later question, and the model is told", async () => {
    const ws = scratch();
    const { outcome } = await runScripted(twoTasks, RUN, { ws });
    await runScripted([{ text: "Yes." }], RUN, { ws });
    expect((await runCli(ws, ["diff", "--task", "2"])).stdout).toMatch(/^diff --git a\/b b\/b\n(?!.*a\/a)/s);
    expect((await runCli(ws, ["--task", "2", "undo"])).stdout).toMatch(/Undone: b\nOpen again: #2/);
    const again = await runScripted([reply(write("b"), done(2))], [...RUN, "--resume", outcome.conversation], { ws });
    expect(again.requests[0].entries.at(-1).text).toMatch(/ran an undo.*: b\n.*\[x\] #1.*\[ \] #2/s);
    expect(again.outcome).toMatchObject({ status: "verified", filesChanged: ["a", "b"] });
  });

  test("give a patch that git applies, and bring back what a command wiped", async () => {
    const ws = scratch({ essay: "Draft\n" });
    sh(ws, `${GIT_INIT}; ${COMMIT}; printf more >> essay`);
    const { outcome, stderr } = await runScripted(
      [reply(bash("git reset --hard; echo x > 'a b'; chmod +x 'a b'"))],
      RUN,
      { ws },
    );
    expect(outcome.findings).toContainEqual(expect.objectContaining({ kind: "work_discarded", path: "essay" }));
    expect(stderr).toContain("planproof undo");
    const after = everything(ws.dir);
    ws.put("../patch", (await runCli(ws, ["diff"])).stdout);
    await runCli(ws, ["undo"]);
    expect(ws.read("essay")).toBe("Draft\nmore");
    sh(ws, "git apply ../patch");
    expect(everything(ws.dir)).toEqual(after);
  });

  test("untick the boxes of a plan file", async () => {
    const ws = scratch({ "P.md": "- [ ] A\n  check: `test -f a`\n- [ ] B\n  check: `test -f b`\n" });
    await runScripted([reply(write("a"), done(1), write("b"), done(2))], [...RUN, "--plan-file", "P.md"], { ws });
    await runCli(ws, ["undo", "--task", "2"]);
    expect([ws.read("P.md").match(/\[.\]/g), ws.has("a"), ws.has("b")]).toEqual([["[x]", "[ ]"], true, false]);
  });

  test("serve a conversation in another agent, and leave what the user saved between its tools", async () => {
    const ws = scratch({ a: "old" });
    const chat = startHost(ws, "claude-code", []).conversation("one/two");
    await chat.prompt("Go");
    for (const command of ["echo new > a", "echo x > b"]) {
      const call = { tool_name: "Bash", tool_input: { command }, tool_use_id: command };
      await chat.event("PreToolUse", call);
      sh(ws, command);
      await chat.event("PostToolBatch", { tool_calls: [call] });
      ws.put("mine", command);
    }
    await chat.stop();
    expect(JSON.parse((await runCli(ws, ["undo", "--json"])).stdout).paths).toEqual(["a", "b"]);
    expect([ws.read("a"), ws.has("mine")]).toEqual(["old", true]);
  });

  test("say why there is nothing to do, and are requests when words follow", async () => {
    const ws = scratch();
    expect(await runCli(ws, ["undo"])).toMatchObject({ code: 1, stderr: expect.stringContaining("nothing to undo") });
    const { requests } = await runScripted(twoTasks, ["undo", "my", "typo", "--yes", "--json"], { ws });
    expect(requests[0].entries[0].text).toContain("undo my typo");
    expect((await runCli(ws, ["undo", "--task", "7"])).stderr).toContain("no task #7");
    rmSync(join(ws.env.PLANPROOF_HOME, "snapshots"), { recursive: true });
    expect(await runCli(ws, ["undo"])).toMatchObject({ code: 1, stderr: expect.stringContaining("pruned") });
    expect(ws.has("a")).toBe(true);
  });

  test("never run a tool whose change could not be kept", async () => {
    const ws = scratch({ a: "old" });
    ws.put("../home/.planproof/snapshots", "a file in the folder's place");
    const { outcome } = await runScripted([reply(write("a"))], RUN, { ws });
    expect([outcome.status, outcome.reasons[0], ws.read("a")]).toEqual([
      "error",
      expect.stringContaining("Cannot keep a snapshot"),
      "old",
    ]);
  });

  test("end in an error when the workspace is renamed", async () => {
    const { outcome } = await runScripted([reply(bash("mv ../work ../moved"))], RUN, { ws: scratch() });
    expect([outcome.status, outcome.reasons.join()]).toEqual(["error", expect.stringContaining("renamed or removed")]);
  });
});
