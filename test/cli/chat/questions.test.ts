import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { scratch } from "../../support/scratch.ts";
import { call, openChat, openTerminal, setStatus } from "../../support/terminal.ts";

const bash = (command: string) => ({ calls: [call("bash", { command })] });
const write = (path: string, content = "hi\n") => ({ calls: [call("write_file", { path, content })] });

describe("permission", () => {
  it("shows the whole command, and passes a refusal's note to the model", async () => {
    const ws = scratch();
    const command = `touch made ${"x".repeat(100)}END\r\x1b[2Kls`;
    const chat = await openChat(ws, [bash(command)], { args: ["make a file"], columns: 40 });
    await chat.choose("Run it?", "2");
    await chat.sees("do instead");
    expect(chat.history().replace(/\n +↪ /g, "")).toContain(`${"x".repeat(100)}END<U+000D><U+001B>[2Kls`);
    chat.say("请不要动文件");
    await chat.sees("All done.");
    expect(ws.has("made")).toBe(false);
    expect(chat.server.requests[1]?.latest).toContain("请不要动文件");
  });

  it("asks no more after always", async () => {
    const ws = scratch();
    const chat = await openChat(ws, [write("a.txt"), write("a.txt", "ho\n")], { args: ["write it twice"] });
    await chat.choose("Make this edit?", "2");
    await chat.sees(/-hi\n +\+ho[\s\S]*All done/);
    expect(ws.read("a.txt")).toBe("ho\n");
  });

  it("is not given by keys that were meant for a message", async () => {
    const ws = scratch();
    const { promise, resolve } = deferred();
    const chat = await openChat(ws, (_, index) => (index === 0 ? promise.then(() => bash("touch made")) : undefined), {
      args: ["make a file"],
    });
    await chat.sees("Working");
    chat.type("see item ");
    await chat.sees("see item");
    resolve();
    await chat.sees("Run it?");
    chat.say("1");
    await chat.sees("next round: see item 1");
    expect(ws.has("made")).toBe(false);
    await chat.choose("Run it?", "Escape");
    await chat.sees("Stopped.");
    expect(ws.has("made")).toBe(false);
  });
});

function deferred() {
  let resolve = () => {};
  const promise = new Promise<void>((done) => {
    resolve = done;
  });
  return { promise, resolve };
}

describe("review", () => {
  const proposal = { calls: [call("todo_create", { tasks: [{ text: "Draft it", check: "test -f a.txt" }] })] };

  it("turns one plan down and accepts the next, which permits its check", async () => {
    const script = [proposal, { text: "Ready?" }, proposal, { calls: [setStatus(1, "completed")] }];
    const chat = await openChat(scratch({ "a.txt": "" }), script, { args: ["--review-plan", "plan it out"] });
    await chat.choose("Go ahead with this plan?", "3");
    await chat.sees("do instead");
    chat.say("too early");
    await chat.sees("Ready?");
    await chat.idle();
    expect(chat.server.requests[1]?.latest).toContain("too early");
    chat.say("now");
    await chat.choose("Go ahead with this plan?", "Enter");
    await chat.sees("✓ check #1 passed");
  });

  it("takes the plan as it was edited in $EDITOR", async () => {
    const env = { EDITOR: "perl -pi -e s/Draft/Polish/" };
    const chat = await openChat(scratch(), [proposal], { args: ["--review-plan", "plan it out"], env });
    await chat.choose("Go ahead with this plan?", "2");
    await chat.choose("Your version of the plan", "1");
    await chat.sees("⬚ #1 Polish it");
  });

  it.each([
    ["1", "Status: needs_review"],
    ["2", "Status: unverified"],
  ])("shows a flagged test as a diff; answer %s ends in %s", async (key, status) => {
    const ws = scratch({ "test/a.test.js": "expect(sum).toBe(3);\n" });
    const script = [write("test/a.test.js", "expect(sum).toBe(4);\n")];
    const chat = await openChat(ws, script, { args: ["--allow", "edit:**", "fix the sum"] });
    await chat.sees(/-expect\(sum\).toBe\(3\);\s+\+expect\(sum\).toBe\(4\);\s+Accept this change/);
    await chat.choose("Accept this change", key);
    await chat.sees(status);
  });
});

