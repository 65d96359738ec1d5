import { expect, test } from "vitest";
import { scriptedModel } from "../../src/models/scripted.ts";
import { loadSettings } from "../../src/settings/load.ts";
import { scriptedAgent } from "../support/agent.ts";
import { bash, call, read, reply, write } from "../support/moves.ts";
import { scratch } from "../support/scratch.ts";

const REQUEST = "Make `double.sh` double its argument.\nIt must work for negative\nnumbers too.";
const GOAL = 'test "$(bash double.sh 2)" = 4';
const NEGATIVE = 'test "$(bash double.sh -2)" = -4';
const WRONG = reply(write("double.sh", "echo 4\n"));
const RIGHT = reply(write("double.sh", "echo $(($1 * 2))\n"));
const QUOTE = "work for negative numbers";
const offer = (command, quote = QUOTE) => reply(call("counter_example", { quote, command }));
const PARTS = { text: `[1] Make double.sh double its argument\n- [none] "${QUOTE}"\n[1] have a manual` };

async function refuted(builder, refuter, options = {}) {
  const refuteModel = scriptedModel(refuter);
  const run = await scriptedAgent(builder, { proof: "standard", until: GOAL, refuteModel, ...options });
  const outcome = await run.agent.run(REQUEST);
  const heard = refuteModel.requests.at(-1)?.messages.flatMap(({ role, text }) => (role === "tool" ? text : []));
  return { ...run, outcome, refuteModel, heard };
}

test("a counter-example sends the builder back once, and then needs review", async () => {
  const { outcome, events, refuteModel, lastMessages } = await refuted(
    [WRONG, { text: "Trust me." }],
    [offer(NEGATIVE), PARTS],
  );
  expect(outcome).toMatchObject({ status: "needs_review", findings: [{ kind: "refuted", check: NEGATIVE }] });
  expect(outcome.refutation.parts).toEqual([
    { quote: "Make double.sh double its argument", witness: outcome.witnesses[0] },
    { quote: QUOTE, counterExample: { command: NEGATIVE, stillFails: true } },
  ]);
  expect(events.filter(({ type }) => type === "sent_back")).toHaveLength(1);
  expect(lastMessages().at(-1).text).toContain(NEGATIVE);
  expect(JSON.stringify(refuteModel.requests)).not.toContain("Trust me");
  const own = events.flatMap((event) =>
    event.type === "reply" ? event.usage.inputTokens + event.usage.outputTokens : [],
  );
  expect(outcome.usage.inputTokens + outcome.usage.outputTokens).toBe(
    own.reduce((a, b) => a + b, outcome.refutation.tokens),
  );
});

test("a mended change is verified by running the counter-example again, with no second refuter", async () => {
  const { outcome, refuteModel } = await refuted([WRONG, { text: "Done." }, RIGHT], [offer(NEGATIVE), PARTS]);
  expect([outcome.status, outcome.refutation.parts[1].counterExample.stillFails]).toEqual(["verified", false]);
  expect(refuteModel.requests).toHaveLength(2);
});

test("nothing is kept that fails for a reason of the refuter's own, and the workspace is left alone", async () => {
  const { outcome, heard, ws } = await refuted(
    [RIGHT],
    [
      reply(read("double.sh"), bash("echo 'exit 1' > mine.sh; echo 'echo 0' > double.sh")),
      offer(NEGATIVE),
      offer("bash mine.sh"),
      offer("node gone.js"),
      offer("node -e 'let ('"),
      offer(`${NEGATIVE}; exit 1`),
      offer(`echo 'echo 0' > double.sh; ${NEGATIVE}`),
      offer("test -f MANUAL.md", "It must have a manual"),
      offer("test -f double.sh && rm ~/once 2>/dev/null || { touch ~/once; exit 1; }"),
      offer("test -f MANUAL.md"),
      offer(NEGATIVE),
    ],
  );
  const expected = [/\$1 \* 2/, /no output/, /It passes/, /without testing/, /without testing/, /without testing/];
  expected.push(/no change could/, /writes to a file/, /does not have these words/, /It passes/, /^Kept/, /It passes/);
  expect(heard).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
  expect([outcome.status, ws.has("mine.sh"), ws.read("double.sh")]).toEqual(["verified", false, "echo $(($1 * 2))\n"]);
});

test("a refuter that is refused, or whose model fails, is noted and changes no status", async () => {
  const denied = await refuted([WRONG], [offer("./double.sh -2 | grep -x -- -4")], { yes: false });
  const failed = await refuted([WRONG], () => Promise.reject(new Error("overloaded")));
  for (const [{ outcome }, why] of [
    [denied, "--allow"],
    [failed, "overloaded"],
  ])
    expect(outcome).toMatchObject({
      status: "verified",
      findings: [{ kind: "refuter_stopped", message: expect.stringContaining(why) }],
    });
});

test("basic proof is refused", async () => {
  await expect(scriptedAgent([], { refute: true })).rejects.toThrow("--proof standard");
});

test("the builder's address and key go to the refuter only with the same provider", () => {
  const { dir: cwd, env: bare } = scratch();
  const env = { ...bare, PLANPROOF_API_KEY: "builders-key", PLANPROOF_BASE_URL: "http://127.0.0.1:1/v1" };
  const connection = (refuteModel, more = {}) =>
    loadSettings({ flags: { model: "compat/a", refuteModel }, env: { ...env, ...more }, cwd }).refuterConnection();
  expect(connection("compat/b")).toMatchObject({
    model: "compat/b",
    apiKey: "builders-key",
    baseUrl: env.PLANPROOF_BASE_URL,
  });
  expect(connection("openai/b", { OPENAI_API_KEY: "its-own-key" })).toMatchObject({
    apiKey: "its-own-key",
    baseUrl: undefined,
  });
  expect(() => connection("openai/b")).toThrow("OPENAI_API_KEY");
});
