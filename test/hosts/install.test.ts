import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { removeAt, setAt } from "../../src/hosts/install/json-text.ts";
import { testCommandOf } from "../../src/hosts/install/offer.ts";
import { runCli } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";

const SETTINGS = `{
\t"2": 12345678901234567890, "1": "中文",
\t"permissions": { "allow": [], "deny": ["Read(.env)"] },
\t"enabledMcpjsonServers": ["planproof"],
\t"hooks": {
\t\t"Stop": [{ "hooks": [{ "type": "command", "command": "say done" }] }]
\t}
}`;
const CONFIG = `# Mine
notes = """
[mcp_servers.planproof]
"""

[mcp_servers.other] # keep
command = "other"`;
const FILES = {
  "claude-code": { ".claude/settings.local.json": SETTINGS, ".mcp.json": '{"mcpServers":{}}\n' },
  codex: { ".codex/config.toml": CONFIG, ".codex/hooks.json": "" },
};
const SAVED = {
  plainly: (text: string) => Buffer.from(text),
  "with a BOM and CRLF": (text: string) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`),
  "as UTF-16": (text: string) => Buffer.from(`\ufeff${text}\n`, "utf16le"),
};
const HOSTS = ["claude-code", "codex"] as const;

test.each(HOSTS.flatMap((host) => Object.entries(SAVED).map(([how, save]) => ({ host, how, save }))))(
  "files of $host saved $how are merged into once, and given back byte for byte",
  async ({ host, save }) => {
    const files = Object.fromEntries(Object.entries(FILES[host]).map(([path, text]) => [path, save(text)]));
    const ws = scratch(files);
    const now = () => Object.fromEntries(Object.keys(files).map((path) => [path, ws.bytes(path)]));
    expect(await runCli(ws, ["install", host, "--allow", "npm test*"])).toMatchObject({ code: 0, stderr: "" });
    const installed = now();
    for (const path of Object.keys(files)) expect(installed[path].length).toBeGreaterThan(files[path].length);
    expect((await runCli(ws, ["install", host])).stdout).toContain("already installed");
    expect(now()).toEqual(installed);
    await runCli(ws, ["uninstall", host]);
    expect(now()).toEqual(files);
  },
);

test.each(HOSTS)("a dry run for %s writes nothing, and uninstalling leaves an empty project empty", async (host) => {
  const ws = scratch();
  expect((await runCli(ws, ["install", host, "--dry-run"])).stdout).toMatch(/^\+.* hook --host/m);
  expect([readdirSync(ws.dir), readdirSync(ws.home)]).toEqual([[], []]);
  await runCli(ws, ["install", host]);
  await runCli(ws, ["uninstall", host]);
  expect(readdirSync(ws.dir)).toEqual([]);
});

test("the goal reaches the hook through a shell as it was typed, and time-outs exceed the checks'", async () => {
  const ws = scratch();
  const goal = `test "$(cat 'a b')" = \`echo 答\\案\``;
  await runCli(ws, ["install", "claude-code", "--until", goal, "--check-timeout", "1h"]);
  const [{ command, timeout }] = JSON.parse(ws.read(".claude/settings.local.json")).hooks.Stop[0].hooks;
  const input = JSON.stringify({ hook_event_name: "UserPromptSubmit", session_id: "a", cwd: ws.dir });
  const answer = JSON.parse(execFileSync("sh", ["-c", command], { input, env: ws.env, encoding: "utf8" }));
  expect(answer.hookSpecificOutput.additionalContext).toContain(goal);
  expect(timeout).toBeGreaterThan(21 * 3600);
  expect(JSON.parse(ws.read(".mcp.json")).mcpServers.planproof.timeout).toBe(timeout * 1000);
});

test("what the user adds after installing outlives another installation and the uninstallation", async () => {
  const ws = scratch();
  await runCli(ws, ["install", "codex", "--allow", "a*", "--until", "a"]);
  ws.put(".codex/config.toml", `${ws.read(".codex/config.toml")}startup_timeout_sec = 30\n\n# Later\n[later]\nx = 1\n`);
  await runCli(ws, ["install", "codex", "--until", "b"]);
  const args = [expect.any(String), "mcp", "--host", "codex", "--allow", "a*", "--until", "b"];
  expect(parse(ws.read(".codex/config.toml"))).toMatchObject({
    mcp_servers: { planproof: { args, startup_timeout_sec: 30 } },
  });
  expect(JSON.parse(ws.read(".codex/hooks.json")).hooks.Stop).toHaveLength(1);
  await runCli(ws, ["uninstall", "codex"]);
  expect(ws.read(".codex/config.toml")).toBe("\n# Later\n[later]\nx = 1\n");
});

