import { describe, expect, it } from "vitest";
import { scratch } from "../../support/scratch.ts";
import { call, openChat } from "../../support/terminal.ts";

type Chat = Awaited<ReturnType<typeof openChat>>;
const signal = (name: string) => (chat: Chat) => process.kill(chat.pid(), name);

describe("the terminal is as it was found", () => {
  it.each<[string, (chat: Chat) => unknown, number]>([
    ["/exit", (chat) => chat.say("/exit"), 0],
    ["Ctrl-D", (chat) => chat.press("C-d"), 0],
    ["Ctrl-C twice", (chat) => chat.press("C-c", "C-c"), 0],
    ["SIGTERM", signal("SIGTERM"), 143],
    ["SIGHUP", signal("SIGHUP"), 129],
    ["a crash", signal("SIGUSR2"), 1],
  ])("after %s", async (_, leave, code) => {
    const ws = scratch({ "crash.cjs": 'process.on("SIGUSR2", () => { throw new Error("boom"); });' });
    const chat = await openChat(ws, [], { env: { NODE_OPTIONS: "--require ./crash.cjs" } });
    await chat.idle();
    leave(chat);
    await chat.until(() => expect(chat.raw()).toContain(`exit code ${code}`));
    expect(chat.modesAreRestored()).toBe(true);
    const isLast = (off: string, on: string) => chat.raw().lastIndexOf(off) >= chat.raw().lastIndexOf(on);
    expect([isLast("[?25h", "[?25l"), isLast("[?2004l", "[?2004h"), isLast("[>4;0m", "[>4;2m")]).toEqual([
      true,
      true,
      true,
    ]);
  });
});

it("ends, and ends its command, when the window is closed", async () => {
  const ws = scratch();
  const script = [{ calls: [call("bash", { command: "echo $$ > pid; exec sleep 60" })] }];
  const chat = await openChat(ws, script, { args: ["--yes", "wait a while"] });
  await chat.until(() => expect(ws.read("pid")).toMatch(/\d\n/));
  const pids = [chat.pid(), Number(ws.read("pid"))];
  chat.hangUp();
  for (const pid of pids) await chat.until(() => expect(() => process.kill(pid, 0)).toThrow());
});
