// Preloaded into a long run. Linux hands `maxRSS` down from the parent process, so there /proc has the true peak.
const { existsSync, readFileSync, writeSync } = require("node:fs");

process.on("exit", () => {
  const status = existsSync("/proc/self/status") ? readFileSync("/proc/self/status", "utf8") : "";
  writeSync(2, `\npeak KiB: ${/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? process.resourceUsage().maxRSS}\n`);
});
