/**
 * Preloaded into each Node.js process of a check, where it waits for a runner to start. The first to do so claims the
 * process and restores the environment, so that nothing which the tests start is watched. It writes one JSON line for
 * each test, and must run on whatever Node.js the project uses.
 */
export const NODE_PROBE = String.raw`"use strict";
const fs = require("fs");
const path = require("path");
const Module = require("module");
const EventEmitter = require("events");
const { appendFileSync, existsSync, readFileSync, realpathSync } = fs;
const { stringify } = JSON;
const { env } = process;
const folder = env.PLANPROOF_PROBES;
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
  for (const [name, part] of [["NODE_OPTIONS", '--require "' + folder + '/probe.cjs"'], ["PYTHONPATH", folder + "/python"], ["PATH", folder + "/bin"]]) {
    const rest = (env[name] || "").split(part + (name === "NODE_OPTIONS" ? " " : ":")).join("").replace(part, "");
    if (rest) env[name] = rest;
    else delete env[name];
  }
  for (const name of ["PLANPROOF_PROBES", "PLANPROOF_TEST_FILES", "PLANPROOF_TEST_ROOT"]) delete env[name];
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
    return [(error.name || "Error") + code + ": " + error.message, ...place, ...frames].join("\n");
  } catch (_) {
    return "";
  }
}

function watchNodeTest() {
  const flags = process.execArgv.join(" ");
  const isChild = Boolean(env.NODE_TEST_CONTEXT) && Boolean(process.argv[1]);
  const isRunner = process.execArgv.includes("--test") && !isChild;
  if (isRunner) write({});
  if (isRunner && !/test-isolation[= ]none/.test(flags)) return;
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

function watchJest(core) {
  async function runCLI(argv, projects) {
    if (isClaimed || argv.listTests || argv.showConfig || argv.clearCache) return core.runCLI(argv, projects);
    claim();
    const filter = wanted && !argv.filter ? { filter: __filename } : {};
    write({});
    const outcome = await core.runCLI({ ...argv, ...filter, bail: 0, testLocationInResults: true }, projects);
    for (const { testFilePath: file, testResults, testExecError, failureMessage } of outcome.results.testResults) {
      if (testExecError) {
        const message = (failureMessage || describe(testExecError)).replace(/^.*Test suite failed to run.*/, "");
        write({ name: "", file, status: "failed", message, isLoadFailure: testResults.length === 0 });
      }
      for (const test of testResults)
        write({
          name: [...test.ancestorTitles, test.title].join(" > "),
          file,
          line: test.location ? test.location.line : undefined,
          status: ["passed", "failed"].includes(test.status) ? test.status : "skipped",
          message: test.failureMessages[0],
        });
    }
    return outcome;
  }
  return new Proxy({}, { get: (_, name) => (name === "runCLI" ? runCLI : core[name]) });
}

function watchMocha(Mocha) {
  let outermost;
  function isOutermost(mocha) {
    if (!isClaimed) outermost = mocha;
    claim();
    if (outermost === mocha) mocha.files = mocha.files.filter(isWanted);
    return outermost === mocha;
  }
  const unloaded = new Map();
  wrap(Mocha.prototype, "loadFilesAsync", async function (load, args) {
    if (!isOutermost(this)) return load.apply(this, args);
    const { files } = this;
    for (const file of [[], ...files.map((each) => [each])]) {
      this.files = file;
      const counts = [this.suite.suites.length, this.suite.tests.length];
      try {
        await load.apply(this, args);
      } catch (error) {
        [this.suite.suites.length, this.suite.tests.length] = counts;
        // A describe() that threw is still open, and would take in the tests of all later files.
        this.suite.removeAllListeners("pre-require");
        this.ui(this.options.ui);
        const test = new Mocha.Test("load " + file[0], () => { throw error; });
        unloaded.set(test, path.resolve(file[0]));
        this.suite.addTest(test);
      }
    }
    this.files = files;
  });
  wrap(Mocha.prototype, "run", function (run, args) {
    if (!isOutermost(this)) return run.apply(this, args);
    write({});
    // Neither .only nor --grep may leave out the test that fails for a file which did not load.
    const done = args[0] && ((failures) => args[0](failures || unloaded.size));
    for (const [test, file] of unloaded)
      try { test.fn(); } catch (error) { write({ name: "", file, status: "failed", message: describe(error), isLoadFailure: true }); }
    const record = (status) => (test, error) => {
      if (unloaded.has(test)) return;
      const file = test.file || (test.parent && test.parent.file);
      write({ name: test.titlePath().join(" > "), file: file ? path.resolve(file) : undefined, status, message: error && describe(error) });
    };
    const keepGoing = (suite) => { suite.bail(false); suite.suites.forEach(keepGoing); };
    keepGoing(this.suite);
    return run.call(this, done).on("pass", record("passed")).on("fail", record("failed")).on("pending", record("skipped"));
  });
}

function watchModules() {
  const known = new WeakSet();
  undo.push(wrap(Module, "_load", function (load, args) {
    const loaded = load.apply(this, args);
    if (isClaimed) return loaded;
    if (args[0] === "@jest/core") return watchJest(loaded);
    // Tape's results are read from its output.
    if (typeof loaded === "function" && /tape|^\.\.?\/?$/.test(args[0]) && loaded.createHarness) claim();
    const Mocha = /mocha/.test(args[0]) && typeof loaded === "function" && loaded.Runner && loaded;
    if (Mocha && !known.has(Mocha)) {
      known.add(Mocha);
      watchMocha(Mocha);
    }
    return loaded;
  }));
}

class VitestReporter {
  onInit(vitest) {
    vitest.config.bail = 0;
    const [owner, name] = vitest.specifications ? [vitest.specifications, "getRelevantTestSpecifications"] : [vitest, "filterTestsBySource"];
    if (wanted && owner[name])
      wrap(owner, name, async function (find, args) {
        return (await find.apply(this, args)).filter((spec) => isWanted(spec.moduleId || spec[1]));
      });
    write({});
  }
  onTestRunEnd(modules) {
    this.onFinished(modules.map((module) => module.task));
  }
  onFinished(files = []) {
    if (this.isDone) return;
    this.isDone = true;
    const visit = (task, names, file) => {
      const { state, errors = [] } = task.result || {};
      const [error] = errors;
      const message = error && describe(error.diff ? { ...error, message: error.message + "\n" + error.diff } : error);
      const test = { name: names.join(" > "), file: file.filepath, line: task.location && task.location.line, message };
      if (file.projectName) test.name = ["[" + file.projectName + "]", ...(names.length ? [test.name] : [file.name])].join(" ");
      if (!task.tasks) return write({ ...test, status: { pass: "passed", fail: "failed" }[state] || "skipped" });
      if (error) write({ ...test, status: "failed", isLoadFailure: task.tasks.length === 0 });
      for (const child of task.tasks) visit(child, [...names, child.name], file);
    };
    for (const file of files) visit(file, [], file);
  }
}

function watchVitest() {
  const args = process.argv.slice(2);
  if (["bench", "list", "init"].includes(args[0])) return;
  claim();
  const usual = args.some((arg) => /^--reporter\b/.test(arg)) ? [] : ["--reporter=default"];
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  process.argv.splice(2 + end, 0, ...usual, "--reporter=" + folder + "/reporter.mjs");
  process[Symbol.for("planproof.reporter")] = VitestReporter;
}

/** Jest's filter. Version 29 wants objects, and 30 paths. */
module.exports = (files) => {
  const core = Object.keys(require.cache).find((file) => /@jest\/core\/build\/SearchSource/.test(file));
  return { filtered: files.filter(isWanted).map((test) => (core ? { test } : test)) };
};

if (folder && require("worker_threads").isMainThread) {
  append(folder + "/pids", process.pid + "\n");
  const program = process.argv[1] ? real(process.argv[1]) : "";
  if (!env.NODE_TEST_CONTEXT && /\/vitest\/(vitest\.mjs|dist\/cli\.js)$/.test(program)) watchVitest();
  else watchNodeTest();
  if (!isClaimed) watchModules();
}
`;

/** Vitest loads a reporter by its path, in the process that the probe has claimed. */
export const VITEST_REPORTER = 'export default process[Symbol.for("planproof.reporter")];\n';
