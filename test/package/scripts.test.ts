import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";

const lock = (version: string) => JSON.stringify({ packages: { "": {}, "node_modules/a": { version } } });

/** A checkout with the real scripts, whose bundler copies one file and whose `npm ci` says that it ran, and fails. */
function checkout() {
  const ws = scratch({
    "package.json": '{ "type": "module", "scripts": { "start": "node scripts/start.mjs" } }',
    "package-lock.json": lock("1.0.0"),
    "node_modules/.package-lock.json": lock("1.0.0"),
    "node_modules/.bin/tsdown": "#!/bin/sh\necho bundling; mkdir -p dist; cp src/main.js dist/cli.js\n",
    "fake/npm": '#!/bin/sh\necho "npm $*"; exit 7\n',
    "src/main.js": "console.log(JSON.stringify({ cwd: process.cwd(), args: process.argv.slice(2), env: process.env }))",
  });
  cpSync(new URL("../../scripts", import.meta.url), join(ws.dir, "scripts"), { recursive: true });
  for (const program of ["node_modules/.bin/tsdown", "fake/npm"]) chmodSync(join(ws.dir, program), 0o755);
  const env = { ...ws.env, PATH: `${join(ws.dir, "fake")}:${ws.env.PATH}` };
  const start = () => spawnSync(process.execPath, ["scripts/start.mjs"], { cwd: ws.dir, env, encoding: "utf8" });
  return { ...ws, start };
}

test("npm start runs the binary where it was typed, with the user's own PATH and a clean standard output", () => {
  const ws = checkout();
  const args = ["--silent", "--prefix", ws.dir, "start", "--", "run", "two words"];
  const { stdout } = spawnSync("npm", args, { cwd: ws.home, env: ws.env, encoding: "utf8" });
  const seen = JSON.parse(stdout);
  expect(seen).toMatchObject({ cwd: ws.home, args: ["run", "two words"], env: { PATH: ws.env.PATH } });
  expect(Object.keys(seen.env).join(" ")).not.toMatch(/npm_package|prefix|DEMO/);
});

test("without arguments the binary is asked for the demo, should there be no model", () => {
  expect(JSON.parse(checkout().start().stdout).env.PLANPROOF_DEMO_IF_NO_MODEL).toBe("1");
});

test("it builds once, and again after the source changes", () => {
  const ws = checkout();
  expect(ws.start().stderr).toBe("Building…\n");
  expect(ws.start().stderr).toBe("");
  ws.put("src/main.js", "process.exitCode = 4");
  expect(ws.start().status).toBe(4);
});

test("it installs when the lock file has moved on, but never over a linked node_modules", () => {
  const ws = checkout();
  expect(ws.start().stderr).not.toContain("Installing");
  ws.put("package-lock.json", lock("2.0.0"));
  expect(ws.start().stderr).toContain("npm ci --global=false");
  renameSync(join(ws.dir, "node_modules"), join(ws.root, "shared"));
  symlinkSync(join(ws.root, "shared"), join(ws.dir, "node_modules"));
  expect(ws.start()).toMatchObject({ status: 0, stderr: "Building…\n" });
});

test("a failed install for the build leaves what was installed, and a good one has nothing that only tests need", () => {
  const ws = checkout();
  ws.put("package.json", JSON.stringify({ type: "module", devDependencies: { a: "2", vitest: "4" } }));
  ws.put("package-lock.json", lock("2.0.0"));
  expect([ws.start().status, ws.has("node_modules/.bin/tsdown"), ws.has(".installing")]).toEqual([7, true, false]);
  ws.put("fake/npm", "#!/bin/sh\ncp -R ../node_modules . && cp package.json node_modules/asked\n");
  expect([ws.start().status, ws.has(".installing")]).toEqual([0, false]);
  expect(JSON.parse(ws.read("node_modules/asked"))).toEqual({ dependencies: { a: "2" } });
});

test("no package that the build has bundled is left out of the install for it", () => {
  const ws = checkout();
  const read = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
  const notices = read("dist/THIRD-PARTY-NOTICES.txt");
  const bundled = Object.keys(JSON.parse(read("package.json")).devDependencies).filter((name) =>
    new RegExp(`^${name} [\\d.]+ \\(`, "m").test(notices),
  );
  ws.put("package.json", read("package.json"));
  ws.put("package-lock.json", lock("2.0.0"));
  ws.put("fake/npm", "#!/bin/sh\ncat package.json; exit 7\n");
  const { stderr } = ws.start();
  expect(bundled).toContain("zod");
  expect(bundled.filter((name) => !stderr.includes(`"${name}":`))).toEqual([]);
});