test.each([
  ["claude-code", ".claude/settings.json", '{"hooks": ', "not valid JSON"],
  ["claude-code", ".claude/settings.local.json", '{"hooks": {"Stop": {}}}', '"hooks.Stop"'],
  ["claude-code", ".mcp.json", '{"mcpServers": {"planproof": {"command": "mine"}}}', "did not write"],
  ["codex", ".codex/config.toml", "model = ", "not valid TOML"],
  ["codex", ".codex/config.toml", 'mcp_servers = { a = { command = "a" } }\n', "a table of its own"],
])("for %s, %s holding %s is refused with nothing changed", async (host, path, text, cause) => {
  const ws = scratch({ [path]: text });
  const before = readdirSync(ws.dir, { recursive: true });
  expect(await runCli(ws, ["install", host])).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  expect([ws.read(path), readdirSync(ws.dir, { recursive: true })]).toEqual([text, before]);
});

test.each(["install", "uninstall"])(
  "%s takes hooks out of the shared settings, where they used to go",
  async (command) => {
    const ws = scratch({ ".claude/settings.local.json": '{ "model": "opus" }' });
    await runCli(ws, ["install", "claude-code"]);
    renameSync(join(ws.dir, ".claude/settings.local.json"), join(ws.dir, ".claude/settings.json"));
    await runCli(ws, [command, "claude-code"]);
    expect(ws.read(".claude/settings.json")).toBe('{ "model": "opus" }');
    expect(ws.has(".claude/settings.local.json")).toBe(command === "install");
  },
);

test("--user writes to the user's own settings, through a link", async () => {
  const ws = scratch({ "dotfiles.json": "{}\n" });
  symlinkSync(join(ws.dir, "dotfiles.json"), join(ws.home, ".claude.json"));
  await runCli(ws, ["install", "claude-code", "--user"]);
  expect(ws.read("dotfiles.json")).toContain("planproof");
  expect(readFileSync(join(ws.home, ".claude/settings.json"), "utf8")).toContain("--user");
  await runCli(ws, ["uninstall", "claude-code", "--user"]);
  expect(readFileSync(join(ws.home, ".claude.json"), "utf8")).toBe("{}\n");
});

test("the project's tests are offered, and granted only on a yes", async () => {
  const ws = scratch({ "package.json": '\ufeff{"scripts":{"test":"node --test"}}' });
  const flags = "--allow 'npm test*' --until 'npm test'";
  expect((await runCli(ws, ["install", "codex"])).stdout).toContain(`planproof install codex ${flags}`);
  expect(ws.read(".codex/hooks.json")).not.toContain("npm test");
  await runCli(ws, ["install", "codex", "--yes"]);
  expect(ws.read(".codex/hooks.json")).toContain(flags);
});

test.each([
  [{ "package.json": '{"scripts":{"test":"vitest"}}', "pnpm-lock.yaml": "" }, "pnpm test"],
  [{ "package.json": '{"scripts":{"test":"echo \\"Error: no test specified\\""}}' }, undefined],
  [{ "pyproject.toml": "[tool.pytest.ini_options]", "uv.lock": "" }, "uv run pytest"],
  [{ "go.mod": "" }, "go test ./..."],
])("a project of %j is tested by %s", (files, command) => expect(testCommandOf(scratch(files).dir)).toBe(command));

test("adding to any JSON object and taking that out again moves no other byte", () => {
  const objects = fc.dictionary(fc.string(), fc.jsonValue(), { minKeys: 1 });
  const property = fc.property(objects, fc.constantFrom("", " ", "\t"), fc.jsonValue(), (object, indent, value) => {
    const text = JSON.stringify(object, null, indent);
    const added = setAt(text, ["新", 0], value);
    expect(JSON.stringify(JSON.parse(added))).toBe(JSON.stringify({ ...object, 新: [value] }));
    expect(removeAt(added, ["新"])).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
