// Installs a Temporal server and the SDK, and runs the cluster's test in a network namespace with no way out.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";

// Below node_modules, the copy of the program finds the SDK first and the project's other packages next.
const cache = resolve("node_modules/.cache/planproof-cluster");
const run = (program, ...args) => execFileSync(program, args, { stdio: "inherit" });
mkdirSync(cache, { recursive: true });

const { peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const sdk = Object.entries(peerDependencies).filter(([name]) => name.startsWith("@temporalio/"));
if (!existsSync(join(cache, "node_modules/@temporalio/worker")))
  run("npm", "install", "--prefix", cache, "--no-audit", "--no-fund", ...sdk.map((peer) => peer.join("@")));

const hasServer = spawnSync("temporal", ["--version"]).status === 0;
const bin = join(cache, "server/bin");
if (!hasServer && !existsSync(join(bin, "temporal"))) {
  if (spawnSync("micromamba", ["--version"]).status !== 0) {
    console.error("Put Temporal's `temporal` command on the PATH, or micromamba, which then installs it.");
    process.exit(1);
  }
  run("micromamba", "create", "-qy", "-p", join(cache, "server"), "-c", "conda-forge", "temporalio-cli");
}

rmSync(join(cache, "app"), { recursive: true, force: true });
for (const path of ["dist", "package.json"]) cpSync(path, join(cache, "app", path), { recursive: true });
const env = { PATH: `${process.env.PATH}:${bin}`, CLUSTER_BINARY: join(cache, "app/dist/cli.js") };
const vitest = [
  "node_modules/.bin/vitest",
  "run",
  "--config",
  "test/cluster/vitest.config.ts",
  ...process.argv.slice(2),
];
const namespace = process.getuid() === 0 ? "-n" : "-rn";
process.exitCode = spawnSync("unshare", [namespace, ...vitest], { stdio: "inherit", env }).status ?? 1;
