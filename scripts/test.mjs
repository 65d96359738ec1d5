// `npm test`: every check of the project. Arguments go to vitest.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { build, installIfNeeded, root, run, tool } from "./setup.mjs";

installIfNeeded();
// The type checker needs one core, which leaves another for the linter and the build.
const typecheck = once(spawn("npm", ["run", "--silent", "typecheck"], { cwd: root, stdio: "inherit" }), "exit");
run("npm", ["run", "--silent", "lint"], { stdio: "inherit" });
build();
const [status] = await typecheck;
if (status !== 0) process.exit(status ?? 1);
run(tool("vitest"), ["run", ...process.argv.slice(2)], { stdio: "inherit" });
