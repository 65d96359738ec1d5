#!/usr/bin/env node
import { loadHook } from "../hosts/hooks/quick-start.ts";

const words = process.argv.slice(2);

// A host runs the hook at every tool call, so it gets by without the rest of the program.
if (words[0] === "hook" && !words.includes("--help") && !words.includes("-h")) {
  await loadHook().runHook(words.slice(1));
} else {
  // The program is bundled as CommonJS, whose many small chunks Node.js loads in a fraction of the time.
  const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);
  const program: typeof import("./program.ts") = require("./program/program.cjs");
  process.exitCode = await program.runProgram(words);
}
