import { describe, expect, it } from "vitest";
import { scratch } from "../../support/scratch.ts";
import { call, openChat, setStatus } from "../../support/terminal.ts";

const plan = (...tasks: unknown[]) => call("todo_create", { tasks });

describe("a conversation in a terminal", () => {
  it("prepares a meeting in Chinese over several turns, with the plan in view", async () => {
    const ask = (question: string) => call("ask_user", { question });
    const script = [
      { calls: [plan("确定时间 📅", "收集议题", "整理议程"), setStatus(1, "in_progress"), ask("周会定在什么时候？")] },
      { text: "有哪些议题？", calls: [setStatus(1, "completed"), setStatus(2, "in_progress"), ask("有哪些议题？")] },
      { calls: [setStatus(2, "completed"), setStatus(3, "completed")] },
      { text: "## 议程\n\n- **周二** 发布计划" },
    ];
    const chat = await openChat(scratch(), script, { env: { LANG: "zh_CN.UTF-8" } });
    await chat.sees("暂无计划");
    chat.say("帮我准备下周的周会");
    await chat.sees("周会定在什么时候？");
    await chat.sees(/计划 ░+ 0% 0\/3\n▶ #1 确定时间 📅\n⬚ #2 收集议题\n⬚ #3 整理议程\n─/);
    await chat.idle();
    chat.say("周二上午十点");
    await chat.sees(/33% 1\/3\n✓ #1 确定时间 📅\n▶ #2/);
    await chat.idle();
    expect(chat.screen().match(/有哪些议题/g)).toHaveLength(1);
    chat.say("发布计划");
    await chat.sees(/- 周二 发布计划[\s\S]*100% 3\/3[\s\S]*暂无计划/);
    expect(chat.server.requests[1]?.latest).toContain("周二上午十点");
    expect(chat.server.faults).toEqual([]);
  });

  it("stops a running check on Esc, keeps the plan, and shows both again with --continue", async () => {
    const ws = scratch();
    const script = [
      { text: "On it.", calls: [plan({ text: "Wait", check: "sleep 60 && test -f x" }), setStatus(1, "completed")] },
    ];
    const chat = await openChat(ws, script, { args: ["--yes", "do the slow thing"] });
    await chat.sees(/#1 Wait \[checking [1-9]s\]/);
    chat.say("one more thing");
    await chat.sees("next round: one more thing");
    chat.press("Escape");
    await chat.sees(/Stopped\. The plan is kept\.[\s\S]*#1 Wait\n─+\n one more thing/);
    chat.press("C-c", "C-d");
    await chat.sees(/planproof --resume \S+\s+exit code 0/);
    const again = await openChat(ws, [], { args: ["--continue"] });
    await again.sees(/› do the slow thing\s+On it\.[\s\S]*goes on from here[\s\S]*#1 Wait/);
    again.press("Up");
    await again.sees(/─\n do the slow thing/);
  });

  it("stops a streaming reply on Ctrl-C, and voids the text of a failed attempt", async () => {
    const script = [
      { text: "A false start", fail: "reset" as const },
      { text: "Half a reply", fail: "hang" as const },
    ];
    const chat = await openChat(scratch(), script, { args: ["talk to me"] });
    await chat.sees("Half a reply");
    chat.press("C-c");
    await chat.sees(/Half a reply\s+Stopped\./);
    expect(chat.screen()).not.toContain("A false start");
  });

  it("gives the model, at the next round, what is typed during a turn", async () => {
    const ws = scratch();
    const script = [{ calls: [call("bash", { command: "until test -f go; do sleep 0.05; done" })] }];
    const chat = await openChat(ws, script, { args: ["--yes", "wait for it"] });
    await chat.sees("bash until");
    chat.say("use tabs");
    await chat.sees("next round: use tabs");
    ws.put("go", "");
    await chat.sees(/› use tabs\s+All done/);
    expect(chat.server.requests[1]?.latest).toContain("use tabs");
  });

  it("fits 40 columns, folds a long plan and survives a resize", async () => {
    const tasks = Array.from({ length: 15 }, (_, index) => `第${index + 1}项：核对供应商提交的全部材料 🎉 并记录差异`);
    const done = [1, 2, 3, 4, 5, 6].map((id) => setStatus(id, "completed"));
    const script = [{ calls: [plan(...tasks), ...done, setStatus(7, "in_progress")] }, { text: "Your turn." }];
    const chat = await openChat(scratch(), script, { args: ["make a plan"], columns: 40, rows: 24 });
    await chat.sees(/Your turn\.\s+Plan █+░+ 40% 6\/15\n↑ \d more[\s\S]*▶ #7 +第7项[\s\S]*↓ \d more\n─{40}\n/);
    chat.tmux("resize-window", "-x", "100", "-y", "50");
    await chat.sees(/⬚ #15 第15项：核对供应商提交的全部材料 🎉 并记录差异\n─{100}\n/);
    expect(chat.history().match(/Your turn/g)).toHaveLength(1);
  });

  it("sends a paste and a message of several lines whole", async () => {
    const chat = await openChat(scratch(), [{ text: "Got it." }]);
    const pasted = Array.from({ length: 30 }, (_, index) => `第 ${index} 行`).join("\n");
    await chat.idle();
    chat.type("see:");
    chat.press("C-j");
    chat.paste(pasted);
    await chat.sees("[paste #1");
    chat.press("Enter");
    await chat.sees("Got it.");
    expect(chat.server.requests.map(({ latest }) => latest)).toEqual([`see:\n${pasted}`]);
  });

  it("lets no control character of the model's through, and no colour with NO_COLOR", async () => {
    const script = [{ text: "# Title\n\na\x1b]0;title\x07b\x1b[31mc\x9b2J **end**" }];
    const chat = await openChat(scratch(), script, { args: ["say something"], env: { NO_COLOR: "1" } });
    await chat.until(() => expect(chat.raw()).toContain("abc end"));
    expect(chat.raw()).not.toMatch(/\]0;title|\x9b|\[(3\d|1|2)m/);
  });

  it("edits the plan, sets a goal, verifies, changes the model and starts again by command", async () => {
    const chat = await openChat(scratch({ "done.txt": "" }), [], { rows: 40 });
    for (const [command, result] of [
      ["/todo add Write it check: test -f done.txt", "⬚ #1 Write it"],
      ["/todo cancel 1 not now", "#1 Write it (not now) [cancelled]"],
      ["/todo reopen 1", /open again[\s\S]*⬚ #1 Write it\n/],
      ["/goal test -f missing", "goal: test -f missing"],
      ["/verify", "Status: incomplete"],
      ["/model compat/other", /compat\/other +↑/],
      ["/model deepseek", "no API key for deepseek"],
      ["/compact", "nothing to summarise"],
      ["/skills", "No skills"],
      ["/gaol x", "Did you mean /goal?"],
      ["/hel", "start a new conversation"],
      ["/clear", /^Planproof[\s\S]*No plan yet\n/],
    ] as const) {
      await chat.idle();
      chat.type(command);
      if (command === "/hel") await chat.sees("list the commands and keys");
      chat.press("Enter");
      await chat.sees(result);
    }
    expect(chat.server.requests).toEqual([]);
  });

  it("shows a plan file as the plan, offers the board, and shows each thing that is remembered", async () => {
    const ws = scratch({ "PLAN.md": "- [ ] Book the room\n" });
    const script = [
      { calls: [call("save_user_profile", { section: "Role", content: "Leads the data team" })] },
      { text: "Noted." },
    ];
    const chat = await openChat(ws, script, {
      args: ["--plan-file", "PLAN.md", "--board", "--profile", "assistant", "--yes"],
    });
    await chat.sees("⬚ #1 Book the room");
    chat.say("I lead the data team");
    await chat.sees(/Remembered: Role\s+Leads the data team[\s\S]*Noted\./);
    expect(chat.server.requests[0]?.toolNames).toContain("board_add");
    const next = await openChat(ws, []);
    await next.sees("Remembered: Role · 1 earlier conversation");
    next.say("/memory");
    await next.sees("Leads the data team");
  });

  it("takes a command that arrives in a burst as it was typed, not as it was being completed", async () => {
    const chat = await openChat(scratch(), []);
    await chat.idle();
    chat.type("/");
    await chat.sees("show the plan");
    chat.type("goal test -f a\r");
    await chat.sees("goal: test -f a\n");
  });

  it("shows a command's exit code, takes a full-width slash, and says what to do about a model without a key", async () => {
    const script = [{ calls: [call("bash", { command: "exit 3" })] }];
    const chat = await openChat(scratch(), script, { args: ["--yes", "try the command"] });
    await chat.sees(/→ bash exit 3 +exit code 3[\s\S]*All done/);
    await chat.idle();
    chat.say("／model anthropic");
    await chat.sees(/no API key[\s\S]*The model is compat\/scripted[\s\S]*\/model setup/);
    chat.say("/model nope/x");
    await chat.sees("/model must be PROVIDER/ID");
  });

  it("shows a sub-agent at work, and the status that it ended with", async () => {
    const ws = scratch();
    const script = [
      { calls: [call("delegate", { prompt: "Look around", tools: ["bash"] })] },
      { calls: [call("bash", { command: "until test -f ../go; do sleep 0.05; done" })] },
    ];
    const chat = await openChat(ws, script, { args: ["--yes", "find something out"] });
    await chat.sees(/delegate Look around.*\n +↳ bash until/);
    ws.put("../go", "");
    await chat.sees(/→ delegate Look around +answered/);
  });

  it("replaces the history with a summary on /compact", async () => {
    const script = [{ text: "A long answer. ".repeat(50) }, { text: "The gist of it." }];
    const chat = await openChat(scratch(), script, { args: ["tell me a story"] });
    await chat.sees("A long answer");
    await chat.idle();
    chat.say("/compact");
    await chat.sees("The history is now a summary.");
    await chat.idle();
    chat.say("and then?");
    await chat.sees("All done.");
    expect(chat.server.requests[2]?.raw).toContain("The gist of it.");
  });

  it("is a plain exchange of lines with TERM=dumb", async () => {
    const ws = scratch();
    const script = [
      { calls: [plan("Write"), call("write_file", { path: "a.txt", content: "hi\n" }), setStatus(1, "completed")] },
    ];
    const chat = await openChat(ws, script, { env: { TERM: "dumb" } });
    await chat.idle();
    chat.say("write it");
    await chat.sees("Type a number:");
    await chat.until(() => {
      if (chat.screen().trimEnd().endsWith("Type a number:")) chat.say("1");
      expect(ws.has("a.txt")).toBe(true);
    });
    await chat.sees(/✓ #1 Write[\s\S]*\n>\s*$/);
    chat.press("C-d");
    await chat.until(() => expect(chat.raw()).toContain("exit code 0"));
    expect(chat.raw().slice(chat.raw().indexOf("Planproof"))).not.toContain("\x1b");
  });
});
