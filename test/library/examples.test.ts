import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { compiled } from "../support/programs.ts";
import { scratch } from "../support/scratch.ts";
import { boaster, serve, write } from "./serve.ts";

const folder = new URL("../../examples/", import.meta.url);
const examples = readdirSync(folder).filter((file) => file.endsWith(".ts"));
const echo = (path: string, content: string) => ({ name: "bash", input: { command: `echo ${content} > ${path}` } });

// "planproof" resolves through package.json to the build, as it does for a user.
test.each(examples)("%s refuses a false claim, sends the model back and ends verified", async (file) => {
  const ws = scratch({ "package.json": JSON.stringify({ scripts: { test: "grep -q right a.txt" } }) });
  const server = await serve(boaster(file.endsWith("-loop.ts") ? echo : write, "npm test"));
  const env = {
    ...ws.env,
    npm_config_update_notifier: "false",
    ANTHROPIC_API_KEY: "dummy",
    ANTHROPIC_BASE_URL: server.url,
    DEEPSEEK_API_KEY: "dummy",
    DEEPSEEK_BASE_URL: server.url,
  };
  const args = [await compiled(`examples/${file}`), "Write a.txt"];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: ws.dir, env });
  expect(stdout).toMatch(/^verified\n$/m);
  expect(server.requests[1].results[2]).toMatch(/^Error: .*npm test/s);
  expect(server.requests[2].latest).toContain("You have not finished");
  expect(server.requests).toHaveLength(4);
  expect(server.faults).toEqual([]);
});

test("the manual links to every example, and shows one as it is", () => {
  const manual = readFileSync(new URL("../docs/library.md", folder), "utf8");
  expect(examples.filter((file) => !manual.includes(`(../examples/${file})`))).toEqual([]);
  expect(manual).toContain(readFileSync(new URL("ai-sdk.ts", folder), "utf8"));
});
