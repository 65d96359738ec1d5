import { LIBRARY_REPORTERS } from "./library-reporters.ts";

/**
 * Preloaded into each Node.js process of a check, where it waits for a runner to start. The first to do so claims the
 * process and restores the environment, so that nothing which the tests start is watched. It writes one JSON line for
 * each test, and must run on whatever Node.js the project uses.
 */
export const NODE_REPORTER = String.raw`"use strict";
const fs = require("fs");
const path = require("path");
const Module = require("module");
const EventEmitter = require("events");
const { appendFileSync, existsSync, readFileSync, realpathSync } = fs;
const { stringify } = JSON;
const { env } = process;
const folder = env.PLANPROOF_REPORTERS;
const only = env.PLANPROOF_TEST_FILES;
const report = folder + "/reports/" + String(process.hrtime.bigint()).padStart(20, "0") + "-" + process.pid + ".jsonl";
const undo = [];
let isClaimed = false;

function append(file, text) {
  try { appendFileSync(file, text); } catch (_) {}
}
const write = (record) => append(report, stringify(record) + "\n");
function real(file) {
  try { return realpathSync(file); } catch (_) { return path.resolve(file); }
}
const wanted = only && only.split("\n").map((file) => real(path.resolve(env.PLANPROOF_TEST_ROOT, file)));
const isWanted = (file) => !wanted || wanted.includes(real(file));

function claim() {
  if (isClaimed) return;
  isClaimed = true;
  for (const [name, part] of [["NODE_OPTIONS", '--require "' + folder + '/node_modules/reporter.cjs"'], ["PYTHONPATH", folder + "/python"], ["PATH", folder + "/bin"]]) {
    const rest = (env[name] || "").split(part + (name === "NODE_OPTIONS" ? " " : ":")).join("").replace(part, "");
    if (rest) env[name] = rest;
    else delete env[name];
  }
  for (const name of ["PLANPROOF_REPORTERS", "PLANPROOF_TEST_FILES", "PLANPROOF_TEST_ROOT"]) delete env[name];
  for (const step of undo) step();
}

function wrap(owner, name, around) {
  const original = owner[name];
  const wrapper = function (...args) { return around.call(this, original, args); };
  owner[name] = wrapper;
  return () => { if (owner[name] === wrapper) owner[name] = original; };
}

function describe(error) {
  try {
    if (!error || typeof error.message !== "string") return String(error);
    const code = typeof error.code === "string" ? " [" + error.code + "]" : "";
    const stack = String(error.stack || "");
    const place = error.name === "SyntaxError" ? stack.match(/^\S+:\d+$/m) || [] : [];
    const frames = (stack.match(/^\s+at .*/gm) || []).filter((frame) => !frame.includes(__filename));
    return [(error.name || /^\w*/.exec(stack)[0]) + code + ": " + error.message, ...place, ...frames].join("\n");
  } catch (_) {
    return "";
  }
}

function watchNodeTest() {
  const flags = process.execArgv.join(" ");
  const isChild = Boolean(env.NODE_TEST_CONTEXT) && Boolean(process.argv[1]);
  const isRunner = process.execArgv.includes("--test") && !isChild;
  if (isRunner && !/test-isolation[= ]none/.test(flags)) return write({});
  const main = isRunner || !process.argv[1] ? undefined : real(process.argv[1]);
  if (isChild && !isWanted(main)) process.exit(0);
  let hasStream = false;
  let hasFailed = false;
  let hasTests = false;
  let crash;

  function listen(stream) {
    const names = [];
    let startsFiles = false;
    stream.on("test:enqueue", (test) => {
      // A program that calls run() hears again of all that its children report.
      if (!isClaimed && !isRunner && test.nesting === 0 && (test.line || 1) === 1 && /\.[cm]?[jt]sx?$/.test(test.name) && existsSync(test.name)) startsFiles = true;
      if (!startsFiles) claim();
    });
    stream.on("test:start", (test) => names.splice(test.nesting, Infinity, test.name));
    const finish = (passed) => (test) => {
      if (startsFiles) return;
      claim();
      const { error, type } = test.details || {};
      const isSkipped = [test.skip, test.todo].some((mark) => mark !== undefined && mark !== false);
      const isFailed = !passed && !isSkipped;
      const inChildren = error && error.failureType === "subtestsFailed";
      hasTests = true;
      hasFailed = hasFailed || isFailed;
      if (type === "suite" && !isSkipped && (passed || inChildren)) return;
      const place = test.file && real(test.file.startsWith("file:") ? require("url").fileURLToPath(test.file) : test.file);
      write({
        name: [...names.slice(0, test.nesting), test.name].join(" > "),
        file: main || place,
        line: !main || place === main ? test.line : undefined,
        status: isSkipped ? "skipped" : passed ? "passed" : "failed",
        message: isFailed ? describe(error && error.cause instanceof Object ? error.cause : error) : undefined,
        failure: inChildren ? "assertion" : undefined,
        isLoadFailure: type === "suite" && isFailed && error.failureType === "testCodeFailure",
      });
    };
    stream.on("test:pass", finish(true)).on("test:fail", finish(false));
  }

  if (isChild) {
    claim();
    write({ started: main });
    process.on("uncaughtExceptionMonitor", (error) => { crash = crash || error; });
    // Other listeners may still set the exit code, or report tests.
    wrap(process, "emit", function (emit, args) {
      if (args[0] !== "exit") return emit.apply(this, args);
      try { return emit.apply(this, args); } finally { end(process.exitCode === undefined ? args[1] : Number(process.exitCode)); }
    });
    wrap(process, "reallyExit", function (exit, args) { end(Number(args[0])); return exit.apply(this, args); });
  }
  let hasEnded = false;
  function end(code) {
    if (hasEnded) return;
    hasEnded = true;
    const isScript = !hasStream && !process.moduleLoadList.includes("NativeModule test");
    if (code && !hasFailed)
      write({ name: "", file: main, status: "failed", message: crash ? describe(crash) : "Exit code " + code, isLoadFailure: !hasTests });
    else if (isScript && !/--test-(name-pattern|only)/.test(flags) && existsSync(main) && readFileSync(main, "utf8").trim())
      write({ name: "", file: main, status: "passed" });
    write({ ended: main });
  }

  // node:test has no way to add a reporter without replacing the user's, so this finds the stream that feeds them.
  const restore = wrap(EventEmitter, "init", function (init, args) {
    const result = init.apply(this, args);
    if (this.constructor && this.constructor.name === "TestsStream" && !hasStream && (isChild || !isClaimed)) {
      hasStream = true;
      restore();
      listen(this);
    }
    return result;
  });
  if (!isChild) undo.push(restore);
}

/** A script of package.json that sets one of the variables which carry the reporters would otherwise drop them. */
function watchScripts() {
  const ours = { NODE_OPTIONS: '"--require \\"$PLANPROOF_REPORTERS/node_modules/reporter.cjs\\" "', PYTHONPATH: '"$PLANPROOF_REPORTERS/python:"' };
  wrap(require("child_process").ChildProcess.prototype, "spawn", function (spawn, [options]) {
    const at = options.args.indexOf("-c") + 1;
    if (at > 0 && /sh$/.test(options.file) && !isClaimed)
      options.args[at] = options.args[at].replace(/"[^"]*"|'[^']*'|\b(NODE_OPTIONS|PYTHONPATH)=(?=[^\s~])/g, (text, name) => text + (ours[name] || ""));
    return spawn.call(this, options);
  });
}

${LIBRARY_REPORTERS}
if (folder && require("worker_threads").isMainThread) {
  append(folder + "/pids", process.pid + "\n");
  // A shim has left the PATH, but what this process starts may need it again.
  if (env.PATH && !env.PATH.includes(folder)) env.PATH = folder + "/bin:" + env.PATH;
  const program = process.argv[1] ? real(process.argv[1]) : "";
  if (!env.NODE_TEST_CONTEXT && /\/vitest\/(vitest\.mjs|dist\/cli\.js)$/.test(program)) watchVitest();
  // The results of node-tap are read from its output.
  else if (env.TAP_CHILD_ID) claim();
  else watchNodeTest();
  if (!isClaimed) watchModules();
  if (/\/(npm|pnpm|yarn)(-cli|-[\d.]+)?(\.[cm]?js)?$/.test(program)) watchScripts();
}
`;
