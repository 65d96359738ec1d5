import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** A real workspace that holds `files`, beside a home folder of its own. Both go when the test ends. */
export function scratch(files: Record<string, string | Uint8Array> = {}, atEnd = onTestFinished) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "planproof-test-")));
  atEnd(() => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
  const dir = join(root, "work");
  const home = join(root, "home");
  mkdirSync(dir);
  mkdirSync(home);
  const put = (path: string, content: string | Uint8Array) => {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  };
  for (const [path, content] of Object.entries(files)) put(path, content);
  return {
    root,
    dir,
    home,
    put,
    has: (path: string) => existsSync(join(dir, path)),
    read: (path: string) => readFileSync(join(dir, path), "utf8"),
    bytes: (path: string) => readFileSync(join(dir, path)),
    /** All that a process under test may know of its surroundings. */
    env: { PATH: process.env.PATH ?? "", LANG: "C.UTF-8", HOME: home, PLANPROOF_HOME: join(home, ".planproof") },
  };
}

export type Scratch = ReturnType<typeof scratch>;
