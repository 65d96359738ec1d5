import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { runScripted } from "../support/agent.ts";

test.each(["anthropic", "openai", "compat"])(
  "the default first request to %s has 8,000 bytes at most",
  async (provider) => {
    const { requests } = await runScripted([], ["run", "Do the job."], { provider });
    expect(requests[0]?.toolNames).toEqual(expect.arrayContaining(["delegate", "recall_memory", "save_user_profile"]));
    expect(requests[0]?.toolNames).not.toContain("load_skill");
    expect(requests[0]?.bytes).toBeLessThanOrEqual(8000);
  },
);

test("--no-save writes nothing under the home folder", async () => {
  const { ws, code } = await runScripted([], ["run", "Hello", "--no-save", "--no-memory"]);
  expect([code, existsSync(ws.env.PLANPROOF_HOME)]).toEqual([0, false]);
});
