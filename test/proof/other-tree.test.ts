import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { runCheck } from "../../src/checks/run.ts";
import { moveOf, namesOf } from "../../src/proof/other-tree/move.ts";
import { openOtherTree } from "../../src/proof/other-tree.ts";
import { notKept, openStore } from "../../src/snapshot/store.ts";
import { openCamera } from "../../src/snapshot/take.ts";
import { scratch } from "../support/scratch.ts";

const signal = new AbortController().signal;
const canMount = spawnSync("bwrap", ["--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]).status === 0;
const COMMIT = "git init -q && git add -A && git -c user.name=t -c user.email=t@t commit -qm start";
const SITE = `"$(echo $VENV/lib/python*/site-packages)"`;

function project(way: string, files: Record<string, string>, { below = "", store: storeAt = "../home/store" } = {}) {
  const ws = scratch({ ".gitignore": "node_modules\n.venv\nout\n.env\n*.local\n__pycache__\n", ...files });
  const workspace = join(ws.dir, below);
  const env: NodeJS.ProcessEnv = { ...ws.env, PLANPROOF_PLAIN_COPY: way === "plain" ? "1" : "" };
  const store = openStore(join(ws.dir, storeAt), "test");
  const sh = (command: string) => execFileSync("bash", ["-ec", command], { cwd: ws.dir, env, encoding: "utf8" }).trim();
  const take = async () =>
    (await openCamera(workspace, store, { exclude: [".store"], protect: [] }).take(undefined)).snapshot;
  async function open(sandbox?: { network: boolean }) {
    const present = await take();
    const tree = await openOtherTree({ store, workspace, present, shellOptions: { env }, sandbox });
    onTestFinished(tree.close);
    async function use(snapshot = present) {
      const laid = await tree.use(snapshot, signal);
      if ("fault" in laid) throw new Error(laid.fault.en);
      const run = async (command: string) => (await laid.shell.run(command, { timeoutMs: 20_000 })).output.trim();
      return { ...laid, run };
    }
    return {
      ...tree,
      present,
      use,
      run: async (snapshot: string, command: string) => (await use(snapshot)).run(command),
    };
  }
  /** Every name, size, mode and time of change in the user's folder. Git renews the time of an object that it uses. */
  const state = () => sh("find . -path '*/.git/objects/*' -printf '%p %s\\n' -o -printf '%p %s %m %C@\\n' | sort");
  return { ...ws, env, store, sh, take, open, state };
}

describe.each(canMount ? ["plain", "mounted"] : ["plain"])("on a %s copy", (way) => {
  test("Python compiles again only what differs, even at the same size and second", async () => {
    const p = project(way, { "same.py": "", "lib.py": "n = 1\n" });
    const start = await p.take();
    p.sh("echo 'n = 2' > lib.py; sleep 0.1");
    const tree = await p.open();
    const command =
      "ls __pycache__ 2>/dev/null | cut -d. -f1; touch -d @0 lib.py; python3 -c 'import same, lib; print(lib.n)'";
    expect(await tree.run(start, command)).toBe("1");
    expect(await tree.run(tree.present, command)).toBe("same\n2");
  });

  test("a command sees the snapshot's files and the workspace's ignored ones", async () => {
    const p = project(way, { "a.txt": "old", "gone/b.txt": "b", was: "file", ".env": "E", "node_modules/x/i.js": "X" });
    const start = await p.take();
    p.sh("printf new > a.txt; rm -r gone was; mkdir -p added/deep was; touch added/deep/c was/folder");
    const tree = await p.open();
    const laid = await tree.use(start);
    expect(await laid.run("cat a.txt gone/b.txt was .env node_modules/x/i.js; ls")).toBe(
      "oldbfileEXa.txt\ngone\nnode_modules\nwas",
    );
    expect(await laid.run("pwd")).toBe(laid.seenAs);
    expect(laid.seenAs).toBe(way === "plain" ? laid.cwd : p.dir);
    expect(readFileSync(join(laid.cwd, "a.txt"), "utf8")).toBe("old");
    expect(await tree.run(tree.present, "cat a.txt; ls . was")).toBe(p.sh("cat a.txt; ls . was"));
  });

  test("what a run does reaches neither the user's folder nor the next run", async () => {
    const p = project(way, { "a.txt": "a", "lib/b.txt": "b", "node_modules/x/i.js": "X", "out/built": "B" });
    p.sh(`${COMMIT}; ln -s "$PWD/lib" node_modules/lib`);
    const tree = await p.open();
    const before = p.state();
    const look = "ls -RA lib node_modules out; cat a.txt lib/b.txt node_modules/x/i.js; git branch; git status -s";
    await tree.run(
      tree.present,
      `echo Y > node_modules/x/i.js; echo c > node_modules/lib/b.txt; mkdir -p node_modules/.cache/shut; rm -r out
       touch node_modules/.cache/shut/f; chmod 0 node_modules/.cache/shut; echo z >> ${p.dir}/a.txt; git branch other; git add -A
       rm -r lib; ln -s ${p.home} lib`,
    );
    expect(p.state()).toBe(before);
    expect(await tree.run(tree.present, look)).toBe(p.sh(look));
    expect(readdirSync(p.home)).toEqual(["store"]);
  });

  test("many installed packages can be written to as well, and stay as they were", async () => {
    const p = project(way, { "lib/a.txt": "old", "node_modules/x/i.js": "X" });
    p.sh("cd node_modules; touch x/{1..600}; ln -s ../lib lib");
    const start = await p.take();
    p.put("lib/a.txt", "new");
    const tree = await p.open();
    const before = p.state();
    const command = "cd node_modules; cat lib/a.txt; echo Y >> x/i.js; rm x/1; mkdir .cache; cat x/i.js";
    expect([await tree.run(start, command), await tree.run(start, command)]).toEqual(["oldXY", "oldXY"]);
    expect(p.state()).toBe(before);
  });

  test("an installed copy of the workspace's code is named if it is read", async () => {
    const p = project(way, { "fee.py": "n = 1\n" });
    const start = await p.take();
    const use = "cd .venv && bin/python -c 'import fee'";
    p.sh(`echo n = 2 > fee.py; VENV=.venv; python3 -m venv --without-pip $VENV; cp fee.py ${SITE}; ${use}`);
    const laid = await (await p.open()).use(start);
    await laid.run(use);
    expect(laid.doubt()?.en).toMatch(/site-packages\/fee\.py was built or installed/);
  });

  test("a cached build that holds the workspace's path is not taken for the copy's", async () => {
    const p = project(way, { data: "old", Makefile: "out/bin: Makefile\n\tprintf '%s/data\\0' $(CURDIR) > $@\n" });
    const start = await p.take();
    p.sh("printf new > data; mkdir out; touch out/CACHEDIR.TAG; sleep 0.02; make");
    expect(await (await p.open()).run(start, "make -s; xargs -0 cat < out/bin")).toBe("old");
  });

  test("variables that are given with a command lead to the copy too", async () => {
    const p = project(way, { a: "old" });
    const start = await p.take();
    p.put("a", "new");
    const { shell } = await (await p.open()).use(start);
    expect((await shell.run("cat $FILE", { timeoutMs: 9000, env: { FILE: `${p.dir}/a` } })).output).toBe("old");
  });

  test("a process that a command leaves behind is ended", async () => {
    const tree = await project(way, { a: "" }).open();
    const pid = await tree.run(tree.present, "sleep 30 & echo $!");
    await expect.poll(() => existsSync(`/proc/${pid}/cwd`)).toBe(false);
  });

  test("links between a monorepo's packages lead to the snapshot's code, also from a package's folder", async () => {
    const files = {
      "package.json": '{ "workspaces": ["p/*"] }',
      "p/a/index.js": "exports.n = 1",
      "p/b/index.js": "exports.n = require('a').n",
    };
    const p = project(way, files, { below: "p/a" });
    p.sh(
      `mkdir node_modules; ln -s ../p/b node_modules/b; ln -s "$PWD/p/a" node_modules/a; ln -s ../../home node_modules/far`,
    );
    const start = await p.take();
    p.put("p/a/index.js", "exports.n = 2");
    const tree = await p.open();
    expect(await tree.run(start, `node -p "require('b').n"; ls ../../node_modules/far/`)).toBe("1\nstore");
  });

  test.each([".venv", "../outside"])("editable installs in %s import the snapshot's code", async (venv) => {
    const p = project(way, { "src/fee.py": "n = 1\n", "flat/tax.py": "n = 1\n" });
    p.env.VENV = join(p.dir, venv);
    p.env.PATH = `${p.env.VENV}/bin:${p.env.PATH}`;
    const finder = `import sys, importlib.util
class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, "${p.dir}/flat/tax.py") if name == "tax" else None
sys.meta_path.append(Finder)`;
    p.sh(`python3 -m venv --without-pip $VENV; cd ${SITE}; echo ${p.dir}/src > fee.pth; echo 'import __editable__tax' > tax.pth
      echo '${finder}' > __editable__tax.py
      printf '#!%s\\nimport fee, tax\\nprint(fee.n, tax.n)\\n' $VENV/bin/python > $VENV/bin/show; chmod +x $VENV/bin/show`);
    const start = await p.take();
    p.sh("sed -i s/1/2/ src/fee.py flat/tax.py");
    expect(p.sh("show")).toBe("2 2");
    const tree = await p.open();
    const before = p.state();
    expect(await tree.run(start, "show")).toBe("1 1");
    expect(await tree.run(start, "PYTHONPATH=tests show")).toBe("1 1");
    expect(await tree.run(tree.present, "show")).toBe("2 2");
    expect(p.state()).toBe(before);
  });

  test("the workspace's path in a command, a variable or a file means the copy", async () => {
    const p = project(way, { "a.txt": "old" });
    p.put("show.sh", `cat ${p.dir}/a.txt`);
    p.sh("echo beside > ../work-old");
    p.env.DATA = `/none:${p.dir}`;
    const start = await p.take();
    p.put("a.txt", "new");
    const command = `cd ${p.dir} && cat a.txt "\${DATA#*:}/a.txt"; sh show.sh; cat ${p.dir}-old`;
    expect(await (await p.open()).run(start, command)).toBe("oldoldoldbeside");
  });

  test("make builds again what the snapshot changes, and nothing else", async () => {
    const p = project(way, { a: "old", b: "b", Makefile: "all: out/a out/b\nout/%: %\n\tcp $< $@\n" });
    const start = await p.take();
    p.sh("printf new > a; mkdir out; make; sleep 0.02");
    const tree = await p.open();
    const laid = await tree.use(start);
    expect(await laid.run("make; cat out/a")).toBe("cp a out/a\nold");
    expect(laid.doubt()).toBeUndefined();
    expect(await tree.run(tree.present, "make -s; cat out/a")).toBe("new");
  });

  test("build output of the workspace's code is named if it is read, and is gone if its source is", async () => {
    const p = project(way, { "lib.ts": "old" });
    const start = await p.take();
    p.sh("echo new > lib.ts; echo more > more.ts; mkdir out; cp lib.ts out/lib.js; cp more.ts out/more.js");
    const laid = await (await p.open()).use(start);
    expect(await laid.run("ls out")).toBe("lib.js");
    expect(laid.doubt()).toBeUndefined();
    await laid.run("cat out/lib.js");
    expect(laid.doubt()?.en).toMatch(/^out\/lib\.js was built/);
  });

  test("git answers as it does in a linked work tree's sub-folder, and changes nothing of the user's", async () => {
    const p = project(way, { "main/pkg/a.txt": "a" }, { below: "linked/pkg" });
    p.sh(`cd main; ${COMMIT}; git tag v1; git worktree add -q ../linked`);
    const ask = "git describe --tags; git ls-files; git rev-parse --show-prefix --abbrev-ref HEAD; git status -s";
    const expected = p.sh(`cd linked/pkg; ${ask}`);
    const tree = await p.open();
    const before = p.state();
    p.env.GIT_DIR = join(p.dir, "main/.git");
    expect(await tree.run(tree.present, ask)).toBe(expected);
    const change =
      "echo b > a.txt; git -c user.name=t -c user.email=t@t commit -qam b; git tag -d v1; git gc -q --prune=now";
    expect(await tree.run(tree.present, `${change}; git log --format=%s`)).toMatch(/b\nstart$/);
    expect(p.state()).toBe(before);
  });

  test("no ignored file stays after closing, and the next comparison copies only what has changed", async () => {
    const p = project(way, { a: "a", b: "b", ".env": "SECRET", "keys.local": "SECRET", "node_modules/x/i.js": "X" });
    p.sh("sleep 0.05");
    const look = "stat -c '%i %z' a node_modules/x/i.js";
    const first = await p.open();
    const stamps = await first.run(first.present, `cat .env > node_modules/leak; cat .env >> b; ${look}`);
    await first.close();
    expect(p.sh("grep -rl SECRET ../home/store/trees || true")).toBe("");
    p.put("b", "later");
    const second = await p.open();
    expect(await second.run(second.present, `${look}; cat b .env`)).toBe(`${stamps}\nlaterSECRET`);
  });

  test("two comparisons at once do not share a copy", async () => {
    const p = project(way, { a: "old" });
    const start = await p.take();
    p.put("a", "new");
    const [one, two] = [await p.open(), await p.open()];
    const [old, now] = [await one.use(start), await two.use()];
    expect([await old.run("cat a"), await now.run("cat a")]).toEqual(["old", "new"]);
    await two.close();
    expect(existsSync(now.cwd)).toBe(false);
  });

  test("a store inside the workspace does not hold the copy", async () => {
    const laid = await (await project(way, { a: "" }, { store: ".store" }).open()).use();
    expect(laid.cwd).not.toContain("/.store/");
    expect(await laid.run("ls -A")).toBe(".gitignore\na");
  });

  test("a bulky file is not copied, and cannot be changed", async () => {
    const p = project(way, { "out/data": "D" });
    truncateSync(join(p.dir, "out/data"), 200 << 20);
    const tree = await p.open();
    const before = p.state();
    const seen = await tree.run(tree.present, "exec 2>/dev/null; head -c1 out/data; echo x >> out/data");
    expect(seen).toBe(way === "plain" ? "" : "D");
    expect(p.state()).toBe(before);
  });
});

test.each([
  ["/home/me/app", "cd /home/me/app/src && cc -I/home/me/app a.c", "cd /copy/src && cc -I/copy a.c"],
  ["/home/me/app", "/home/me/app.bak /x/home/me/app ./home/me/app /home/me/app2 /home/me/app项目", undefined],
  ["/home/me/app", "cd ~/app; $HOME/app/run", "cd /copy; /copy/run"],
  ["/home/me/my app", "'file:///home/me/my%20app/a.js' /home/me/my\\ app", "'file:///copy/a.js' /copy"],
  ["/usr", "get('/usr/42'); /usr/bin/x; cd /usr", "get('/usr/42'); /copy/bin/x; cd /copy"],
])("in a copy of %s, %s names the right folder", (top, text, moved) => {
  expect(moveOf(top, "/copy", namesOf(top, [], "/home/me")).text(text)).toBe(moved ?? text);
});

test("a check's tests are read on a plain copy, whose editable install lies outside it", async () => {
  const suite = "import unittest, fee\nclass T(unittest.TestCase):\n  def test_n(self): self.assertEqual(fee.n, 2)\n";
  const p = project("plain", { "src/fee.py": "n = 1\n", "test_fee.py": suite });
  p.sh(`VENV=../env; python3 -m venv --without-pip $VENV; echo $PWD/src > ${SITE}/fee.pth`);
  const start = await p.take();
  p.put("src/fee.py", "n = 2\n");
  const tree = await p.open();
  async function statuses(snapshot: string, before = "") {
    const { shell, cwd } = await tree.use(snapshot);
    const run = await runCheck(`${before} ${p.root}/env/bin/python -m unittest`, {
      shell,
      timeoutMs: 20_000,
      tests: { cwd },
    });
    return run.tests?.map(({ file, status }) => `${file} ${status}`);
  }
  expect(await statuses(tree.present)).toEqual(["test_fee.py passed"]);
  expect(await statuses(start)).toEqual(["test_fee.py failed"]);
  expect(await statuses(start, "PYTHONPATH=.")).toEqual(["test_fee.py failed"]);
});

test("a home folder with much in it is refused before anything is copied", async () => {
  const p = project("plain", { a: "" });
  p.env.HOME = p.dir;
  p.sh("mkdir out; truncate -s 100M out/{1,2,3}.mp4");
  await expect((await p.open()).use()).rejects.toThrow("too much to copy. The limit was passed in out.");
  expect(p.sh("find ../home/store/trees -name '*.mp4'")).toBe("");
});

test("content that was not kept is a fault that names the file", async () => {
  const p = project("plain", { "big.bin": "now" });
  const tree = await p.open();
  const earlier = p.store.edit(tree.present, [["big.bin", notKept(1)]]);
  await expect(tree.use(earlier)).rejects.toThrow("The earlier content of big.bin was not kept.");
});

test("a path file that reaches the workspace through a link is a fault on a plain copy", async () => {
  const p = project("plain", { "src/fee.py": "", ".venv/pyvenv.cfg": "" });
  p.sh("ln -s work ../alias");
  p.put(".venv/lib/python3/site-packages/fee.pth", `${p.root}/alias/src\n`);
  await expect((await p.open()).use()).rejects.toThrow(/fee\.pth leads to .*alias\/src/);
});

test.each([
  ["settings.gradle.kts", ""],
  ["nx.json", "app"],
  ["app/build.gradle", "app"],
])("beside %s, a build server that is told the command's folder finds the copy there", async (settings, below) => {
  const p = project("mounted", { [settings]: "", [join(below, "a.txt")]: "old" }, { below });
  p.sh("git init -q");
  const start = await p.take();
  p.put(join(below, "a.txt"), "new");
  const told = await (await p.open()).run(start, "pwd");
  expect(readFileSync(join(told, "a.txt"), "utf8")).toBe("old");
});

test.skipIf(!canMount)("with the sandbox, a command writes only in the copy", async () => {
  const p = project("plain", { "a.txt": "old" });
  p.sh(COMMIT);
  const start = await p.take();
  p.put("a.txt", "new");
  const tree = await p.open({ network: false });
  const before = p.state();
  const laid = await tree.use(start);
  const command = `cat a.txt; git log --format=%s; touch made; touch ${p.home}/out 2>/dev/null; grep -c : /proc/net/dev`;
  expect(await laid.run(command)).toBe("oldstart\n1");
  expect([existsSync(join(laid.cwd, "made")), existsSync(join(p.home, "out"))]).toEqual([true, false]);
  expect(p.state()).toBe(before);
});
