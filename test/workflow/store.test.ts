import { appendFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openStore } from "../../src/work/workflow/store.ts";
import { sha256, thaw } from "../formats/samples.ts";
import { runCli } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";

test("a record is added at the end, and one that a crash cut short is passed over", async () => {
  const { home, dir } = scratch();
  const store = await openStore(home, dir, "f.yaml");
  const record = (id, state) => ({ id, state, fingerprint: "", output: "a\nb", attempts: 1, time: "" });
  store.begin({ inputs: {}, records: new Map() });
  const path = join(home, "workflows", readdirSync(join(home, "workflows"))[0], "state.json");
  const { ino } = statSync(path);
  store.save(record("a", "running"));
  expect(statSync(path).ino).toBe(ino);
  store.save(record("a", "done"));
  appendFileSync(path, '{"id":"b","sta');
  expect([...store.load().records.values()]).toEqual([record("a", "done")]);
  appendFileSync(path, "\n{}\n");
  expect(() => store.load()).toThrow("damaged");
  store.close();
});

test("the sample of version 2 goes on, and repeats no step", async () => {
  const ws = thaw("v2/workflow", (dir) => sha256(`${dir}\0${dir}/f.yaml`).slice(0, 24));
  const { stdout } = await runCli(ws, ["workflow", "f.yaml", "--resume", "--approve", "gate", "--json"]);
  expect([JSON.parse(stdout).status, ws.read("log")]).toEqual(["verified", "built\napp-7 7\n"]);
});
