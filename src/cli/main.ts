#!/usr/bin/env node
import { runProgram } from "./program.ts";

// A reader that has left, such as `head`, is no reason to give up the job.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

process.exitCode = await runProgram(process.argv.slice(2));
