import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Findings, figure, median, spread, table } from "./figures.ts";
import { BINARY, environmentOf, newPlace, type Place, runNode } from "./place.ts";
import type { Terms } from "./race.ts";

const FILES = 200;
const BARE = "`node -e 0`";
const AFTER_EDIT = "After an edit";

const before = (tool_name: string, tool_input: object): object => ({
  hook_event_name: "PreToolUse",
  tool_name,
  tool_input,
});
const after = (tool_name: string, tool_input: object): object => ({
  hook_event_name: "PostToolBatch",
  tool_calls: [{ tool_name, tool_input }],
});

/** One turn of Claude Code, in order. */
const EVENTS = {
  [BARE]: undefined,
  "A prompt": { hook_event_name: "UserPromptSubmit", prompt: "Go" },
  "Before a command that reads": before("Bash", { command: "ls" }),
  "Before a plan call": before("mcp__planproof__todo_list", {}),
  "After a read": after("Read", { file_path: "0.js" }),
  "Before an edit": before("Write", { file_path: "0.js" }),
  [AFTER_EDIT]: after("Write", { file_path: "0.js" }),
  "Before a command": before("Bash", { command: "make" }),
  "After a command": after("Bash", { command: "make" }),
  "At the stop": { hook_event_name: "Stop" },
};

type Times = Map<string, number[]>;

async function timeEvents(place: Place, runs: number): Promise<Times> {
  for (let file = 0; file < FILES; file++) writeFileSync(join(place.cwd, `${file}.js`), "");
  const times: Times = new Map(Object.keys(EVENTS).map((name) => [name, []]));
  for (let run = -1; run < runs; run++) {
    for (const [name, event] of Object.entries(EVENTS)) {
      if (name === AFTER_EDIT) writeFileSync(join(place.cwd, "0.js"), String(run));
      const input = JSON.stringify({ session_id: "one", ...event });
      const { ms, stderr } = await runNode(place, event ? [BINARY, "hook"] : ["-e", "0"], { input });
      if (stderr) throw new Error(`The hook failed: ${stderr}`);
      if (run >= 0) times.get(name)?.push(ms);
    }
  }
  return times;
}

/** As it is installed: the host has started Planproof's MCP server, which takes the step for the hook. */
async function timeBesideServer(place: Place, runs: number): Promise<Times> {
  const options = { cwd: place.cwd, env: environmentOf(place) };
  const server = spawn(process.execPath, [BINARY, "mcp", "--host", "claude-code"], options);
  const closed = once(server, "close");
  try {
    server.stdin.write('{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
    await Promise.race([once(server.stdout, "data"), closed]);
    if (server.exitCode !== null) throw new Error(`The MCP server ended with ${server.exitCode}`);
    return await timeEvents(place, runs);
  } finally {
    server.kill();
    await closed;
  }
}

export async function measureHook({ scratch, runs = 11 }: Terms): Promise<Findings> {
  const setUps = Object.entries({
    "beside its MCP server": await timeBesideServer(newPlace(scratch), runs),
    "with no server": await timeEvents(newPlace(scratch), runs),
  });
  return {
    verdicts: setUps.map(([setUp, times]) => {
      const slowest = Math.max(...[...times.values()].map(median));
      const ratio = slowest / median(times.get(BARE) ?? []);
      const result = `${figure(slowest)} ms, ${figure(ratio, 2)} × ${BARE}`;
      return { measure: `The slowest hook, ${setUp}`, target: `at most 2 × ${BARE}`, result, isMet: ratio <= 2 };
    }),
    details: table(
      [`A hook, ${runs} runs`, ...setUps.map(([setUp]) => `ms, ${setUp}`)],
      Object.keys(EVENTS).map((name) => [name, ...setUps.map(([, times]) => spread(times.get(name) ?? []))]),
    ),
  };
}
