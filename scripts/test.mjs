// `npm test`: every check of the project. Arguments go to vitest.
import { build, installIfNeeded, run, tool } from "./setup.mjs";

installIfNeeded();
run("npm", ["run", "--silent", "lint"], "inherit");
run("npm", ["run", "--silent", "typecheck"], "inherit");
build();
run(tool("vitest"), ["run", ...process.argv.slice(2)], "inherit");
