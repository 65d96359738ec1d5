import { type ChildProcess, execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { failedOutcome } from "../../src/agent/events.ts";
import { unclaimed } from "../../src/work/board/board.ts";
import { cancelTask, type Draft, editTask } from "../../src/work/board/edits.ts";
import { briefWork } from "../../src/work/parallel/record.ts";
import { runScripted } from "../support/agent.ts";
import { runCli } from "../support/cli.ts";
import type { SeenRequest } from "../support/model-server.ts";
import { bash, reply } from "../support/moves.ts";
import { scratch } from "../support/scratch.ts";
import { boardWith, git, inFolder } from "./boards.ts";

async function project(drafts: Draft[], files: Record<string, string> = { "README.md": "x\n" }, folder = ".") {
  const top = scratch(files);
  git(top, "init", "-b", "main");
  git(top, "add", "-A");
  git(top, "commit", "-m", "Begin");
  const made = await boardWith(drafts, inFolder(top, folder));
  const sh = (command: string) =>
    execFileSync("bash", ["-c", command], { cwd: top.dir, env: top.env, encoding: "utf8" });
  const subjects = () => sh("git log --reverse --format=%s main..planproof/work").split("\n").slice(0, -1);
  return { ...made, sh, subjects };
}

type Project = Awaited<ReturnType<typeof project>>;
const job = (name: string, check = `test -f ${name}`, after?: number[]) => ({ text: `Job-${name}`, check, after });
type Move = string | undefined | Promise<string | undefined>;

/** Each turn of an agent runs one command. `again` is the message that sent it back. */
function work({ ws }: Project, move: (name: string, again?: string) => Move, flags: string[] = [], started?) {
  async function script({ entries, latest }: SeenRequest) {
    const again = latest.includes("was not merged") ? latest : undefined;
    if (!again && entries.some(({ kind }) => kind === "assistant")) return undefined;
    const command = await move(/Job-(\w+)/.exec(JSON.stringify(entries))[1], again);
    return command === undefined ? undefined : reply(bash(command));
  }
  return runScripted(script, ["work", "--jobs", "2", "--yes", "--json", ...flags], { ws, rewrites: true, started });
}

const leftovers = ({ ws, sh }: Project) => [
  ...sh("git worktree list").split("\n").slice(1, -1),
  ...["worktrees", "snapshots"].flatMap((name) => {
    const folder = join(ws.env.PLANPROOF_HOME, name);
    return existsSync(folder) ? readdirSync(folder, { recursive: true }).slice(name === "worktrees" ? 1 : 0) : [];
  }),
];

describe("work --jobs", () => {
  test("merges a commit a task with its proof, and touches nothing of the user's", async () => {
    const made = await project([job("a"), job("b"), job("c", "grep -q b c", [1, 2])]);
    made.ws.put("README.md", "mine\n");
    made.sh(
      "for h in post-checkout reference-transaction; do echo 'touch ~/hook' > .git/hooks/$h; done; chmod +x .git/hooks/*",
    );
    const move = (name) => (name === "c" ? "cat a b > c && git add c" : `test -f installed && echo ${name} > ${name}`);
    const { code, outcome, stderr } = await work(made, move, ["--setup", "touch installed; echo y >> README.md"]);
    expect([code, outcome.status, outcome.branch]).toEqual([0, "verified", "planproof/work"]);
    expect(stderr).toMatch(/uncommitted[\s\S]*#3 Job-c {2}\[merging\]/);
    expect(made.subjects().sort()).toEqual(["Job-a", "Job-b", "Job-c"]);
    expect(made.sh("git diff --name-only main planproof/work; git status -s; git branch; ls ~")).toBe(
      "a\nb\nc\n M README.md\n* main\n  planproof/work\n",
    );
    expect(made.sh("git log -1 planproof/work")).toMatch(/Check: grep -q b c[\s\S]*3 checks/);
    const commit = made.sh("git rev-parse planproof/work");
    expect((await runCli(made.ws, ["tasks", "show", "3"])).stdout).toContain(`planproof/work\n  commit: ${commit}`);
    expect(leftovers(made)).toEqual([]);
    const report = JSON.parse((await runCli(made.ws, ["report", "--json"])).stdout);
    expect([report.status, report.usage]).toEqual(["verified", outcome.usage]);
  });

  test("sends a conflict back to the same agent, and merges no markers", async () => {
    const made = await project([job("a", "grep -q a list"), job("b", "grep -q b list")], { list: "x\n" });
    let rounds = 0;
    const { code, requests } = await work(made, (name, again) => {
      if (!again) return `echo ${name} >> list`;
      expect(again).toContain("conflict in: list");
      return ++rounds === 1 ? "cat list" : "sed -i '/^[<=>]/d' list";
    });
    expect([code, rounds, made.sh("git show planproof/work:list | sort")]).toEqual([0, 2, "a\nb\nx\n"]);
    expect(requests.at(-1).results).toHaveLength(3);
  });

  test("blocks a task after it was sent back twice, keeps its branch, and starts no dependent", async () => {
    const made = await project([job("a", "grep -q a f"), job("b", "grep -q b f"), job("c", undefined, [1, 2])]);
    let rounds = 0;
    const { code, outcome } = await work(made, (name, again) => (again ? void rounds++ : `echo ${name} > f`));
    expect([code, rounds, made.statuses().sort()]).toEqual([2, 2, ["blocked", "completed", "pending"]]);
    const blocked = made.all().find(({ status }) => status === "blocked");
    expect(outcome.findings).toContainEqual(expect.objectContaining({ task: blocked.id, path: "f" }));
    const report = await runCli(made.ws, ["report", "--exit-code"]);
    expect(report.code).toBe(2);
    expect(report.stdout).toMatch(new RegExp(`Merged: 1/3.*kept on ${blocked.branch}.*Job-c.*Commit \\w+ on`, "s"));
    expect(made.sh(`git show ${blocked.branch}:f | grep -c '^[ab]$'`)).toBe("2\n");
  });

  describe("with --proof strict and --refute", () => {
    const ONE = "exports.one = function one() { return 1; };";
    const UNTESTED = "echo 'exports.two = function two() { return 2; };' >> lib.js";

    /** The branch moves while the agent works, so its first round conflicts. The refuter's provider fails. */
    async function sentBack(mend: string) {
      const check = `node -e 'process.exit(require("./lib.js").one() === 1 ? 0 : 1)'`;
      const made = await project([job("a", check)], { "lib.js": "" });
      const refuted: string[] = [];
      function script({ entries, latest, toolNames }: SeenRequest) {
        if (toolNames.includes("counter_example")) return refuted.push(latest) && { status: 400 };
        if (latest.includes("was not merged")) return reply(bash(`sed -i '/^[<=>]/d' lib.js; ${mend}`));
        if (entries.some(({ kind }) => kind === "assistant")) return undefined;
        made.ws.put("lib.js", "exports.other = function other() { return 0; };\n");
        git(made.ws, "commit", "-am", "Other");
        made.sh("git branch -f planproof/work");
        return reply(bash(`echo '${ONE}' >> lib.js`));
      }
      const flags = ["--jobs", "1", "--proof", "strict", "--refute", "--setup", "touch installed", "--yes", "--json"];
      const { code, outcome, stderr } = await runScripted(script, ["work", ...flags], { ws: made.ws, rewrites: true });
      return { made, code, stderr, refuted, task: outcome.tasks[0] };
    }

    test("judges the whole of a change that was sent back, and nothing of the branch's or the set-up's", async () => {
      const { made, code, stderr, refuted, task } = await sentBack(":");
      expect([code, made.subjects()]).toEqual([0, ["Job-a"]]);
      expect(task.outcome).toMatchObject({
        filesChanged: ["lib.js"],
        probes: [{ name: "one", line: 2, result: "held" }],
      });
      expect(refuted[1]).toMatch(/<request>\nJob-a.*\n exports.other.*\n\+exports.one/s);
      for (const text of [stderr, made.sh("git log -1 planproof/work")])
        expect(text).toContain("refuter did not finish");
    });

    test("merges no function that no check notices", async () => {
      const { made, code, task } = await sentBack(UNTESTED);
      expect([code, task.status, made.subjects()]).toEqual([2, "blocked", []]);
      expect(task.reason).toContain("two");
    });
  });

  test("keeps what probes and the refuter said out of an engine's history", () => {
    const outcome = {
      ...failedOutcome("x".repeat(9000)),
      probes: [{ name: "said" }],
      refutation: { cutShort: "said" },
    };
    const kept = JSON.stringify(briefWork({ id: 1, outcome: { ...outcome, answer: "said" } }));
    expect([kept.includes("said"), kept.length < 3000]).toEqual([false, true]);
  });

  test("holds a task to the checks of those that an earlier run merged", async () => {
    const made = await project([job("a")]);
    await work(made, () => "touch a");
    await boardWith([job("b")], made.ws);
    const { code } = await work(made, (_, again) => (again?.includes("task #1 fails") ? "touch a" : "mv a b"));
    expect([code, made.sh("git ls-tree --name-only planproof/work")]).toEqual([0, "README.md\na\nb\n"]);
  });

  test("says so when a dependency was merged into another branch, and when a merged check is no witness", async () => {
    const made = await project([job("a")]);
    await work(made, () => "touch a");
    await boardWith([job("b", "test -f README.md", [1])], made.ws);
    const { stderr } = await work(made, () => undefined, ["--branch", "other"]);
    expect(stderr).toMatch(/wait for #1.*#2 Job-b {2}\[unproven\]/s);
  });

  test("refuses work that breaks a test only once merged, and passes over an old failure", async () => {
    const suite = `const { test } = require("node:test"), assert = require("node:assert"), { existsSync } = require("node:fs");
test("old", () => assert.fail("always"));
test("not both", () => assert(!(existsSync("a") && existsSync("b"))));`;
    const made = await project([job("a"), job("b")], { "x.test.js": suite });
    await work(made, (name, again) => (again ? undefined : `touch ${name}`), ["--suite", "node --test"]);
    expect([made.statuses().sort(), made.subjects().length]).toEqual([["blocked", "completed"], 1]);
    expect(made.all().find(({ status }) => status === "blocked").reason).toContain("not both");
  });

  test("does not merge a task that is cancelled while its merge is checked", async () => {
    const made = await project([
      job("a", "test -f a && case $PWD in */merge/*) touch ~/on; until test -f ~/go; do sleep 0.1; done; esac"),
    ]);
    const running = work(made, () => "touch a");
    await vi.waitFor(() => made.sh("test -f ~/on"), { timeout: 50_000, interval: 200 });
    cancelTask(made.board, 1);
    made.sh("touch ~/go");
    await running;
    expect([made.statuses(), made.subjects()]).toEqual([["cancelled"], []]);
  });

  test.each(["SIGKILL", "SIGINT"] as const)("goes on after %s, and repeats no merged task", async (signal) => {
    const made = await project([job("a"), job("b", undefined, [1])]);
    let child: ChildProcess;
    const stopAtB = (name) => (name === "a" ? "touch a" : child.kill(signal) && sleep(1000, undefined));
    await work(made, stopAtB, [], (started) => (child = started));
    expect(leftovers(made).length > 0).toBe(signal === "SIGKILL");
    // As if it had died between moving the branch and telling the board.
    made.board.change((tasks) => tasks.put({ ...unclaimed(tasks.get(1), "pending"), commit: undefined }));
    const asked = [];
    const { code } = await work(made, (name) => asked.push(name) && `touch ${name}`);
    expect([code, asked, made.subjects(), leftovers(made)]).toEqual([0, ["b"], ["Job-a", "Job-b"], []]);
    expect(made.get(1).commit).toBe(made.sh("git rev-parse planproof/work~").trim());
  });

  test("does a reopened task again, in the subfolder where it was written", async () => {
    const made = await project([job("a")], { "web/x": "" }, "web");
    await work(made, () => "touch a");
    await editTask(made.board, 1, { reopen: true });
    await work(made, () => "echo 2 > a", ["--no-save"]);
    expect([made.subjects().length, made.sh("git show planproof/work:web/a")]).toEqual([2, "2\n"]);
  });

  test.each([
    ["a branch that is checked out", ["--branch", "main"], /main is checked out/],
    ["a bad name", ["--branch", "a..b"], /cannot be the name/],
    ["a set-up that fails", ["--setup", "echo no registry; exit 1"], /set-up fails[\s\S]*no registry/],
    ["a bad engine", ["--engine", "http://localhost", "--remote", "origin"], /temporal:\/\/HOST/],
    ["an engine without a remote", ["--engine", "temporal://localhost"], /--engine needs --remote/],
    ["no jobs", ["--jobs", "0"], /whole number/],
  ])("says what is wrong with %s, and asks no model", async (_, flags, message) => {
    const made = await project([job("a")]);
    const { code, stderr, requests } = await work(made, () => undefined, flags);
    expect([code, stderr, requests, made.statuses()]).toEqual([1, expect.stringMatching(message), [], ["pending"]]);
  });

  test("says what to install for Temporal", async () => {
    const { code, stderr } = await runCli(scratch(), ["worker", "--engine", "temporal://127.0.0.1:1", "--remote", "x"]);
    expect([code, stderr]).toEqual([1, expect.stringContaining("npm install @temporalio/client")]);
  });

  test("needs a commit", async () => {
    const made = await boardWith([job("a")]);
    git(made.ws, "init");
    expect((await work(made, () => undefined)).stderr).toContain("Commit first");
  });
});
