/** The part of the Node.js reporter that watches Jest, Mocha, tape and Vitest. */
export const LIBRARY_REPORTERS = String.raw`
function watchJest(core) {
  async function runCLI(argv, projects) {
    if (isClaimed || argv.listTests || argv.showConfig || argv.clearCache) return core.runCLI(argv, projects);
    claim();
    const filter = wanted && !argv.filter ? { filter: __filename, passWithNoTests: true } : {};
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

function writeUnloaded(file, error) {
  console.error(error);
  write({ name: "", file: path.resolve(file), status: "failed", message: describe(error), isLoadFailure: true });
}

function watchMocha(Mocha) {
  let outermost;
  let unloaded = 0;
  const standIns = new Set();
  function isOutermost(mocha) {
    if (!isClaimed) outermost = mocha;
    claim();
    if (outermost === mocha) mocha.files = mocha.files.filter(isWanted);
    return outermost === mocha;
  }
  /** Leaves one file at a time in mocha.files, and yields what to call if that file fails to load. */
  function* oneByOne(mocha) {
    const { files, suite } = mocha;
    for (const file of files) {
      mocha.files = [file];
      const counts = [suite.suites.length, suite.tests.length];
      yield (error) => {
        unloaded += 1;
        writeUnloaded(file, error);
        [suite.suites.length, suite.tests.length] = counts;
        // A describe() that threw is still open, and would take in the tests of all later files.
        suite.removeAllListeners("pre-require");
        mocha.ui(mocha.options.ui);
        const test = new Mocha.Test("loads " + file, () => { throw error; });
        standIns.add(test);
        suite.addTest(test);
      };
    }
    mocha.files = files;
  }
  wrap(Mocha.prototype, "loadFiles", function (load, args) {
    if (args[0] || !isOutermost(this)) return load.apply(this, args);
    for (const fail of oneByOne(this)) try { load.call(this); } catch (error) { fail(error); }
  });
  if (Mocha.prototype.loadFilesAsync)
    wrap(Mocha.prototype, "loadFilesAsync", async function (load, args) {
      if (!isOutermost(this)) return load.apply(this, args);
      for (const fail of oneByOne(this)) await load.apply(this, args).catch(fail);
    });
  wrap(Mocha.prototype, "run", function (run, args) {
    if (!isOutermost(this)) return run.apply(this, args);
    write({});
    const record = (status) => (test, error) => {
      const file = test.file || (test.parent && test.parent.file);
      const name = test.titlePath ? test.titlePath().join(" > ") : test.title;
      if (!standIns.has(test)) write({ name, file: file ? path.resolve(file) : undefined, status, message: error && describe(error) });
    };
    const keepGoing = (suite) => { suite.bail(false); suite.suites.forEach(keepGoing); };
    // .only and --grep leave out the test that fails for a file which did not load.
    const runner = run.call(this, args[0] && ((failures) => args[0](failures || unloaded)));
    keepGoing(this.suite);
    return runner.on("pass", record("passed")).on("fail", record("failed")).on("pending", record("skipped"));
  });
}

let tapeFile;

/** The function with which tape's command loads each file. */
function watchTapeFiles(load) {
  return (file) => {
    // The project's tape, which may not be this command's own, must be loaded while modules are still watched.
    try { Module.createRequire(file)("tape"); } catch (_) {}
    claim();
    if (!isWanted(file)) return undefined;
    tapeFile = file;
    const fail = (error) => { writeUnloaded(file, error); process.exitCode = 1; };
    try {
      const loading = load(file);
      return loading && loading.catch ? loading.catch(fail) : loading;
    } catch (error) {
      return fail(error);
    }
  };
}

function watchTape(Results) {
  const open = new Set();
  function follow(test, names, file) {
    const result = { name: names.join(" > "), file, status: test._skip ? "skipped" : "passed" };
    test.on("prerun", () => open.add(result));
    test.on("test", (child) => follow(child, [...names, child.name], file));
    test.on("result", (point) => {
      if (typeof point === "string" || point.ok || point.todo || point.skip || result.status === "failed") return;
      const show = (key) => (key in point ? "\n" + key + ": " + require("util").inspect(point[key]) : "");
      const thrown = point.operator === "error" && (point.error || point.actual);
      result.status = "failed";
      result.message = thrown ? describe(thrown) : "AssertionError: " + point.name + show("expected") + show("actual") + (point.at ? "\n    at " + point.at : "");
    });
    // An exception would end the process, and hide all later tests.
    wrap(test, "run", function (run, args) {
      try { run.apply(this, args); } catch (error) { this.error(error || true); if (!this.ended) this.end(); }
    });
    test.on("end", () => { open.delete(result); results.push(result); });
  }
  // An assertion may still fail after its test has ended.
  const results = [];
  let crash;
  let outermost;
  wrap(Results.prototype, "push", function (push, [test]) {
    if (!outermost) {
      outermost = this;
      claim();
      write({});
      process.on("uncaughtExceptionMonitor", (error) => { crash = error; });
      process.prependListener("exit", () => {
        for (const result of open) results.push({ ...result, status: "failed", message: result.message || describe(crash || "The test never ended.") });
        results.forEach(write);
      });
    }
    const frames = String(new Error().stack).match(/(?<=\(|at |file:\/\/)\/.*?(?=:\d+:\d+)/g) || [];
    const file = tapeFile || frames.find((each) => each !== __filename && !each.includes("/node_modules/"));
    if (outermost === this) follow(test, [test.name], file);
    return push.call(this, test);
  });
}

function watchModules() {
  const known = new WeakSet();
  const restore = wrap(Module, "_load", function (load, args) {
    const loaded = load.apply(this, args);
    if (isClaimed) return loaded;
    if (args[0] === "@jest/core") return watchJest(loaded);
    const isInTape = Boolean(args[1]) && /\/node_modules\/tape\/(index\.js|bin\/tape)$/.test(args[1].filename);
    if (isInTape && args[0] === "./import-or-require") return watchTapeFiles(loaded);
    if (isInTape && args[0] === "./lib/results") watchTape(loaded);
    const Mocha = /mocha/.test(args[0]) && typeof loaded === "function" && loaded.Runner && loaded;
    if (Mocha && !known.has(Mocha)) {
      known.add(Mocha);
      watchMocha(Mocha);
    }
    return loaded;
  });
  undo.push(restore);
}

class VitestReporter {
  onInit(vitest) {
    vitest.config.bail = 0;
    if (wanted) vitest.config.passWithNoTests = true;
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
  process.argv.splice(2 + end, 0, ...usual, "--reporter=" + folder + "/vitest.mjs");
  process[Symbol.for("planproof.reporter")] = VitestReporter;
}

/** Jest's filter. Version 29 wants objects, and 30 paths. */
module.exports = (files) => {
  const core = Object.keys(require.cache).find((file) => /@jest\/core\/build\/SearchSource/.test(file));
  return { filtered: files.filter(isWanted).map((test) => (core ? { test } : test)) };
};
`;

/** Vitest loads a reporter by its path, in the process that ours has claimed. */
export const VITEST_REPORTER = 'export default process[Symbol.for("planproof.reporter")];\n';
