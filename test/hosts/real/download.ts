// The two programs take 750 MB, so they are fetched on demand and kept outside the project.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const VERSIONS = { "@anthropic-ai/claude-code": "2.1.328", "@openai/codex": "0.169.0" };

const CACHE = process.env.PLANPROOF_HOSTS_CACHE ?? join(homedir(), ".cache", "planproof-hosts");
const MODULES = join(CACHE, "node_modules");

export const PROGRAMS = {
  "claude-code": join(MODULES, `@anthropic-ai/claude-code-linux-${process.arch}`, "claude"),
  codex: join(MODULES, "@openai/codex/bin/codex.js"),
};

export function setup() {
  try {
    execFileSync("bwrap", ["--unshare-net", "--dev-bind", "/", "/", "true"]);
  } catch (cause) {
    throw new Error("These tests need Linux and bubblewrap, to run the hosts without a network.", { cause });
  }
  const isThere = ([name, version]: [string, string]) => {
    const manifest = join(MODULES, name, "package.json");
    return existsSync(manifest) && JSON.parse(readFileSync(manifest, "utf8")).version === version;
  };
  if (Object.entries(VERSIONS).every(isThere)) return;
  mkdirSync(CACHE, { recursive: true });
  const wanted = Object.entries(VERSIONS).map(([name, version]) => `${name}@${version}`);
  execFileSync("npm", ["install", "--prefix", CACHE, "--ignore-scripts", "--no-audit", ...wanted], {
    stdio: "inherit",
  });
}
