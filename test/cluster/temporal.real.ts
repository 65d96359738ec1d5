import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { taskOf } from "../../src/work/board/edits.ts";
import { boardWith } from "../board/boards.ts";
import { startModelServer } from "../support/model-server.ts";
import { bash, reply } from "../support/moves.ts";
import { farSide, NEAR, planproof, sh, sharedRemote, start, temporal, until } from "./cluster.ts";

const flags = (host = "127.0.0.1") => ["--engine", `temporal://${host}:7233/default`, "--remote", "origin"];
const KEY = "sk-dummy-0123456789abcdef";
const WORDS = "words-of-the-model";

async function modelFor(move: (id: number, key: string, isAgain: boolean) => string | Promise<string>) {
  const model = await startModelServer(
    async ({ entries, headers, latest }) => {
      const isAgain = latest.includes("was not merged");
      if (!isAgain && entries.some(({ kind }) => kind === "assistant")) return { text: WORDS };
      const id = Number(/Job-(\d+)/.exec(JSON.stringify(entries))[1]);
      return reply(bash(await move(id, headers.authorization, isAgain)));
    },
    { rewrites: true },
  );
  onTestFinished(() => model.close());
  const port = Number(new URL(model.url).port);
  const env = (name: string, host = "127.0.0.1") => ({
    PLANPROOF_API_KEY: `${KEY}-${name}`,
    PLANPROOF_MODEL: "compat/m",
    PLANPROOF_BASE_URL: `http://${host}:${port}`,
  });
  return { port, env };
}

test("refusals are clear and lose nothing, and a run can be cancelled", async () => {
  const [server, { clone, bare }] = [temporal(), sharedRemote()];
  const { ws, statuses } = await boardWith(["Job-1"], clone());
  async function refusal(...words: string[]) {
    const submitter = start(ws, planproof("work", ...flags(), ...words));
    expect([await submitter.ended, statuses()]).toEqual([1, ["pending"]]);
    return submitter.stderr;
  }
  expect(await refusal()).toContain("Cannot reach");
  await server.up();
  expect(await refusal("--remote", "other")).toContain("It has: origin");
  sh(bare, "printf '#!/bin/sh\\necho closed for today; exit 1' > hooks/pre-receive; chmod +x hooks/pre-receive");
  expect(await refusal()).toMatch(/did not take a push[\s\S]*closed for today/);
  sh(bare, "rm hooks/pre-receive");

  let isAsked = false;
  const model = await modelFor(() => new Promise(() => (isAsked = true)));
  const machine = clone();
  const worker = start(machine, planproof("worker", ...flags()), model.env("one"));
  const submitter = start(ws, planproof("work", ...flags()));
  await until(() => isAsked, 90_000);
  submitter.child.kill("SIGINT");
  expect([await submitter.ended, statuses()]).toEqual([130, ["in_progress"]]);
  expect([await start(ws, planproof("work", ...flags(), "--cancel")).ended, statuses()]).toEqual([0, ["pending"]]);
  worker.child.kill("SIGTERM");
  expect([await worker.ended, sh(machine, "git worktree list | wc -l")]).toEqual([0, "1\n"]);
});

test("30 dependent tasks of 10,000 are each merged once, through a kill, a cut link and a restart", async () => {
  const [server, { clone, bare }] = [temporal(), sharedRemote()];
  const { ws, board, all, get } = await boardWith([], clone());
  // Task 31 cannot be done, and the rest of the board waits for it.
  board.change((tasks) => {
    for (let id = 1; id <= 10_000; id++) {
      const after = id > 31 ? [31] : id > 5 && id < 31 ? [id - 5] : [];
      tasks.put(taskOf({ text: `Job-${id}`, check: `test -s f${id}`, after }, id, "user", "."));
    }
  });
  let killed: ReturnType<typeof start>;
  const model = await modelFor((id, key, isAgain) => {
    if (key.endsWith("killed")) killed.child.kill("SIGKILL");
    if (id === 31) return "touch f31";
    if (isAgain) return "sed -i '/^[<=>]/d' list";
    // A task finds its dependency's file or fails, and the two that begin together conflict.
    return `${id > 5 ? `cp f${id - 5} f${id}` : `echo x > f${id}`}; ${id === 2 || id === 3 ? `echo ${id} >> list` : ""}`;
  });
  const far = await farSide(model.port);
  await server.up();
  const merged = () => sh(bare, "git log --format=%s main..planproof/work").split("\n").filter(Boolean);
  const submit = () => start(ws, planproof("work", ...flags(), "--jobs", "5", "--json"));

  // This worker is held in its first merge. Its link is cut there, and it wakes with the branch still unmoved.
  const [late, leaver] = [clone(), submit()];
  const hold = "case $PWD in */merge/*) touch ~/held; until test -f ~/go; do sleep 0.2; done; esac";
  const lateWorker = planproof("worker", ...flags(NEAR), "--yes", "--jobs", "3", "--owner", "late", "--setup", hold);
  start(late, [...far.inside, ...lateWorker], model.env("late", NEAR));
  await until(() => existsSync(join(late.home, "held")) && leaver.stderr.includes("[merging]  late"));
  far.link("down");
  leaver.child.kill("SIGINT");
  expect(await leaver.ended).toBe(130);
  sh(late, "touch ~/go");
  const steady = clone();
  await until(() =>
    sh(late, "git fsck --no-progress --no-reflogs --dangling | cut -d' ' -f3 | xargs -r git show -s").includes(
      "Planproof-Task",
    ),
  );
  expect(merged()).toEqual([]);
  killed = start(clone(), planproof("worker", ...flags(), "--yes"), model.env("killed"));
  await killed.ended;
  start(steady, planproof("worker", ...flags(), "--yes", "--jobs", "3"), model.env("steady"));

  await until(() => merged().length >= 4);
  far.link("up");
  const submitter = submit();
  await until(() => merged().length >= 12);
  await server.kill();
  await server.up();

  expect(await submitter.ended).toBe(2);
  const ids = Array.from({ length: 30 }, (_, place) => place + 1);
  expect(merged().sort()).toEqual(ids.map((id) => `Job-${id}`).sort());
  expect(all().flatMap(({ id, status, commit }) => (status === "completed" && commit ? id : []))).toEqual(ids);
  expect(sh(bare, "git show planproof/work:list | sort; git show planproof/work:f30")).toBe("2\n3\nx\n");
  expect([get(31).status, get(31).reason, get(32).status]).toEqual([
    "blocked",
    "The goal fails: test -s f31",
    "pending",
  ]);
  expect(sh(bare, "git branch --format='%(refname:short)'")).toBe(`main\nplanproof/work\n${get(31).branch}\n`);

  const runs = JSON.parse(server.cli("workflow list -o json")).map(({ execution }) => execution);
  const histories = runs.map(({ workflowId, runId }) =>
    server.cli(`workflow show -w ${workflowId} -r ${runId} -o json`),
  );
  const payloads = [...histories.join().matchAll(/"data": "([\w+/=]+)"/g)].map(([, data]) => atob(data));
  expect(runs.length).toBeGreaterThan(1);
  expect(payloads.join()).toContain("planproof/work");
  expect(payloads.join() + histories.join()).not.toMatch(new RegExp(`${KEY}|${WORDS}`));
  expect(Math.max(...payloads.map(({ length }) => length))).toBeLessThan(20_000);
});
