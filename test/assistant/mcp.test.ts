import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { connectAll, parametersFor, toolName } from "../../src/assistant/mcp-client.ts";
import { KEY, scriptedAgent } from "../support/agent.ts";
import { call, plan, reply } from "../support/moves.ts";
import { scratch } from "../support/scratch.ts";

const program = (name: string) => resolve(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
const matching = (...patterns: RegExp[]) => patterns.map((pattern) => expect.stringMatching(pattern));

test("real servers' tools pass the permissions and the plan gate, and one that fails costs a warning", async () => {
  const ws = scratch({ a: "hello" });
  const mcpServers = {
    fs: { command: process.execPath, args: [program("filesystem"), ws.dir] },
    all: { command: process.execPath, args: [program("everything")], env: { OWN: "given" } },
    gone: { command: "no-such-program" },
  };
  const put = call("mcp__fs__write_file", { path: join(ws.dir, "b"), content: "x" });
  const look = call("mcp__fs__read_text_file", { path: join(ws.dir, "a") });
  const others = ["echo", "get-tiny-image", "get-env"].map((name) => call(`mcp__all__${name}`));
  const allow = ["tool:mcp__fs__*", "tool:mcp__all__get-*"];
  const options = { ws, mcpServers, allow, yes: false, env: { ...ws.env, OPENAI_API_KEY: KEY } };
  const { agent, results, events } = await scriptedAgent([reply(look, put, plan("Write"), put, ...others)], {
    ...options,
    plan: "required",
  });
  expect((await agent.run("Go")).filesChanged).toEqual(["b"]);
  expect(results()).toEqual(
    matching(/^hello/, /^Error:.*plan/, /Write/, /wrote/, /^Error: No permission/, /image\/png/, /"OWN": "given"/),
  );
  expect(results().at(-1)).not.toContain("OPENAI_API_KEY");
  expect(events.flatMap(({ images = [] }) => images)).toMatchObject([{ mediaType: "image/png" }]);
  expect(events).toContainEqual(expect.objectContaining({ message: expect.stringMatching(/"gone".*no-such-program/) }));
}, 30_000);

test("a real server is used over streamable HTTP", async () => {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  // The server has no option for its address, and would listen on every one.
  const ws = scratch({
    "loopback.cjs": `const { prototype } = require("node:net").Server; const { listen } = prototype;
      prototype.listen = function (port, ...rest) { return listen.call(this, Number(port), "127.0.0.1", ...rest); };`,
  });
  const args = ["-r", join(ws.dir, "loopback.cjs"), program("everything"), "streamableHttp"];
  const server = spawn(process.execPath, args, { env: { ...ws.env, PORT: String(port) } });
  onTestFinished(() => void server.kill("SIGKILL"));
  for await (const chunk of server.stderr.iterator({ destroyOnReturn: false }))
    if (`${chunk}`.includes(`${port}`)) break;
  const mcpServers = { web: { url: `http://127.0.0.1:${port}/mcp` } };
  const { agent, results } = await scriptedAgent([reply(call("mcp__web__echo", { message: "你好" }))], {
    ws,
    mcpServers,
  });
  await agent.run("Go");
  expect(results()).toEqual(["Echo: 你好"]);
}, 30_000);

test.each(["stdio", "http"])("a server that speaks only the protocol of 2026 is used over %s", async (over) => {
  const ws = scratch();
  const source = `import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
    import { serveStdio } from "@modelcontextprotocol/server/stdio";
    import { createServer } from "node:http";
    function make() {
      const server = new McpServer({ name: "new", version: "1" }, { instructions: "Ping first." });
      server.registerTool("ping", {}, () => ({ content: [{ type: "text", text: "pong" }] }));
      return server;
    }
    const handler = createMcpHandler(make, { legacy: "reject" });
    if (process.argv[1] === "stdio") serveStdio(make, { legacy: "reject" });
    else createServer(async (request, response) => {
      const { method, headers } = request;
      const body = method === "POST" ? Buffer.concat(await request.toArray()) : undefined;
      const answer = await handler.fetch(new Request("http://127.0.0.1/", { method, headers, body }));
      response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
    }).listen(0, "127.0.0.1", function () { process.stdout.write(String(this.address().port)); });`;
  const args = ["--input-type=module", "-e", source, over];
  const child = over === "http" ? spawn(process.execPath, args, { env: ws.env }) : undefined;
  onTestFinished(() => void child?.kill("SIGKILL"));
  const server = child
    ? { url: `http://127.0.0.1:${await once(child.stdout, "data")}/` }
    : { command: process.execPath, args };
  const means = { cwd: process.cwd(), env: ws.env, secrets: [], warn: ({ en }) => expect.unreachable(en) };
  const [{ tools, instructions, close }] = await connectAll({ new: server }, means);
  onTestFinished(close);
  expect([await tools[0].run({}, {}), instructions]).toEqual(matching(/^pong$/, /Ping first/));
});

test("a server that never answers is given up, and its children are ended", async () => {
  const ws = scratch();
  const warnings: string[] = [];
  const servers = { slow: { command: "sh", args: ["-c", "sleep 60 & echo $! > pid; wait"] } };
  const means = { cwd: ws.dir, env: ws.env, secrets: [], startSeconds: 0.5 };
  expect(await connectAll(servers, { ...means, warn: ({ en }) => warnings.push(en) })).toEqual([]);
  expect(warnings).toEqual(matching(/"slow".*0.5 s/));
  await expect
    .poll(() => spawnSync("ps", ["-o", "stat=", "-p", ws.read("pid").trim()]).stdout.toString())
    .toMatch(/^\s*(Z|$)/);
});

test("names and schemas take a form that providers accept", () => {
  const names = ["a.b", "a b", "a_b", "查询", "搜索", "x".repeat(99)].map((tool) => toolName("我的 server", tool));
  expect(new Set(names).size).toBe(6);
  for (const name of names) expect(name).toMatch(/^[\w-]{1,64}$/);
  expect(parametersFor({ $schema: "x", anyOf: [{ properties: { a: { type: "array" } } }] })).toEqual({
    type: "object",
    properties: { a: { type: "array", items: {} } },
  });
});
