import { execFileSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { type Scratch, scratch } from "../../support/scratch.ts";
import { call, openChat, setStatus } from "../../support/terminal.ts";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const write = (path: string, content: string) => call("write_file", { path, content });
const gitIn =
  (ws: Scratch) =>
  (...args: string[]) =>
    execFileSync("git", args, { cwd: ws.dir, env: ws.env, encoding: "utf8" });

describe("seeing", () => {
  const failing = [{ calls: [call("bash", { command: "seq 101 140; exit 3" })] }, { text: "It failed." }];

  it("shows the end of a command's output, and all of it on Ctrl-O", async () => {
    const chat = await openChat(scratch(), failing, { args: ["--yes", "run it"] });
    await chat.sees(/exit code 3\n {2}│ … 30 more lines · Ctrl-O shows all\n {2}│ 131\n[\s\S]*│ 140\s+It failed/);
    chat.press("C-o");
    await chat.until(() => expect(chat.history()).toMatch(/exit code 3\n {2}│ 101\n {2}│ 102/));
    chat.press("C-o");
    await chat.sees("30 more lines");
  });

  it("shows all of it on /output where the terminal has no keys", async () => {
    const chat = await openChat(scratch(), failing, { args: ["--yes", "run it"], env: { TERM: "dumb" } });
    await chat.sees(/\/output shows all[\s\S]*It failed/);
    chat.say("/output");
    await chat.until(() => expect(chat.history()).toMatch(/│ 101\n {2}│ 102/));
  });

  it("shows the change so far while a command runs, whose work still counts as the model's", async () => {
    const ws = scratch();
    const command = "touch ../began; until [ -e ../go ]; do sleep 0.05; done; echo seal > b.txt";
    const script = [{ calls: [write("a.txt", "otter\n")] }, { calls: [call("bash", { command })] }, { text: "Done." }];
    const chat = await openChat(ws, script, { args: ["--yes", "--plan", "off", "Write two files."], rows: 50 });
    await chat.until(() => expect(ws.has("../began")).toBe(true));
    chat.say("/diff");
    await chat.sees(/› \/diff\s+a\.txt \+1 -0/);
    ws.put("../go", "");
    await chat.sees("Done.");
    chat.say("/diff");
    await chat.sees("b.txt +1 -0");
  });

  it("shows, takes back and commits two jobs, and leaves what is staged", async () => {
    const ws = scratch({ "mine.txt": "mine\n" });
    const git = gitIn(ws);
    git("init", "-q");
    git("config", "user.name", "Test");
    git("config", "user.email", "test@example.com");
    git("add", ".");
    const tasks = ["a", "b"].map((name) => ({ text: `Write ${name}`, check: `test -f ${name}.txt` }));
    const script = [
      { calls: [call("todo_create", { tasks }), write("a.txt", "otter\n"), setStatus(1, "completed")] },
      { calls: [write("b.txt", "walrus\n"), setStatus(2, "completed")] },
      { text: "Both written." },
      { calls: [write("c.txt", "seal\n")] },
      { text: "One more." },
    ];
    const chat = await openChat(ws, script, { args: ["--yes", "Write two files. Be quick."], rows: 50 });
    const enter = async (text: string, result: RegExp) => {
      await chat.idle();
      chat.say(text);
      await chat.sees(result);
    };
    await chat.sees("Both written.");
    await enter("/diff 2", /› \/diff 2\s+b\.txt \+1 -0[\s\S]*\+walrus/);
    await enter("/undo 2", /Undone: b\.txt\nOpen again: #2/);
    expect(git("status", "--porcelain")).toBe("A  mine.txt\n?? a.txt\n");
    await enter("/undo", /taken back: b\.txt/);
    await enter("and c", /One more/);
    await enter("/commit", /a\.txt\n {2}b\.txt\n {2}c\.txt\nMessage\n {2}│ Write two files\n[\s\S]*Commit this\?/);
    await chat.choose("Commit this?", "1");
    await chat.sees("3 files changed");
    expect(git("log", "--format=%B")).toMatch(/^Write two files\n\nStatus: \w+[\s\S]*#2 Write b[\s\S]*test -f b\.txt/);
    expect(git("status", "--porcelain")).toBe("A  mine.txt\n");
    await enter("/commit", /Nothing to commit/);
  });

  it("adds up the cost over a resume, and calls an unknown one unknown", async () => {
    const ws = scratch();
    const reply = [{ text: "Hello." }];
    const chat = await openChat(ws, reply, { args: ["--price", "1000,1000", "hi"] });
    await chat.sees(/· \$\d+\.\d\d · context/);
    const [figures = ""] = /↑.*\$[\d.]+/.exec(chat.screen()) ?? [];
    chat.press("C-d");
    await chat.sees("exit code 0");
    const again = await openChat(ws, reply, { args: ["--continue"] });
    await again.sees(figures);
    again.say("again");
    await again.sees("· cost unknown ·");
  });
});

describe("saying", () => {
  it("runs a !command without a question, and gives its output with the next message", async () => {
    const chat = await openChat(scratch(), [{ text: "I see." }]);
    await chat.idle();
    chat.say("!echo $((6 * 7))th; exit 2");
    await chat.sees(/│ 42th\n {2}exit code 2/);
    await chat.idle();
    expect(chat.server.requests).toEqual([]);
    chat.say("why?");
    await chat.sees("I see.");
    expect(chat.server.requests[0]?.latest).toMatch(/exit_code="2">\n42th[\s\S]*why\?/);
  });

  it("completes @path, attaches a file and an image, and sends nothing if one cannot be attached", async () => {
    const ws = scratch({ "src/deep/my notes.md": "otters hold hands\n", ".env": "KEY=1\n" });
    ws.put("shot.png", Buffer.from(PIXEL, "base64"));
    const chat = await openChat(ws, [{ text: "Read." }]);
    await chat.idle();
    chat.type("see @notes");
    await chat.sees("src/deep/my notes.md");
    chat.press("Tab");
    await chat.sees('see @"src/deep/my notes.md"');
    chat.say("和@shot.png的内容, a@b.c @src.js @Override.");
    await chat.sees(/attached src\/deep\/my notes\.md\n {2}attached shot\.png\s+Read\./);
    expect(chat.server.requests[0]?.latest).toContain("otters hold hands");
    expect(JSON.stringify(chat.server.requests[0]?.body)).toContain(PIXEL);
    await chat.idle();
    chat.say("read @.env please");
    await chat.sees(/Not sent, since @\.env[\s\S]*─\n read @\.env please/);
    expect(chat.server.requests).toHaveLength(1);
  });

  it("offers Markdown commands and skills, with arguments", async () => {
    const ws = scratch({
      ".claude/commands/db/fix.md": "---\ndescription: Mend a table\nargument-hint: [table] [how]\n---\nMend $1 by $2.",
      ".claude/commands/commit.md": "Write a commit message.",
      ".claude/skills/ship/SKILL.md":
        "---\ndescription: Ship\ndisable-model-invocation: true\n---\nShip $ARGUMENTS now.",
    });
    const chat = await openChat(ws, [{ text: "One." }, { text: "Two." }, { text: "Three." }]);
    await chat.idle();
    chat.type("/db");
    await chat.sees(/db:fix +Mend a table/);
    chat.say(':fix users "adding a key"');
    await chat.sees(/› \/db:fix users "adding a key"\s+One\./);
    chat.say("/ship v2");
    await chat.sees("Two.");
    chat.say("/project:commit briefly");
    await chat.sees("Three.");
    expect(chat.server.requests.map(({ latest }) => latest)).toEqual([
      "Mend users by adding a key.",
      expect.stringMatching(/skills\/ship\/ [\s\S]*Ship v2 now\.$/),
      "Write a commit message.\n\nbriefly",
    ]);
    await chat.idle();
    chat.press("C-d");
    await chat.sees("exit code 0");
    await (await openChat(ws, [], { args: ["--continue"] })).sees(/› \/ship v2\s+Two\./);
  });
});

describe("background processes", () => {
  it("are listed, read and stopped, and the rest are named at the end", async () => {
    const start = (command: string) => call("bash", { command });
    const script = [
      { calls: [start("(sleep 0.3; echo listening on $((40 * 2)); exec sleep 20) &"), start("sleep 21 &")] },
    ];
    const chat = await openChat(scratch(), script, { args: ["--yes", "serve it"] });
    await chat.sees("/jobs: 2");
    chat.say("/jobs");
    await chat.sees(/1 {2}running \(pid [\d ]+\) {2}\(sleep 0\.3.*\n2 {2}running/);
    await chat.until(() => {
      chat.say("/jobs 1");
      expect(chat.screen()).toContain("│ listening on 80");
    });
    chat.say("/jobs stop 1");
    await chat.sees(/1 {2}ended[\s\S]*\/jobs: 1/);
    chat.press("C-d");
    await chat.sees(/Still running.*\n2 {2}running \(pid \d+\) {2}sleep 21 &[\s\S]*exit code 0/);
    process.kill(Number(/Still running.*\n.*pid (\d+)/.exec(chat.screen())?.[1]));
  });
});

describe("finding", () => {
  it("lists conversations and models, knows /plan, and suggests only what is near, in Chinese", async () => {
    const env = {
      LANG: "zh_CN.UTF-8",
      DEEPSEEK_API_KEY: "sk-dummy-key-for-a-test",
      DEEPSEEK_BASE_URL: "http://127.0.0.1:9",
    };
    const chat = await openChat(scratch(), [{ text: "海獭会牵手。" }], { args: ["讲讲海獭"], env });
    const enter = async (text: string, result: RegExp) => {
      await chat.idle();
      chat.say(text);
      await chat.sees(result);
    };
    await chat.sees("海獭会牵手");
    await enter("/clear", /继续对话/);
    await enter("/plan", /用法：\/todo add/);
    await enter("/deploy", /没有 \/deploy 这个命令。\/help/);
    await enter("/resume", /1\. [\d: -]+ 讲讲海獭 · /);
    await chat.choose("回到哪段对话", "1");
    await chat.sees(/› 讲讲海獭\s+海獭会牵手。\s+对话从这里继续/);
    await enter("/model", /1\. compat\/scripted（当前）\n +2\. deepseek\/\S+\n +3\. 输入其他/);
    await chat.choose("使用哪个模型", "2");
    await chat.sees(/deepseek\/\S+ +↑/);
  });
});
