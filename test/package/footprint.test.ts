import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";

const ENTRY = new URL("../../dist/index.js", import.meta.url).href;

const RECORDER = `import { writeSync } from "node:fs";
export function load(url, context, next) { writeSync(2, url + "\\n"); return next(url, context); }`;

/** The sources in all that `use` makes Node load. The bundler heads each with a comment that names it. */
function sourcesLoadedBy(use: string) {
  const ws = scratch({ "a.txt": "wrong" });
  const script = `(await import("node:module")).register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(RECORDER)}`)});
    const { createPlanner, createAgent } = await import(${JSON.stringify(ENTRY)}); ${use}`;
  const options = { cwd: ws.dir, env: { ...ws.env, TMPDIR: ws.home }, encoding: "utf8" };
  const { stdout, stderr, status } = spawnSync(process.execPath, ["--input-type=module", "-e", script], options);
  expect(status, stderr).toBe(0);
  const sources = stderr
    .split("\n")
    .filter((url) => url.startsWith("file:"))
    .flatMap((url) => [url, ...(readFileSync(new URL(url), "utf8").match(/(?<=^\/\/#region ).*/gm) ?? [])]);
  return { stdout, sources, written: readdirSync(ws.root, { recursive: true }).sort() };
}

const HEAVY =
  /node_modules\/(openai|ai|langchain|libsql|commander|@(anthropic-ai|langchain|modelcontextprotocol|earendil-works|vscode))\/|^src\/(agent|loop|journal|cli|ui|work)\/|^src\/tools\/(?!tool\.ts|arguments\.ts)/;

test("a whole job with the planner loads no SDK, terminal, database or agent code, and writes nothing", () => {
  const { stdout, sources, written } = sourcesLoadedBy(`
    const planner = createPlanner({ allow: ["grep *"], protect: ["*.md"] });
    await planner.startTurn();
    await planner.call("todo_create", { tasks: [{ text: "Write", check: "grep -q right a.txt" }] });
    await planner.beforeTool({ effect: "write", path: "a.txt" });
    (await import("node:fs")).writeFileSync("a.txt", "right");
    await planner.call("todo_update", { task_id: 1, new_status: "completed" });
    await planner.afterRound();
    await planner.beforeFinish();
    console.log((await planner.endTurn()).status);`);
  expect(stdout).toBe("verified\n");
  expect(sources).toContain("src/planner/planner.ts");
  expect(sources.filter((source) => HEAVY.test(source))).toEqual([]);
  expect(written).toEqual(["home", "work", join("work", "a.txt")]);
});

test("the agent's code is loaded by createAgent", () => {
  const { sources } = sourcesLoadedBy(
    `await (await createAgent({ model: { name: "none", contextWindow: 9000, reply() {} } })).close()`,
  );
  expect(sources.filter((source) => HEAVY.test(source))).toContain("src/agent/agent.ts");
});
