import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { runCli } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";
import { COMMIT, GIT_INIT, sh } from "../support/workspaces.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const action = parse(readFileSync(join(ROOT, "action.yml"), "utf8"));
const step = action.runs.steps.at(-1);

const testOf = (name: string, claim: string) =>
  `const lib = require("../lib.js");\nrequire("node:test")(${JSON.stringify(name)}, () => require("node:assert").ok(${claim}));\n`;
const HOSTILE = "<img src=x> @octocat ##[error]forged";

/** Main moves on after the branch is made. The clone is as actions/checkout leaves it: the merge commit, and no more. */
function pullRequest(change: Record<string, string>) {
  const ws = scratch({
    "package.json": '{ "scripts": { "test": "node --test" } }',
    "lib.js": "exports.add = (a, b) => a + b;\n",
    "test/add.test.js": testOf(HOSTILE, "lib.add(1, 2) === 3"),
  });
  sh(ws, `${GIT_INIT}; ${COMMIT}; git checkout -qb change`);
  for (const [path, content] of Object.entries(change)) ws.put(path, content);
  sh(ws, `${COMMIT}; git checkout -q main; echo other > other.txt; ${COMMIT}`);
  sh(ws, "git checkout -q --detach; git merge -q --no-edit change; git update-ref refs/pull/1/merge HEAD");
  sh(ws, `git init -q ../clone; cd ../clone; git remote add origin file://${ws.dir}`);
  sh(
    ws,
    "cd ../clone; git fetch -q --depth=1 origin +refs/pull/1/merge:refs/remotes/pull/1/merge; git checkout -q pull/1/merge",
  );
  const [summary, output] = ["summary", "output"].map((name) => join(ws.root, name));
  function run(inputs = {}, more = {}) {
    const given = Object.entries(step.env).map(([name, value]) => {
      const input = /^\$\{\{ inputs\.(\S+) \}\}$/.exec(value)?.[1];
      return [name, input ? (inputs[input] ?? action.inputs[input].default) : ""];
    });
    for (const file of [summary, output]) writeFileSync(file, "");
    const runner = { GITHUB_ACTION_PATH: ROOT, GITHUB_STEP_SUMMARY: summary, GITHUB_OUTPUT: output };
    const env = { ...ws.env, ...Object.fromEntries(given), ...runner, EVENT_BASE_BRANCH: "main", ...more };
    const { status, stdout } = spawnSync("bash", ["-c", step.run], {
      cwd: join(ws.root, "clone"),
      env,
      encoding: "utf8",
    });
    const obeyed = stdout.replace(/^::stop-commands::(.+)\n[\s\S]*?^::\1::\n/m, "").match(/^.*(::|##\[).*$/gm) ?? [];
    return { code: status, obeyed, summary: readFileSync(summary, "utf8"), output: readFileSync(output, "utf8") };
  }
  return { ws, run };
}

it("no expression becomes part of a script, and the script reads every input", () => {
  expect(action.runs.steps.map(({ run }) => run).join()).not.toContain("${{");
  const script = readFileSync(join(ROOT, "scripts/action.sh"), "utf8");
  for (const name of Object.keys(step.env)) expect(script).toContain(`\${${name}:`);
  for (const name of Object.keys(action.inputs)) expect(JSON.stringify(step)).toContain(`inputs.${name} `);
});

it("deepens a shallow clone, judges only the pull request's own change, and takes inputs as text", () => {
  const { ws, run } = pullRequest({
    "lib.js": "exports.add = (a, b) => a + b;\nexports.mul = (a, b) => a * b;\n",
    "test/mul.test.js": testOf("multiplies", "lib.mul(2, 3) === 6"),
  });
  const { code, obeyed, summary, output } = run({
    "may-change": '$(touch ../ran)\n"; touch ../ran; "\n',
    "require-proof": "true",
  });
  expect({ code, obeyed, output }).toEqual({ code: 0, obeyed: [], output: "status=verified\n" });
  expect(summary).toMatch(/2 files changed since origin\/main.*Failed before, passes now \(1\)\n\n- multiplies/s);
  expect(existsSync(join(ws.root, "ran"))).toBe(false);
});

it("marks a test that broke, by the base's settings, and lets the test's name do nothing", () => {
  const { run } = pullRequest({
    "lib.js": "exports.add = (a, b) => a - b;\n",
    "planproof.json": '{ "proof": "basic", "suite": ["true"] }',
  });
  const { code, obeyed, summary } = run();
  expect(code).toBe(2);
  expect(obeyed).toEqual([
    expect.stringMatching(/^::error title=Planproof%3A regression,file=test\/add\.test\.js,line=2::/),
  ]);
  expect(summary).toContain("- \\<img src=x\\> `@octocat`");
});

it("says what to do where it cannot judge", () => {
  const { ws, run } = pullRequest({ "notes.txt": "x" });
  const refusal = (words: string) => ({ code: 1, obeyed: [expect.stringContaining(words)] });
  expect(run({}, { GITHUB_EVENT_NAME: "pull_request_target" })).toMatchObject(refusal("Use the event pull_request"));
  sh(ws, "git -C ../clone remote set-url origin ../gone");
  expect(run()).toMatchObject(refusal("shallow, and its history could not be fetched"));
  sh(ws, "git -C ../clone remote set-url origin ../work");
  expect(run({ base: "origin/trunk" })).toMatchObject(refusal("The base is not in this clone"));
  expect(run({ "require-proof": "yes" })).toMatchObject(refusal("true or false"));
});

it("verify writes a page with the diff, and a failure as JSON where JSON was asked for", async () => {
  const { ws } = pullRequest({ "lib.js": "exports.add = (a, b) => a + b; // <b>\n" });
  const { stdout } = await runCli(ws, ["verify", "--base", "main", "--no-suite", "--format", "html"]);
  expect(stdout).toMatch(/^<!doctype html>.*unverified.*\+exports\.add.*&#60;b&#62;/s);
  const failure = await runCli(ws, ["verify", "--base", "nowhere", "--format", "json"]);
  expect(JSON.parse(failure.stdout)).toMatchObject({ status: "error", exitCode: 1 });
});
