// The built program behind two clients: acpx, which is a product of its own, and the SDK's, for what acpx cannot send.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { join, resolve } from "node:path";
import { Readable, Writable } from "node:stream";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { client, ndJsonStream } from "@agentclientprotocol/sdk";
import { describe, expect, onTestFinished, test } from "vitest";
import { KEY } from "../support/agent.ts";
import { BINARY } from "../support/cli.ts";
import { startModelServer } from "../support/model-server.ts";
import { ask, bash, call, done, plan, reply, set, write } from "../support/moves.ts";
import { scratch } from "../support/scratch.ts";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const TASK = { text: "Name the animal", check: "grep -q walrus a.txt" };
const FILES = { "a.txt": "one\nseal\nthree" };
const fix = call("edit_file", { path: "a.txt", old_text: "seal", new_text: "walrus" });
const JOB = [{ text: "On it.", ...reply(plan(TASK), done(1)) }, reply(fix, done(1)), { text: "Renamed." }];

async function stage(script, files = FILES) {
  const ws = scratch(files);
  const server = await startModelServer(script, { rewrites: true });
  onTestFinished(() => server.close());
  const env = { ...ws.env, PLANPROOF_API_KEY: KEY, PLANPROOF_MODEL: "compat/m", PLANPROOF_BASE_URL: server.url };
  return { ws, env, requests: server.requests };
}

const ofKind = (updates, kind) => updates.filter(({ sessionUpdate }) => sessionUpdate === kind);
const said = (updates, by = "agent") =>
  ofKind(updates, `${by}_message_chunk`)
    .map(({ content }) => content.text)
    .join("");
/** Each card as it is after all its updates. */
const cardsOf = (updates) =>
  ofKind(updates, "tool_call").map((card) =>
    Object.assign({}, ...updates.filter((each) => each.toolCallId === card.toolCallId)),
  );

