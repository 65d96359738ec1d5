#!/usr/bin/env node
import { loadHook } from "./hosts/quick-start.ts";

const words = process.argv.slice(2);

// A host runs the hook at every tool call, so it gets by without the rest of the program.
if (words[0] === "hook" && !words.includes("--help") && !words.includes("-h")) {
  await (await loadHook()).runHook(words.slice(1));
} else {
  // A reader that has left, such as `head`, is no reason to give up the job.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  process.exitCode = await (await import("./program.ts")).runProgram(words);
}
