import { expect, onTestFinished, test } from "vitest";
import { KEY, runScripted, scriptedAgent } from "../support/agent.ts";
import { bash, call, reply } from "../support/moves.ts";

const WAIT = (file) => `for n in $(seq 200); do [ -e ${file} ] && break; sleep 0.05; done`;

async function played(moves, options = {}) {
  const made = await scriptedAgent(
    moves.map((move) => reply(move)),
    { plan: "off", ...options },
  );
  const { background } = made.agent;
  onTestFinished(() => Promise.all(background.list().map(({ id }) => background.stop(id))));
  await made.agent.run("Go");
  return { ...made, background };
}

test("the model lists, reads and stops what a command left running, and the person sees all its output", async () => {
  const server = `(${WAIT("go")}; echo "up ${KEY}"; sleep 20) &`;
  const moves = [bash("true"), bash(server), bash("sleep 20 &"), bash("touch go"), call("process", { id: 1 })];
  const { results, background } = await played([...moves, call("process", { id: 1, stop: true }), call("process")], {
    secrets: [KEY],
  });
  const [plain, started, , , output, stopped, list] = results();
  expect(plain).toBe("(no output)");
  expect(started).toContain('process {"id":1}');
  expect(output).toMatch(/^1 \(running\).*\nup \[redacted\]$/);
  expect(stopped).toMatch(/^1 \(ended\)/);
  expect(stopped).not.toMatch(/^up/m);
  expect(list).toMatch(/^1 \(ended\).*\n2 \(running\): sleep 20 &$/);
  expect(background.output(1)).toMatch(/^up \[redacted\]\n/);
});

test("a process that has left its group and ignores SIGTERM is stopped too", async () => {
  const daemon = `setsid bash -c 'trap "" TERM; touch up; sleep 20' >/dev/null 2>&1 & ${WAIT("up")}`;
  const { background } = await played([bash(daemon)]);
  expect(background.list()[0].pids).not.toEqual([]);
  await background.stop(1);
  expect(background.list()[0].pids).toEqual([]);
});

test("an id that is not the model's stops nothing", async () => {
  const { results } = await played([call("process", { id: process.pid, stop: true }), call("process", { stop: true })]);
  expect(results()).toEqual([expect.stringContaining("no background command"), expect.stringContaining("needs an id")]);
});

test("the program exits while such a process runs, and that can go on writing", async () => {
  const script = [reply(bash(`(${WAIT("go")}; echo a; sleep 0.1; echo b; touch alive) &`))];
  const { ws } = await runScripted(script, ["run", "Go", "--yes", "--plan", "off"]);
  expect(ws.has("alive")).toBe(false);
  ws.put("go", "");
  await expect.poll(() => ws.has("alive"), { timeout: 5000 }).toBe(true);
});
