import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createPermissions } from "../../src/access/permissions.ts";
import { scratch } from "../support/scratch.ts";

const { signal } = new AbortController();
const command = (text) => ({ kind: "command", command: text });
const edit = (path) => ({ kind: "edit", path, diff: "" });
const read = (path) => ({ kind: "read", path });
const denial = (action, allow = []) => createPermissions({ allow }).permit(action, signal);
const RULES = ["echo*", "npm test*", "ls *", "test *", "printf *", "CI=* make", "./bin/*", "[[*"];

describe("command rules", () => {
  it.each([
    ...["npm test", "npm  'test' -- -u", "ls", "npm test 2>&1 | echo", "echo a >/dev/null", "CI=1 make", "./bin/a -x"],
    ...["echo 'a; rm b > c'", "echo $(ls) `ls`", 'out=$(npm test); test "$out" = 3', "ls; test $? -eq 2", "ls < a"],
    ...["for f in *; do echo $f; done", "echo <<'E'\n$(rm a)\nE", "npm test \\\n  -u", "! ls # && rm a", "[[ -f a ]]"],
  ])("permit %j", async (text) => expect(await denial(command(text), RULES)).toBeUndefined());

  it.each([
    ...["echo a && rm b", "echo a\nrm b", "echo a & rm b", "echo $(rm b)", "echo `rm b`", "echo <(rm b)", "(rm b)"],
    ...["echo <<E\n$(rm b)\nE", "echo <<< $(rm b)", "a=$(rm b)", `echo \${a:-$(rm b)}`, "echo $((1 + $(rm b)))"],
    ...[
      "echo() { ls; }",
      "PATH=. ls",
      "PATH=.; ls",
      "echo=1 rm b",
      "CI=1 rm make",
      "CI=1 A=2 make",
      "echo$a",
      "echo 'a",
    ],
    ...["echo/../rm b", "./bin/../rm", "for PATH in .; do ls; done", `echo \${PATH:=.}`, "printf -v PATH .", "lsof"],
    ...["echo > a", "echo >> a", "echo &> a", "echo >& a", "echo <> a", "> a", "{ ls; } > a", "echo $(ls > a)"],
    ...["a='b[$(rm b)]'; echo $((a))", `echo \${a@P}`, `echo \${!a}`, `echo \${b[a]}`, `echo \${b:a}`, "[[ a -eq 1 ]]"],
    ...[
      "test -v 'a[$(rm b)]'",
      "test $a",
      'test "$a" "$b"',
      'echo "$\\\n(rm b)"',
      "echo $[a]",
      "echo {PATH}>/dev/null",
    ],
  ])("refuse %j", async (text) =>
    expect(await denial(command(text), RULES)).toMatchObject({ message: expect.stringMatching(/^No permission for/) }),
  );

  it("never permit a command with which bash runs anything else", async () => {
    const ws = scratch();
    const shapes = [
      ...[
        "echo @",
        "echo '@'",
        'echo "@"',
        "echo $(@)",
        'echo "$(@)"',
        "echo `@`",
        "echo \\@",
        "echo $'@'",
        "echo <(@)",
      ],
      ...[
        "echo <<E\n@\nE",
        "echo <<'E'\n@\nE",
        "echo <<-E\n\tE\n@",
        "echo a #@",
        "echo a#@",
        "echo\n@",
        "a=@",
        "'@'",
        "$(@)",
      ],
      ...[
        `echo \${a:-@}`,
        `echo "\${a:-'@'}"`,
        "echo {a,@}",
        "echo [@]",
        "echo $((@))",
        'echo $"@"',
        "`@`",
        "echo \\\n@",
      ],
    ];
    const nested = fc.array(fc.constantFrom(...shapes), { minLength: 1, maxLength: 4 });
    const permissions = createPermissions({ allow: ["echo *"] });
    for (const layers of fc.sample(nested, { seed: 7, numRuns: 600 })) {
      const text = layers.reduce((inner, shape) => shape.replace("@", () => inner), "touch ran");
      if (await permissions.permit(command(text), signal)) continue;
      spawnSync("bash", ["--norc", "-c", text], { cwd: ws.dir, env: ws.env });
      expect(ws.has("ran"), text).toBe(false);
      rmSync(`${ws.dir}/ran`, { force: true });
    }
  });

  it.each(["npm test && node 'a b.js' | tail -1", "rm *.o", "A=1 make", "A=1; make"])(
    "that a denial of %j names would permit it",
    async (text) => {
      const { rules, message } = await denial({ kind: "check", command: text }, ["ls*"]);
      expect(message).toMatch(/--allow.*`ls\*`/);
      expect(await denial(command(text), rules)).toBeUndefined();
      expect(await denial(command("rm -r src a.o"), rules)).toBeDefined();
    },
  );

  it("cannot permit a redirection, though --yes and a grant can", async () => {
    expect(await denial(command("ls > a"), ["*", "ls > a"])).toMatchObject({ rules: [] });
    expect(await createPermissions({ yes: true }).permit(command("ls > a"), signal)).toBeUndefined();
    const permissions = createPermissions({});
    permissions.grant("ls > a");
    expect(await permissions.permit(command("ls > a"), signal)).toBeUndefined();
    expect(await permissions.permit(command("ls > a; ls"), signal)).toBeDefined();
    expect(permissions.describe()).toContain("`ls > a`");
  });
});

describe("paths and tools", () => {
  it("takes reading a file into a word for cat", async () => {
    expect((await denial(command('echo "$(<.env)"'), ["echo *"]))?.rules).toEqual(["cat .env"]);
    expect(await denial(command('echo "$(<notes.txt)"'), ["echo *", "cat *"])).toBeUndefined();
  });

  it("need no rule unless they are hidden", async () => {
    for (const action of [read("."), read("a/b.c"), edit("a/b"), edit("a/.env.example")])
      expect(await denial(action)).toBeUndefined();
    expect(await denial(edit(".github/ci.yml"), ["*", "edit:**", "read:.github/**"])).toMatchObject({
      rules: ["edit:.github/ci.yml"],
    });
    for (const action of [read(".github"), read(".github/a/b"), edit(".github/ci.yml")])
      expect(await denial(action, ["edit:.github/**"])).toBeUndefined();
  });

  it("are matched by name", async () => {
    const action = { kind: "tool", name: "docs_search", input: {} };
    expect(await denial(action, ["*"])).toMatchObject({ rules: ["tool:docs_search"] });
    expect(await denial(action, ["tool:docs_*"])).toBeUndefined();
  });
});

describe("a person", () => {
  it("is asked one question at a time, and not again after always", async () => {
    const asked = [];
    let open = 0;
    const permissions = createPermissions({
      async ask({ rules }) {
        asked.push([++open, ...rules]);
        await new Promise((resolve) => setTimeout(resolve, 20));
        open--;
        return { answer: "always" };
      },
    });
    const actions = [edit("a"), edit("b/c"), read("a"), command("npm test"), command("npm test -- -u")];
    await Promise.all(actions.map((action) => permissions.permit(action, signal)));
    expect(asked).toEqual([
      [1, "edit:**"],
      [1, "npm test *"],
    ]);
  });

  it("is asked again after once, and a refusal carries the note", async () => {
    const answers = [{ answer: "once" }, { answer: "no", note: "use pnpm" }];
    const permissions = createPermissions({ ask: async () => answers.shift() });
    expect(await permissions.permit(command("npm i"), signal)).toBeUndefined();
    expect(await permissions.permit(command("npm i"), signal)).toEqual({
      message: expect.stringMatching(/^The user refused.*use pnpm/),
      rules: [],
    });
  });
});
