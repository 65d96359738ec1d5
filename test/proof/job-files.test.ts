import { readdirSync, rmSync, statSync, truncateSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { createProver } from "../../src/proof/prover.ts";
import { scratch } from "../support/scratch.ts";
import { COMMIT, GIT_INIT, sh } from "../support/workspaces.ts";

async function job(files: Record<string, string>, extra = {}, setUp = ":") {
  const ws = scratch(files);
  sh(ws, setUp);
  let seen: string[] = [];
  const options = {
    cwd: ws.dir,
    protect: [],
    conversation: { home: ws.home, id: "one" },
    onSeen: async ({ paths }) => void seen.push(...paths),
    ...extra,
  };
  const prover = createProver(options);
  await prover.open();
  /** Gives the files that the model was seen to change. */
  async function tool(command: string, paths: string[] = [], by = prover) {
    await by.beforeChange(paths, paths.length === 0);
    seen = [];
    sh(ws, command);
    await by.catchUp();
    return seen;
  }
  return {
    ws,
    prover,
    tool,
    check: (command: string) => prover.asCheck(async () => sh(ws, command)),
    user: (command: string) => Promise.resolve(sh(ws, command)).then(prover.look),
    changed: (by = prover) => by.files?.changes().map(({ path }) => path),
    restored: (more = {}) => createProver({ ...options, ...more }, JSON.parse(JSON.stringify(prover.save()))),
  };
}

const TEST = { "test/a.test.js": "assert(1);\nassert(2);\n" };
const REPOSITORY = `${GIT_INIT}; ${COMMIT}`;

describe.each([":", REPOSITORY])("what changed, after `%s`", (setUp) => {
  test("made, changed and removed files count; a touch and an identical rewrite do not", async () => {
    const { tool, changed, prover } = await job({ a: "1", b: "1", c: "1", d: "1", e: "1" }, {}, setUp);
    const command = "printf 2 > a; rm b; touch c; printf 1 > d; chmod +x e; mkdir x; : > x/new";
    expect(await tool(command)).toEqual(["a", "b", "e", "x/new"]);
    expect(await tool(":")).toEqual([]);
    expect(await tool("printf 1 > a; rm x/new")).toEqual(["a", "x/new"]);
    expect(changed()).toEqual(["b", "e"]);
    prover.endJob();
    expect(changed()).toEqual([]);
  });

  test("a write of the same size is seen, at once or with its time set back", async () => {
    const { ws, tool } = await job({ a: "0" }, {}, setUp);
    for (let digit = 1; digit < 6; digit++) expect(await tool(`printf ${digit} > a`)).toEqual(["a"]);
    utimesSync(join(ws.dir, "a"), 1000, 1000);
    await sleep(50);
    expect(await tool("cp -p a ../old; printf x > a; touch -r ../old a")).toEqual(["a"]);
  });

  test("an ignored file counts only when a file tool writes it", async () => {
    const { tool, changed } = await job({ ".gitignore": "out/\n", "out/a": "1", "out/b": "1" }, {}, setUp);
    expect(await tool("echo 2 > out/a; echo 2 > out/c", ["out/a", "out/b"])).toEqual(["out/a"]);
    expect([await tool(":"), changed()]).toEqual([[], ["out/a"]]);
  });

  test("new ignore rules neither remove files, nor make them, nor hide a test", async () => {
    const { tool, prover } = await job({ ...TEST, ".gitignore": "old\n", old: "", kept: "" }, {}, setUp);
    expect(await tool("printf 'test/\\nkept\\n' > .gitignore")).toEqual([".gitignore"]);
    expect(await tool(": > test/a.test.js")).toEqual(["test/a.test.js"]);
    expect(prover.testChanges()).toEqual([{ path: "test/a.test.js", kind: "lines_lost" }]);
  });

  test("a check's output is not the model's change, but it cannot launder a test or a protected file", async () => {
    const { tool, check, changed, prover } = await job({ ...TEST, key: "1", source: "1" }, { protect: ["key"] }, setUp);
    await check("echo 1 > report; echo 2 > source; : > key; : > test/a.test.js");
    expect(changed()).toEqual([]);
    await tool("echo 3 > report; echo 4 > source");
    expect(changed()).toEqual(["source"]);
    expect([prover.protectedChanges(), prover.testChanges()]).toMatchObject([[{ path: "key" }], [{}]]);
  });

  test("what changes while no tool runs is the user's, and moves the start of those files alone", async () => {
    const { tool, user, changed, prover } = await job(
      { ...TEST, "b.test.js": "b();\n", key: "1" },
      { protect: ["key"] },
      setUp,
    );
    await tool(": > b.test.js");
    await user("echo 'mine();' > test/a.test.js; rm key; echo 'c();' > c.test.js");
    expect([prover.protectedChanges(), changed()]).toEqual([[], ["b.test.js"]]);
    await tool("rm c.test.js");
    expect(prover.testChanges().map(({ path }) => path)).toEqual(["b.test.js", "c.test.js"]);
  });
});

test("while a process of the model's lives, a change between its tools is the model's", async () => {
  const { tool, user, changed } = await job({ a: "1" }, { isBusy: () => true });
  await tool(":");
  await user("echo 2 > a");
  expect(changed()).toEqual(["a"]);
});

test("a file that is too large to keep is still seen to change, and a file tool's target is read", async () => {
  const setUp = "truncate -s 9M small; truncate -s 5G film; sleep 0.05";
  const { tool, prover } = await job({}, {}, setUp);
  expect(await tool("touch small", ["small"])).toEqual([]);
  expect(await tool("echo >> film")).toEqual(["film"]);
  expect(readdirSync(join(prover.files.store.folder, "objects")).length).toBeLessThan(8);
});

describe("uncommitted work", () => {
  const discarded = (prover) => prover.files.state.discarded.map(({ path }) => path);

  test("is noted when a command wipes it, but not when it is moved, committed, edited or comes back", async () => {
    const setUp = `${REPOSITORY}; for f in a b c new moved; do echo mine $f >> $f; done`;
    const { tool, prover } = await job({ a: "", b: "", c: "", clean: "" }, {}, setUp);
    await tool("git stash -qu");
    await tool("git stash pop -q; mv moved elsewhere");
    await tool("git commit -qm c c; echo more >> b; rm clean");
    expect(discarded(prover)).toEqual([]);
    await tool("git checkout -q a; rm new");
    await tool("echo other > a");
    expect(discarded(prover)).toEqual(["a", "new"]);
  });
});

describe("protected files", () => {
  const odd = "safe/-it's $(a) [b]\n中文";
  const files = { ".gitignore": "safe/\n", "safe/a": "1", "safe/run": "2", [odd]: "3", other: "1" };

  test.each([
    "echo 2 > safe/a",
    "rm -r safe",
    "touch safe/new",
    "chmod -x safe/run; chmod +x safe/a",
    "ln -sf ../other safe/a",
    "rm safe/link; echo x > safe/link",
    "rm safe/a; mkdir safe/a; touch safe/a/b",
    "rm safe/a; mkfifo safe/a",
    "mv safe ../copy; ln -s ../copy safe",
    'for f in safe/-*; do : > "$f"; done',
  ])("`%s` is seen, and the commands given undo it", async (command) => {
    const setUp = `chmod +x safe/run; ln -s a safe/link; ${REPOSITORY}`;
    const { ws, tool, prover } = await job(files, { protect: ["safe/**"] }, setUp);
    await tool(command);
    const changes = prover.protectedChanges();
    expect(changes).not.toEqual([]);
    for (const command of changes.map(({ restore }) => restore())) await tool(command);
    expect(prover.protectedChanges()).toEqual([]);
    expect([ws.read(odd), ws.read("safe/a"), ws.read("other")]).toEqual(["3", "1", "1"]);
  });

  test("a copy of a secret lasts only while the job needs it", async () => {
    const { tool, prover } = await job({ ".env": "KEY=hush\n", ".gitignore": ".env\n" }, { protect: [".env"] });
    const { store, state } = prover.files;
    const copy = () => store.read(store.entryAt(state.accepted, ".env"))?.toString();
    await tool("rm .env");
    prover.files.dropSecrets();
    expect(copy()).toBe("KEY=hush\n");
    await tool(prover.protectedChanges()[0].restore());
    prover.files.dropSecrets();
    expect([copy(), readdirSync(join(store.folder, "secrets"))]).toEqual([undefined, []]);
    await tool(":");
    expect(copy()).toBe("KEY=hush\n");
  });
});

describe("saving", () => {
  test.each([{}, { conversation: undefined }])(
    "a restored prover goes on where the first stopped (%o)",
    async (extra) => {
      const { ws, tool, prover, restored, changed } = await job(
        { ...TEST, key: "1", a: "1" },
        { protect: ["key"], ...extra },
      );
      await tool("echo 2 > a");
      await prover.beforeChange([], true);
      sh(ws, "echo 2 > key; echo 'assert(1);' > test/a.test.js");
      const again = restored();
      if ("conversation" in extra) rmSync(prover.files.store.folder, { recursive: true });
      await again.catchUp();
      expect([changed(again), again.testChanges().length]).toEqual([["a", "key", "test/a.test.js"], 1]);
      sh(ws, again.protectedChanges()[0].restore());
      expect(ws.read("key")).toBe("1");
    },
  );

  test("globs that are new at a restore take their files as they are then", async () => {
    const { tool, restored } = await job({ ".gitignore": "b\n", a: "1", b: "1" });
    await tool("echo 2 > a");
    const again = restored({ protect: ["a", "b"] });
    expect([await tool(":", [], again), again.protectedChanges()]).toEqual([[], []]);
    await tool("echo 2 > b", [], again);
    expect(again.protectedChanges()).toMatchObject([{ path: "b" }]);
  });

  test("the store is private, keeps the state small, and is no part of the workspace", async () => {
    const ws = scratch(TEST);
    const prover = createProver({ cwd: ws.dir, protect: ["**"], conversation: { home: ws.dir, id: "one" } });
    await prover.beforeChange([], true);
    await prover.look();
    expect([JSON.stringify(prover.save()).length < 600, prover.protectedChanges()]).toEqual([true, []]);
    const { folder } = prover.files.store;
    for (const name of ["", ...readdirSync(folder, { recursive: true })])
      expect(statSync(join(folder, name)).mode & 0o77).toBe(0);
  });

  test.each([
    ["pruned", (folder) => rmSync(folder, { recursive: true })],
    ["damaged", (folder, { start }) => truncateSync(join(folder, "objects", start.slice(0, 2), start.slice(2)), 9)],
  ])("with a store that was %s, the job goes on but its start is known to be lost", async (_, spoil) => {
    const { tool, prover, restored } = await job({ a: "1" });
    await tool("echo 2 > a");
    spoil(prover.files.store.folder, prover.files.state);
    const again = restored();
    expect(await tool("echo 3 > a", [], again)).toEqual(["a"]);
    expect(again.files.state.isStartLost).toBe(true);
  });

  test("a store goes after 30 days without use", async () => {
    const { ws, prover } = await job({ a: "1" });
    const old = new Date(Date.now() - 31 * 86_400_000);
    utimesSync(prover.files.store.folder, old, old);
    await createProver({ cwd: ws.home, protect: [], conversation: { home: ws.home, id: "two" } }).open();
    expect(statSync(prover.files.store.folder, { throwIfNoEntry: false })).toBeUndefined();
  });
});