describe("acpx", () => {
  const acpx = ({ ws, env }, ...args) =>
    promisify(execFile)(
      process.execPath,
      [resolve("node_modules/acpx/dist/cli.js"), "--agent", `${process.execPath} ${BINARY} acp`, "--ttl", "1", ...args],
      { cwd: ws.dir, env: { ...env, TMPDIR: ws.root } },
    ).catch((failure) => failure);

  test("sees a job through: the plan with its proof, the diff, the questions and the verdict", async () => {
    const staged = await stage(JOB);
    const { stdout, stderr } = await acpx(staged, "--approve-all", "--format", "json", "exec", "Rename it");
    const messages = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const updates = messages.flatMap(({ params }) => params?.update ?? []);
    expect([stderr, staged.ws.read("a.txt")]).toEqual(["", "one\nwalrus\nthree"]);
    const entries = ofKind(updates, "plan").map(({ entries: [{ status, content }] }) => `${status} ${content}`);
    expect(entries).toContainEqual(expect.stringMatching(/^(?!completed).*\[failing\]/));
    expect(entries.at(-1)).toBe("completed #1 Name the animal [proven] · check: `grep -q walrus a.txt`");
    const path = join(staged.ws.dir, "a.txt");
    const diff = { type: "diff", path, oldText: "one\nseal\nthree", newText: "one\nwalrus\nthree" };
    const edits = cardsOf(updates).filter(({ kind }) => kind === "edit");
    expect(edits).toMatchObject([{ status: "completed", content: [diff] }]);
    const asked = messages.filter(({ method }) => method === "session/request_permission");
    expect(asked.at(-1).params.toolCall).toMatchObject({ toolCallId: edits[0].toolCallId, content: [diff] });
    expect(said(updates)).toMatch(/^On it\..*Renamed\.\n\n```text\nStatus: verified/s);
  });

  test("changes nothing when it denies", async () => {
    const staged = await stage([reply(write("b.txt"), bash("touch c"))]);
    await acpx(staged, "--deny-all", "exec", "Go");
    expect([staged.ws.has("b.txt"), staged.ws.has("c")]).toEqual([false, false]);
    expect(staged.requests[1].results).toEqual(Array(2).fill(expect.stringContaining("The user refused")));
  });
});

async function connect({ ws, env }, { args = [], answer = () => "once" } = {}) {
  const child = spawn(process.execPath, [BINARY, "acp", ...args], {
    cwd: ws.home,
    env,
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const [updates, questions] = [[], []];
  const { agent } = client()
    .onNotification("session/update", ({ params }) => void updates.push(params.update))
    .onRequest("session/request_permission", async ({ params }) => {
      questions.push(params);
      return { outcome: { outcome: "selected", optionId: await answer(params) } };
    })
    .connect(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)));
  await agent.request("initialize", { protocolVersion: 1 });
  const place = { cwd: ws.dir, mcpServers: [] };
  return {
    agent,
    updates,
    questions,
    place,
    begin: async (more) => (await agent.request("session/new", { ...place, ...more })).sessionId,
    prompt: (sessionId, prompt) =>
      agent.request("session/prompt", {
        sessionId,
        prompt: Array.isArray(prompt) ? prompt : [{ type: "text", text: prompt }],
      }),
    leave: async () => child.stdin.end() && (await once(child, "exit"))[0],
  };
}

test("a conversation is listed and loaded by another process, looks the same, goes on, and can be undone", async () => {
  const staged = await stage(JOB);
  const first = await connect(staged, { args: ["--yes"] });
  const sessionId = await first.begin();
  expect((await first.prompt(sessionId, "Rename it"))._meta.planproof.status).toBe("verified");
  expect(await first.leave()).toBe(0);

  const second = await connect(staged);
  const { sessions } = await second.agent.request("session/list", { cwd: staged.ws.dir });
  expect(sessions).toMatchObject([{ sessionId, title: "Rename it" }]);
  await second.agent.request("session/load", { ...second.place, sessionId });
  expect(said(second.updates, "user")).toBe("Rename it");
  expect([said(second.updates), cardsOf(second.updates)]).toEqual([said(first.updates), cardsOf(first.updates)]);
  await second.prompt(sessionId, "Thanks");
  expect(staged.requests.at(-1).entries[0].text).toBe("Rename it");
  await second.prompt(sessionId, "/diff");
  expect(said(second.updates)).toMatch(/```diff\n.*\+walrus/s);
  await second.prompt(sessionId, "/undo");
  expect(staged.ws.read("a.txt")).toBe(FILES["a.txt"]);
});

test("cancelling ends a command and a question, leaves no card open, and the conversation goes on", async () => {
  const staged = await stage([reply(bash("touch up; sleep 20")), reply(write("b.txt"))]);
  const editor = await connect(staged, {
    answer: ({ toolCall }) => (toolCall.kind === "edit" ? new Promise(() => {}) : "once"),
  });
  const sessionId = await editor.begin();
  for (const isReady of [() => staged.ws.has("up"), () => editor.questions.length === 2]) {
    const turn = editor.prompt(sessionId, "Go");
    await expect.poll(isReady, { timeout: 10_000 }).toBe(true);
    await expect(editor.prompt(sessionId, "Also")).rejects.toThrow("still working");
    await editor.agent.notify("session/cancel", { sessionId });
    expect((await turn).stopReason).toBe("cancelled");
  }
  expect(cardsOf(editor.updates).map(({ status }) => status)).toEqual(["failed", "failed"]);
  expect([(await editor.prompt(sessionId, "Hello")).stopReason, staged.ws.has("b.txt")]).toEqual(["end_turn", false]);
});

test("the editor's MCP servers, files and images reach the model, and always is asked once", async () => {
  const echo = (message) => reply(call("mcp__all__echo", { message }));
  const staged = await stage([echo("a"), echo("b")]);
  const editor = await connect(staged, { answer: () => "always", args: ["--plan", "off"] });
  const program = resolve("node_modules/@modelcontextprotocol/server-everything/dist/index.js");
  const mcpServers = [
    { name: "all", command: process.execPath, args: [program], env: [] },
    { type: "sse", name: "old", url: "http://127.0.0.1:1/", headers: [] },
  ];
  const uri = pathToFileURL(join(staged.ws.dir, "说明 a.txt")).href;
  await editor.prompt(await editor.begin({ mcpServers }), [
    { type: "text", text: "Look at" },
    { type: "resource", resource: { uri: `${uri}#L2`, text: "unsaved" } },
    { type: "image", mimeType: "image/jpeg", data: PIXEL },
  ]);
  expect(staged.requests[0].entries[0].text).toBe(
    'Look at @说明 a.txt#L2\n\n<attached path="说明 a.txt#L2">\nunsaved\n</attached>',
  );
  expect(staged.requests[0].raw).toContain(`data:image/png;base64,${PIXEL}`);
  expect([staged.requests[2].results, editor.questions.length]).toEqual([["Echo: a", "Echo: b"], 1]);
  expect(said(editor.updates)).toContain("old was left out");
});

test("in Chinese, by the folder's own settings: a blocked task is not ticked, and a question is shown", async () => {
  const script = [reply(plan("Deploy"), set(1, "blocked", { reason: "No host" }), ask("Which host?"))];
  const editor = await connect(await stage(script, { "planproof.json": '{"lang":"zh"}' }), { answer: () => "no" });
  await editor.prompt(await editor.begin(), "Go");
  expect(ofKind(editor.updates, "plan").at(-1).entries).toMatchObject([
    { status: "pending", content: "#1 Deploy [受阻] (No host)" },
  ]);
  expect(said(editor.updates)).toContain("Which host?");
});

test("a question spells out what a command hides, and a sub-agent's edit has one card", async () => {
  const delegate = call("delegate", { prompt: "Write", tools: ["write_file"] });
  const staged = await stage([reply(bash("echo '\x1b]0;hidden\x07'"), delegate), reply(write("b.txt"))]);
  const editor = await connect(staged, { args: ["--plan", "off", "--lang", "zh"] });
  await editor.prompt(await editor.begin(), "Go");
  expect(editor.questions[0].toolCall.content[0].content.text).toContain("<U+001B>]0;hidden");
  expect(editor.questions[0].options[0].name).toBe("允许一次");
  expect(cardsOf(editor.updates).filter(({ kind }) => kind === "edit")).toMatchObject([
    { status: "completed", content: [{ oldText: null, newText: "x\n" }] },
  ]);
});

test("errors name their cause, and end nothing", async () => {
  const staged = await stage([{ status: 401 }]);
  const editor = await connect(staged);
  await expect(editor.begin({ cwd: "work" })).rejects.toThrow("absolute path of a folder");
  await expect(editor.prompt("none", "Go")).rejects.toThrow("not open");
  await expect(editor.agent.request("session/load", { ...editor.place, sessionId: "none" })).rejects.toMatchObject({
    code: -32002,
  });
  const sessionId = await editor.begin();
  await expect(editor.prompt(sessionId, "Go")).rejects.toThrow("401");
  expect((await editor.prompt(sessionId, "Again")).stopReason).toBe("end_turn");
  await expect((await connect({ ...staged, env: staged.ws.env })).begin()).rejects.toThrow(/model/i);
});

test("one question covers a plan's checks, and a saved command is offered and expanded", async () => {
  const files = { ...FILES, ".claude/commands/name.md": "Rename it to $ARGUMENTS" };
  const staged = await stage([reply(plan(TASK, { text: "More", check: "test -f b.txt" }))], files);
  const editor = await connect(staged, { args: ["--max-rounds", "1"] });
  await editor.prompt(await editor.begin(), "/name walrus");
  const [{ availableCommands }] = ofKind(editor.updates, "available_commands_update");
  expect(availableCommands.map(({ name }) => name)).toEqual(["diff", "undo", "name"]);
  expect(staged.requests[0].entries[0].text).toBe("Rename it to walrus");
  expect(editor.questions.map(({ toolCall }) => toolCall.content[0].content.text)).toEqual([
    expect.stringMatching(/grep -q walrus a.txt.*test -f b.txt/s),
  ]);
});

test.each([
  ["once", true],
  ["no", false],
])("a flagged change to a test is put to the person, who says %s", async (chosen, isAccepted) => {
  const files = { "test/a.test.js": "assert(a);\nassert(b);\n" };
  const staged = await stage([reply(write("test/a.test.js", "assert(a);\n"))], files);
  const editor = await connect(staged, { args: ["--yes", "--plan", "off"], answer: () => chosen });
  const sessionId = await editor.begin();
  expect((await editor.prompt(sessionId, "Go"))._meta.planproof.status).toBe("needs_review");
  expect(editor.questions).toMatchObject([{ toolCall: { content: [{ newText: "assert(a);\n" }] } }]);
  await editor.prompt(sessionId, "Next");
  expect(/accepted/.test(staged.requests.at(-1).latest)).toBe(isAccepted);
});
