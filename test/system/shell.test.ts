import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { build } from "tsdown";
import { describe, expect, it } from "vitest";
import { collectOutput } from "../../src/system/command-output.ts";
import { redact } from "../../src/system/secrets.ts";
import { createShell } from "../../src/system/shell.ts";
import { bashTool } from "../../src/tools/bash.ts";
import { scratch } from "../support/scratch.ts";

const KEY = "dummy-key-0123456789";

function setUp(env = {}, files = {}) {
  const ws = scratch(files);
  const shell = createShell({ cwd: ws.dir, env: { ...ws.env, ...env }, secrets: [KEY, "no"] });
  return { ws, shell, run: (command, options = {}) => shell.run(command, { timeoutMs: 20_000, ...options }) };
}

const BEATING = "trap '' TERM; while :; do echo . >> beats; sleep 0.05; done";

async function expectNoBeats(ws) {
  await sleep(200);
  const beats = ws.read("beats");
  await sleep(300);
  expect(ws.read("beats")).toBe(beats);
}

describe("a command", () => {
  it("gives both streams in order, and its exit code, with no input", async () => {
    const result = await setUp().run("echo 1; echo 2 >&2; cat; echo 3 > /dev/stderr; printf $X; exit 7", {
      env: { X: "4" },
    });
    expect(result).toMatchObject({ output: "1\n2\n3\n4", exitCode: 7, timedOut: false });
  });

  it.each([
    ["kill -9 $$", 137],
    ["kill -9 0", 137],
    ["kill 0", 143],
    ["exec >&- 2>&-; exit 3", 3],
    ["--version", 127],
  ])("%j ends with %i", async (command, code) => expect((await setUp().run(command)).exitCode).toBe(code));

  it.each([
    ["git commit --allow-empty", /problem with the editor/],
    ["git commit -q --allow-empty -m 2 && git rebase -i HEAD~1", /problem with the editor/],
    ["echo url=https://example.invalid | git credential fill", /terminal prompts disabled/],
    ["echo shown | $PAGER", /^shown$/m],
  ])("%j waits for no one", async (command, output) => {
    const waiting = ["GIT_EDITOR", "GIT_SEQUENCE_EDITOR", "GIT_ASKPASS", "SSH_ASKPASS", "PAGER"];
    const { run } = setUp(Object.fromEntries(waiting.map((name) => [name, "./wait"])), {
      wait: "#!/bin/sh\nsleep 60\n",
    });
    const start = "chmod +x wait; git init -q; git config user.name a; git config user.email a@b";
    const result = await run(`${start}; git commit -q --allow-empty -m 1; ${command}`, { timeoutMs: 10_000 });
    expect(result).toMatchObject({ timedOut: false, output: expect.stringMatching(output) });
  });

  it("sees no key, and shows none", async () => {
    const { run } = setUp({ OPENAI_API_KEY: "x", HEADER: `Bearer ${KEY}`, PLAIN: "no" }, { file: KEY });
    const { output } = await run("env; cat file");
    expect(output).not.toMatch(/OPENAI|HEADER|dummy/);
    expect(output).toMatch(/PLAIN=no.*\[redacted\]$/s);
    expect(redact("no key", ["no", ""])).toBe("no key");
  });

  it("shows no key that became known after the shell was made", async () => {
    const ws = scratch({ file: KEY });
    const secrets = [];
    const shell = createShell({ cwd: ws.dir, env: ws.env, secrets });
    secrets.push(KEY);
    expect((await shell.run("cat file", { timeoutMs: 20_000 })).output).toBe("[redacted]");
  });

  it("is readable in GBK, beside UTF-8 and colour codes", async () => {
    const { output } = await setUp().run(String.raw`printf '\304\343\272\303\r\n\033[31m世界\033[0m\n'`);
    expect(output).toBe("你好\n世界\n");
  });

  it("has a flood cut between characters, and says how much is missing", async () => {
    const { output } = await setUp().run("yes 😀 | head -c 5000000; printf end", { maxOutput: 1001 });
    const [first, missing, last] = output.split(/\n\[… (\d+) bytes left out …\]\n/);
    expect(first + last).toMatch(/^[😀\n]{600,700}end$/u);
    expect(Buffer.byteLength(first + last) + Number(missing)).toBe(5_000_003);
  });

  it("has one long line of Chinese cut without garbling it or showing half a key", () => {
    for (let shift = 0; shift < 30; shift++) {
      const output = collectOutput(200, [KEY]);
      output.add(Buffer.from("x".repeat(shift) + `汉字${KEY}`.repeat(2000)));
      expect(output.text()).toMatch(/^x*汉字\[redacted\]/);
      expect(output.text()).not.toMatch(/\ufffd|dummy|6789/);
    }
  });

  it("has its whole group ended by a time-out, though SIGTERM is ignored", async () => {
    const { ws, run } = setUp();
    const result = await run(`echo begun; (${BEATING}) & wait`, { timeoutMs: 400 });
    expect(result).toMatchObject({ timedOut: true, exitCode: null, output: "begun\n" });
    await expectNoBeats(ws);
  });

  it("is ended by an abort, whose reason is thrown", async () => {
    const { ws, run } = setUp();
    const abort = new AbortController();
    const running = run(BEATING, { signal: abort.signal });
    await expect.poll(() => ws.has("beats")).toBe(true);
    abort.abort(new Error("stop"));
    await expect(running).rejects.toThrow("stop");
    await expectNoBeats(ws);
  });

  it("says why it cannot be started", async () => {
    const { ws, run } = setUp();
    await expect(run("echo \0")).rejects.toThrow("NUL");
    await expect(run("#".repeat(200_000))).rejects.toThrow("Put it in a file");
    rmSync(ws.dir, { recursive: true });
    await expect(run("ls")).rejects.toThrow(`${ws.dir} does not exist`);
  });
});

describe("when the harness is gone", () => {
  async function harness(command) {
    const ws = scratch();
    await build({ config: false, entry: "src/system/shell.ts", outDir: ws.home, logLevel: "silent", dts: false });
    const code = `import { createShell } from "${ws.home}/shell.mjs";
      await createShell({ cwd: "." }).run(process.argv[1], { timeoutMs: 60000 });`;
    return {
      ws,
      child: spawn(process.execPath, ["--input-type=module", "-e", code, command], { cwd: ws.dir, env: ws.env }),
    };
  }

  it("a background child has not held it, and can still write", async () => {
    const { ws, child } = await harness(
      "(until test -f go; do sleep 0.05; done; seq 99999 && seq 99999 && touch lived) &",
    );
    expect(await once(child, "close")).toEqual([0, null]);
    ws.put("go", "");
    await expect.poll(() => ws.has("lived"), { timeout: 9000 }).toBe(true);
  });

  it("a foreground command does not outlive kill -9", async () => {
    const { ws, child } = await harness(BEATING);
    await expect.poll(() => ws.has("beats"), { timeout: 9000 }).toBe(true);
    child.kill("SIGKILL");
    await once(child, "close");
    await expectNoBeats(ws);
  });
});

describe("the bash tool", () => {
  const call = (input) => bashTool(setUp().shell).run(input, { signal: new AbortController().signal, callId: "1" });

  it("shows a non-zero exit as an ordinary result", async () => {
    expect(await call({ command: "echo no; exit 3" })).toBe("no\n(exit code 3)");
    expect(await call({ command: "true" })).toBe("(no output)");
  });

  it("throws after a time-out, with the output so far", async () => {
    await expect(call({ command: "echo begun; sleep 9", timeout_s: "0.4" })).rejects.toThrow(/timed out.*begun/s);
  });
});
