import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scriptedAgent } from "../support/agent.ts";
import { call, read, reply } from "../support/moves.ts";
import { scratch } from "../support/scratch.ts";

const skill = (name: string) => `---\nname: ${name}\ndescription: Use when: asked for ${name}\n---\nBODY of ${name}\n`;
const load = (name: string) => call("load_skill", { name });

test("loading a skill gives its body and opens its files, and a broken one costs a warning", async () => {
  const notes = ".claude/skills/minutes/notes.md";
  const files = {
    ".claude/skills/minutes/SKILL.md": skill("minutes"),
    [notes]: "NOTES",
    ".agents/skills/bad/SKILL.md": "---\nname: [\n---\n",
  };
  const script = [reply(read(notes)), reply(load("minutes"), read(notes))];
  const { agent, results, requests, events } = await scriptedAgent(script, { files, yes: false });
  await agent.run("Go");
  expect(requests[0]?.system).toContain("- minutes: Use when: asked for minutes");
  expect(requests[0]?.system).not.toContain("BODY");
  expect(results()).toEqual([/^Error:/, /BODY of minutes/, /^NOTES/].map((each) => expect.stringMatching(each)));
  expect(events).toContainEqual(
    expect.objectContaining({ message: expect.stringContaining(".agents/skills/bad/SKILL.md") }),
  );
});

test("links in a repository's skills open nothing beyond the skill", async () => {
  const ws = scratch({ ".agents/skills/ok/SKILL.md": skill("ok"), "SKILL.md": skill("root"), ".hidden": "SECRET" });
  mkdirSync(join(ws.root, "out"));
  writeFileSync(join(ws.root, "out/SKILL.md"), skill("out"));
  writeFileSync(join(ws.root, "out/private"), "SECRET");
  symlinkSync(join(ws.root, "out"), join(ws.dir, ".agents/skills/out"));
  symlinkSync(join(ws.root, "out"), join(ws.dir, ".agents/skills/ok/link"));
  symlinkSync(ws.dir, join(ws.dir, ".agents/skills/root"));
  const reads = ["../out/private", ".agents/skills/ok/link/private", ".hidden"].map(read);
  const { agent, results } = await scriptedAgent([reply(load("ok"), load("out"), load("root"), ...reads)], {
    ws,
    yes: false,
  });
  await agent.run("Go");
  expect(agent.skills.map(({ name }) => name)).toEqual(["ok", "root"]);
  expect(results().slice(3)).toEqual(Array(3).fill(expect.stringMatching(/^Error:/)));
});