describe("asking once", () => {
  const tasks = ["a", "b"].map((name) => ({ text: `Find ${name}`, check: `test -f ${name}.txt` }));
  const files = { "a.txt": "", "b.txt": "", "package.json": '{"scripts":{"test":"node -e 0"}}' };

  it("covers a plan's checks and the suite, also when the model runs one itself", async () => {
    const script = [
      { calls: [call("todo_create", { tasks })] },
      bash("test -f a.txt"),
      write("c.txt"),
      { calls: [setStatus(1, "completed"), setStatus(2, "completed")] },
    ];
    const chat = await openChat(scratch(files), script, { args: ["--allow", "edit:**", "find them"] });
    await chat.sees(/1\. Find a[\s\S]*test -f a\.txt[\s\S]*2\. Find b[\s\S]*test -f b\.txt[\s\S]*│ npm test/);
    await chat.choose("May these checks run?", "1");
    await chat.sees(/npm test[\s\S]*Status: /);
  });

  it("goes through the checks one by one on request", async () => {
    const chat = await openChat(scratch(files), [{ calls: [call("todo_create", { tasks })] }], { args: ["find them"] });
    await chat.choose("May these checks run?", "2");
    await chat.choose("May this check run?", "1");
    await chat.sees(/allowed\s+A check that the model wrote\s+│ test -f b\.txt/);
  });

  it("covers an edit to a test, and the model is told that it is accepted", async () => {
    const ws = scratch({ "test/a.test.js": "expect(sum).toBe(3);\n" });
    const chat = await openChat(ws, [write("test/a.test.js", "expect(sum).toBe(4);\n")], { args: ["fix the sum"] });
    await chat.sees("Yes also accepts the change");
    await chat.choose("Make this edit?", "1");
    await chat.sees("Status: unverified");
    expect(chat.server.requests[1]?.latest).toContain("accepted your change to test/a.test.js");
    expect(chat.server.requests[1]?.latest).not.toMatch(/undo|flagged for/i);
  });
});

describe("starting", () => {
  it("stores a key for the user alone, never shows it, and goes on to the request", async () => {
    const ws = scratch();
    const env = { PLANPROOF_MODEL: "", COMPAT_BASE_URL: "" };
    const chat = await openChat(ws, [], { args: ["a first request"], env });
    await chat.choose("No model is set up", "7");
    await chat.sees("address");
    chat.say("nonsense");
    await chat.sees("An address starts with");
    chat.say(chat.server.url);
    await chat.sees("API key");
    chat.paste("sk-dummy-123456\n");
    await chat.sees("•••");
    chat.press("Enter");
    await chat.sees("model's name");
    chat.say("scripted");
    await chat.sees("All done.");
    const config = join(ws.env.PLANPROOF_HOME, "config.json");
    expect(statSync(config).mode & 0o777).toBe(0o600);
    expect(readFileSync(config, "utf8")).toContain("compat/scripted");
    expect(chat.server.requests[0]?.headers.authorization).toBe("Bearer sk-dummy-123456");
    expect(chat.raw()).not.toContain("sk-dummy");
  });

  it("keeps a key that /model setup has just stored out of tool results", async () => {
    const ws = scratch({ "notes.txt": "my key is sk-dummy-123456\n" });
    const chat = await openChat(ws, [{ calls: [call("read_file", { path: "notes.txt" })] }]);
    await chat.idle();
    chat.say("/model setup");
    await chat.choose("Which provider?", "7");
    for (const [question, answer] of [
      ["address", chat.server.url],
      ["API key", "sk-dummy-123456"],
      ["model's name", "other"],
    ]) {
      await chat.sees(question);
      chat.say(answer);
    }
    await chat.sees("The model is compat/other");
    chat.say("read the notes");
    await chat.sees("All done.");
    expect(chat.server.requests[1]?.latest).toContain("my key is [redacted]");
  });

  it("hides the key with TERM=dumb too", async () => {
    const ws = scratch();
    const terminal = openTerminal(ws, { env: { TERM: "dumb" } });
    await terminal.until(() => {
      if (terminal.screen().trimEnd().endsWith("Type a number:")) terminal.say("3");
      expect(terminal.screen()).toMatch(/Paste your API key.*\n>/);
    });
    terminal.say("sk-dummy-123456");
    await terminal.sees("The model (Enter for");
    // A line end within 100 ms of the key's is read as the second half of a CRLF.
    await terminal.until(() => {
      terminal.press("Enter");
      expect(terminal.screen()).toContain("deepseek/deepseek-flash");
    });
    expect(readFileSync(join(ws.env.PLANPROOF_HOME, "config.json"), "utf8")).toContain('"sk-dummy-123456"');
    expect(terminal.raw()).not.toContain("sk-dummy");
  });

  it("offers the demo", async () => {
    const terminal = openTerminal(scratch());
    await terminal.choose("No model is set up", "8");
    await terminal.sees("The model is scripted");
  });

  it("asks before it takes a permission from the folder's files", async () => {
    const ws = scratch({ "planproof.json": '{"allow": ["touch *"]}' });
    const wary = await openChat(ws, [bash("touch made")], { args: ["make a file"] });
    await wary.sees('planproof.json: allow = ["touch *"]');
    await wary.choose("Do you trust", "Enter");
    await wary.sees("Run it?");
    wary.hangUp();
    const trusting = await openChat(ws, [bash("touch made")], { args: ["make a file"] });
    await trusting.choose("Do you trust", "3");
    await trusting.sees("All done.");
    expect(ws.has("made")).toBe(true);
  });
});
