import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { BINARY } from "./cli.ts";
import { type ServerScript, startModelServer } from "./model-server.ts";
import type { Scratch } from "./scratch.ts";

export interface TerminalOptions {
  args?: string[];
  env?: Record<string, string>;
  columns?: number;
  rows?: number;
}

const quoted = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;

/** Runs the built binary in a tmux server of its own. The shell round it records how it left the terminal. */
export function openTerminal(ws: Scratch, { args = [], env = {}, columns = 80, rows = 30 }: TerminalOptions = {}) {
  const name = `t${Math.random().toString(36).slice(2, 8)}`;
  const file = (ending: string) => join(ws.root, `${name}.${ending}`);
  const read = (ending: string) => (existsSync(file(ending)) ? readFileSync(file(ending), "utf8") : "");
  const tmux = (...words: string[]) =>
    execFileSync("tmux", ["-u", "-L", name, "-f", "/dev/null", ...words], {
      env: { ...ws.env, TMUX_TMPDIR: ws.root, SHELL: "/bin/sh" },
      encoding: "utf8",
    });
  const variables = Object.entries({ TERM: "tmux-256color", ...ws.env, ...env }).map((pair) => pair.join("="));
  const command = ["env", "-i", ...variables, process.execPath, BINARY, ...args].map(quoted).join(" ");
  writeFileSync(
    file("sh"),
    `trap : INT; read _; stty -g > ${file("before")}
sh -c 'echo $$ > ${file("pid")}; exec "$@"' - ${command}
code=$?; stty -g > ${file("after")}; echo "exit code $code"; exec cat`,
  );
  tmux("new-session", "-d", "-x", String(columns), "-y", String(rows), "-c", ws.dir, `exec sh ${file("sh")}`);
  let isOpen = true;
  const hangUp = () => {
    if (isOpen) tmux("kill-server");
    isOpen = false;
  };
  onTestFinished(hangUp);
  tmux("pipe-pane", `cat > ${file("raw")}`, ";", "send-keys", "Enter");

  const screen = () => tmux("capture-pane", "-p");
  const history = () => tmux("capture-pane", "-p", "-S", "-");
  const until = (check: () => void) => vi.waitFor(check, { timeout: 25_000, interval: 40 });
  const sees = (wanted: string | RegExp) => until(() => expect(screen()).toMatch(wanted));
  const press = (...keys: string[]) => void tmux("send-keys", ...keys);
  const type = (text: string) => void tmux("send-keys", "-l", "--", text);
  return {
    tmux,
    screen,
    history,
    until,
    sees,
    press,
    type,
    hangUp,
    /** Every byte that reached the terminal. */
    raw: () => read("raw"),
    pid: () => Number(read("pid")),
    modesAreRestored: () => read("after") !== "" && read("after") === read("before"),
    /** Waits until the chat is open and nothing is running. */
    idle: () =>
      until(() => {
        expect(screen()).toMatch(/(context|上下文) \d+%/);
        expect(screen()).not.toMatch(/[⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏❯]/);
      }),
    say(text: string) {
      type(text);
      press("Enter");
    },
    /** Waits until the question listens, and answers it. */
    async choose(question: string, key: string) {
      await until(() => expect(screen().split(question).slice(1).at(-1) ?? "").toContain("❯"));
      press(key);
    },
    paste(text: string) {
      writeFileSync(file("paste"), text);
      tmux("load-buffer", file("paste"), ";", "paste-buffer", "-p");
    },
  };
}

/** A chat with a scripted model. */
export async function openChat(ws: Scratch, script: ServerScript, options: TerminalOptions = {}) {
  const server = await startModelServer(script, { rewrites: true });
  onTestFinished(() => server.close());
  const env = { PLANPROOF_MODEL: "compat/scripted", COMPAT_BASE_URL: server.url, ...options.env };
  return { server, ...openTerminal(ws, { ...options, env }) };
}

export const call = (name: string, input: unknown) => ({ name, input });
export const setStatus = (task_id: number, new_status: string) => call("todo_update", { task_id, new_status });
