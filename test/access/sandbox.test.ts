import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { describe, expect, it, onTestFinished } from "vitest";
import { openSandbox } from "../../src/access/sandbox.ts";
import { runCheck } from "../../src/checks/run.ts";
import { protectedPaths } from "../../src/system/listing.ts";
import { findProgram } from "../../src/system/processes.ts";
import { createShell } from "../../src/system/shell.ts";
import { scratch } from "../support/scratch.ts";

const canRun = spawnSync("bwrap", ["--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]).status === 0;

async function sandboxed(files = {}, { readOnly = [], network = false, withNsenter = true } = {}) {
  const ws = scratch(files);
  if (!withNsenter) symlinkSync(findProgram("bwrap", ws.env.PATH), `${ws.home}/bwrap`);
  const env = withNsenter ? ws.env : { PATH: ws.home };
  const sandbox = await openSandbox({ cwd: ws.dir, network, readOnly: () => readOnly, env });
  onTestFinished(() => sandbox.close());
  const shell = createShell({ cwd: ws.dir, env: ws.env, sandbox });
  return { ws, sandbox, shell, run: (command, timeoutMs = 30_000) => shell.run(command, { timeoutMs }) };
}

describe.skipIf(!canRun).each([true, false])("the sandbox (nsenter: %s)", (withNsenter) => {
  it("confines writes to the workspace and a temporary folder that lasts", async () => {
    const { ws, run } = await sandboxed({}, { withNsenter });
    await run(`echo a > inside; echo b > ../outside; echo c > "$HOME/outside"; echo kept > "$TMPDIR/note"`);
    expect([ws.has("inside"), ws.has("../outside"), ws.has("../home/outside")]).toEqual([true, false, false]);
    expect((await run("cat /tmp/note; ls -A /run; test -w /usr || exit 7")).output).toBe("kept\n");
    expect((await run("test -w /usr || exit 7")).exitCode).toBe(7);
  });

  it("keeps protected files, and git's hooks and settings, as they are", async () => {
    const files = { "a/b/t.js": "test", ".git/config": "config" };
    const { ws, run } = await sandboxed(files, { readOnly: ["a/b/t.js", "gone"], withNsenter });
    await run(": > a/b/t.js; rm -f a/b/t.js; mv a/b a/c; mv a z; ln a/b/t.js link && : > link; touch a/b/new");
    await run(": > .git/config; mkdir -p .git/hooks; touch .git/hooks/pre-commit .git/index; mv .git old");
    expect([ws.read("a/b/t.js"), ws.read(".git/config")]).toEqual(["test", "config"]);
    expect([ws.has("a/b/new"), ws.has(".git/index"), ws.has(".git/hooks/pre-commit")]).toEqual([true, true, false]);
  });

  it("keeps the hooks and settings of submodules and linked worktrees too", async () => {
    const kept = [
      ".git/modules/libs/a/config",
      ".git/modules/libs/a/modules/b/config",
      ".git/worktrees/w/commondir",
      ".git/worktrees/w/config.worktree",
      "libs/a/.git",
      "old/.git/config",
    ];
    const heads = ["modules/libs/a", "modules/libs/a/modules/b", "worktrees/w"].map((name) => `.git/${name}/HEAD`);
    const files = Object.fromEntries([".git/config", ...kept, ...heads].map((path) => [path, "kept"]));
    const { ws, run } = await sandboxed(
      { ...files, ".gitmodules": "\tpath = libs/a\n\tpath = old\n" },
      { withNsenter },
    );
    await run(
      `for f in ${[...kept, ...heads].join(" ")}; do echo > $f; done; touch .git/modules/libs/a/hooks/pre-commit`,
    );
    expect(kept.map((path) => ws.read(path))).toEqual(kept.map(() => "kept"));
    expect([ws.read(heads[0]), ws.has(".git/modules/libs/a/hooks/pre-commit")]).toEqual(["\n", false]);
  });

  it.each([true, false])("reaches a server outside only if asked to (network: %s)", async (network) => {
    const server = createServer((socket) => socket.end());
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    onTestFinished(() => void server.close());
    const { run } = await sandboxed({}, { network, withNsenter });
    expect((await run(`: < /dev/tcp/127.0.0.1/${server.address().port}`)).exitCode).toBe(network ? 0 : 1);
  });

  it("is not held by a background child, and ends a command that times out", async () => {
    const { ws, run } = await sandboxed({}, { withNsenter });
    expect((await run("(sleep 0.2; echo late; touch lived) & echo up")).output).toBe("up\n");
    expect((await run("trap '' TERM; sleep 1.6; touch survived", 200)).timedOut).toBe(true);
    await run("sleep 0.8");
    expect([ws.has("lived"), ws.has("survived")]).toEqual([true, false]);
  });
});

describe.skipIf(!canRun)("the sandbox", () => {
  it("locks what a glob protects, and lets a command remove what a command added", async () => {
    const ws = scratch({ "golden/a.txt": "kept" });
    const readOnly = () => protectedPaths(ws.dir, ["golden/*.txt"]);
    const sandbox = await openSandbox({ cwd: ws.dir, network: false, readOnly, env: ws.env });
    onTestFinished(() => sandbox.close());
    const run = (command) => createShell({ cwd: ws.dir, env: ws.env, sandbox }).run(command, { timeoutMs: 30_000 });
    await run("echo bent > golden/a.txt; touch golden/b.txt");
    expect([ws.read("golden/a.txt"), ws.has("golden/b.txt")]).toEqual(["kept", true]);
    await run("rm -f golden/b.txt");
    expect(ws.has("golden/b.txt")).toBe(false);
    ws.put("golden/b.txt", "the user's");
    await run("rm -f golden/*.txt");
    expect([ws.read("golden/a.txt"), ws.read("golden/b.txt")]).toEqual(["kept", "the user's"]);
  });

  it("protects thousands of files", async () => {
    const paths = Array.from({ length: 4000 }, (_, n) => `test/${n % 40}/${n}.js`);
    const files = { ...Object.fromEntries(paths.map((path) => [path, "x"])), "test/7/open.js": "x" };
    const { ws, run } = await sandboxed(files, { readOnly: paths });
    await run("echo y > test/7/open.js; : > test/7/7.js; rm -rf test/8; mv test old");
    expect(ws.read("test/7/open.js")).toBe("y\n");
    expect(paths.filter((path) => ws.read(path) !== "x")).toEqual([]);
  });

  it("protects thousands of files that stand among others, also after the user has replaced one", async () => {
    const paths = Array.from({ length: 3000 }, (_, n) => `源 码/${n % 40}/${n}.test.js`);
    const sources = Array.from({ length: 40 }, (_, n) => `源 码/${n}/open.js`);
    const files = Object.fromEntries([...paths, ...sources].map((path) => [path, "x"]));
    const { ws, run } = await sandboxed(files, { readOnly: paths });
    await run("cd 源*; echo y > 7/open.js; : > 7/7.test.js; rm -rf 8; mv 9 old");
    rmSync(`${ws.dir}/${paths[1]}`);
    ws.put(paths[1], "x");
    await run("cd 源*; : > 1/1.test.js");
    expect(ws.read("源 码/7/open.js")).toBe("y\n");
    expect(paths.filter((path) => ws.read(path) !== "x")).toEqual([]);
  });

  it("lets a check reach, and a command stop, the server of an earlier command", async () => {
    const serve = `require("net").createServer((s) => s.end()).listen(0, "127.0.0.1", function () {
      require("fs").writeFileSync("port", String(this.address().port)); })`;
    const { run, shell } = await sandboxed({ "serve.cjs": serve });
    await run("node serve.cjs & echo $! > pid; until test -s port; do sleep 0.05; done");
    const reach = () => runCheck(": < /dev/tcp/127.0.0.1/$(cat port)", { shell, timeoutMs: 9000 });
    expect((await reach()).verdict).toBe("passed");
    expect((await run("kill $(cat pid); while kill -0 $(cat pid); do sleep 0.05; done", 5000)).timedOut).toBe(false);
    expect((await reach()).verdict).toBe("failed");
  });

  it("ends what still runs when it is closed", async () => {
    const { ws, run, sandbox } = await sandboxed();
    await run("(sleep 0.5; touch survived) &");
    await sandbox.close();
    await new Promise((resolve) => setTimeout(resolve, 800));
    expect(existsSync(`${ws.dir}/survived`)).toBe(false);
  });
});

describe.skipIf(process.platform !== "linux")("where no sandbox can be had", () => {
  const open = (ws) => openSandbox({ cwd: ws.dir, network: false, readOnly: () => [], env: { PATH: ws.dir } });

  it("says what to install", () => expect(open(scratch())).rejects.toThrow("apt install bubblewrap"));

  it("passes on bubblewrap's own complaint", async () => {
    const ws = scratch({ bwrap: "#!/bin/sh\necho 'bwrap: no permission' >&2; exit 1\n" });
    chmodSync(`${ws.dir}/bwrap`, 0o755);
    await expect(open(ws)).rejects.toThrow(/no permission.*user namespaces/);
  });
});
