import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import { runCli } from "../../support/cli.ts";
import type { ServedReply } from "../../support/model-requests.ts";
import { type Scratch, scratch } from "../../support/scratch.ts";
import { PROGRAMS } from "./download.ts";
import type { Job, Played } from "./inside.ts";

export type Host = keyof typeof PROGRAMS;

/** The namespace has no other listener, so any port is free. */
const PORT = 4000;
const URL_OF_MODEL = `http://127.0.0.1:${PORT}`;

/** Sets a host up as a user who has trusted the folder, with everything that would call home switched off. */
function prepare(host: Host, ws: Scratch): Record<string, string> {
  if (host === "claude-code") {
    writeFileSync(
      join(ws.home, ".claude.json"),
      JSON.stringify({ projects: { [ws.dir]: { hasTrustDialogAccepted: true } } }),
    );
    const off = [
      "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
      "DISABLE_TELEMETRY",
      "DISABLE_AUTOUPDATER",
      "DISABLE_ERROR_REPORTING",
    ];
    return {
      ANTHROPIC_BASE_URL: URL_OF_MODEL,
      ANTHROPIC_API_KEY: "dummy",
      ...Object.fromEntries(off.map((name) => [name, "1"])),
    };
  }
  mkdirSync(join(ws.home, ".codex"));
  writeFileSync(
    join(ws.home, ".codex/config.toml"),
    `model = "gpt-5.5"
model_provider = "scripted"
model_auto_compact_token_limit = 100000
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false }
model_providers.scripted = { name = "scripted", base_url = "${URL_OF_MODEL}", env_key = "DUMMY_KEY", wire_api = "responses" }
projects.${JSON.stringify(ws.dir)}.trust_level = "trusted"
`,
  );
  return { DUMMY_KEY: "dummy" };
}

interface PlayOptions {
  prompt?: string;
  resume?: boolean;
  /** False leaves Codex's hooks as they are until the user has reviewed them. */
  trustHooks?: boolean;
  more?: string[];
  /** For Codex: a turn in each of these modes. */
  modes?: string[];
  code?: number;
}

function argsOf(host: Host, { prompt = "Do the job.", resume, trustHooks = true, more = [] }: PlayOptions): string[] {
  if (host === "codex")
    return [
      "exec",
      ...(resume ? ["resume", "--last"] : []),
      ...(trustHooks ? ["--dangerously-bypass-hook-trust"] : []),
      ...more,
      prompt,
    ];
  const mode = ["--permission-mode", "acceptEdits"];
  return [
    "-p",
    prompt,
    ...mode,
    "--output-format",
    "stream-json",
    "--verbose",
    ...(resume ? ["--continue"] : []),
    ...more,
  ];
}

/** A git project in which `planproof install` has set the real host up. */
export async function installed(host: Host, flags: string[], files: Record<string, string> = {}) {
  // Not the default folder: Codex has to pass the variable on to the server.
  const made = scratch(files);
  const ws = { ...made, env: { ...made.env, PLANPROOF_HOME: join(made.root, "state") } };
  const commit = "git init -q && git add -A && git -c user.name=a -c user.email=a@a.test commit -qm a --allow-empty";
  execFileSync("sh", ["-c", commit], { cwd: ws.dir, env: ws.env });
  const env = { ...ws.env, ...prepare(host, ws) };
  expect(await runCli(ws, ["install", host, ...flags])).toMatchObject({ code: 0, stderr: "" });
  return {
    ws,
    /** Runs one turn of the host, with loopback as its whole network. */
    play(script: ServedReply[], options: PlayOptions = {}): Played {
      const job: Job = { port: PORT, command: PROGRAMS[host], args: argsOf(host, options), script };
      const driver = fileURLToPath(new URL("codex-modes.mjs", import.meta.url));
      if (options.modes)
        Object.assign(job, { command: process.execPath, args: [driver, job.command, ...options.modes] });
      const inside = [
        process.execPath,
        "--import",
        createRequire(import.meta.url).resolve("tsx"),
        fileURLToPath(new URL("inside.ts", import.meta.url)),
      ];
      const played: Played = JSON.parse(
        execFileSync("bwrap", ["--unshare-net", "--die-with-parent", "--dev-bind", "/", "/", ...inside], {
          cwd: ws.dir,
          env,
          input: JSON.stringify(job),
          encoding: "utf8",
          maxBuffer: 2 ** 27,
        }),
      );
      expect(played.code, played.output).toBe(options.code ?? 0);
      return played;
    },
    report: () => runCli(ws, ["report", "--exit-code"]),
    write: (path: string, content: string) =>
      host === "codex"
        ? { name: "apply_patch", input: `*** Begin Patch\n*** Add File: ${path}\n+${content}\n*** End Patch` }
        : { name: "Write", input: { file_path: join(ws.dir, path), content: `${content}\n` } },
    shell: (command: string) =>
      host === "codex" ? { name: "exec_command", input: { cmd: command } } : { name: "Bash", input: { command } },
  };
}
