/**
 * The `sitecustomize` of each Python process of a check. It does for pytest and unittest what the Node.js reporter does for
 * its runners. Unlike a plugin named in the environment, it breaks nothing where a script replaces PYTHONPATH.
 */
export const PYTHON_REPORTER = String.raw`import os
import sys

HERE = os.path.dirname(__file__)
FOLDER = os.environ.get("PLANPROOF_REPORTERS")
ONLY = os.environ.get("PLANPROOF_TEST_FILES")
ROOT = os.environ.get("PLANPROOF_TEST_ROOT", "")
WANTED = ONLY and set(os.path.realpath(os.path.join(ROOT, file)) for file in ONLY.split("\n"))
running = []


def is_wanted(file):
    return not WANTED or not file or os.path.realpath(str(file)) in WANTED


def claim():
    """Restores the environment, and returns the function that writes a result."""
    import json
    import time

    running.append(True)
    parts = [("NODE_OPTIONS", '--require "%s/node_modules/reporter.cjs"' % FOLDER, " "), ("PYTHONPATH", HERE, ":"), ("PATH", FOLDER + "/bin", ":")]
    for name, part, gap in parts:
        rest = os.environ.pop(name, "").replace(part + gap, "").replace(part, "")
        if rest:
            os.environ[name] = rest
    for name in ("PLANPROOF_REPORTERS", "PLANPROOF_TEST_FILES", "PLANPROOF_TEST_ROOT"):
        os.environ.pop(name, None)
    path = "%s/reports/%020d-%d.jsonl" % (FOLDER, time.monotonic() * 1e9, os.getpid())
    # Tests may replace any of these.
    start, send, close, encode = os.open, os.write, os.close, json.JSONEncoder().encode

    def write(**record):
        try:
            handle = start(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
            send(handle, (encode({key: record[key] for key in record if record[key] is not None}) + "\n").encode())
            close(handle)
        except Exception:
            pass

    return write


def reason(report):
    text = report.longreprtext
    marked = [line[1:].strip() for line in text.splitlines() if line.startswith("E ")]
    crash = getattr(report.longrepr, "reprcrash", None)
    if crash and report.when != "collect":
        return crash.message + ("" if "/unittest/" in crash.path else "\n    at %s:%s" % (crash.path, crash.lineno))
    return "\n".join(marked) or text


def in_subtest(message, label):
    """The label comes second: the first line tells the kind of failure, and later ones may be cut."""
    first, gap, rest = message.partition("\n")
    return "%s\nIn the subtest %s%s%s" % (first, label, gap, rest) if label else message


def path_of(node):
    return str(getattr(node, "path", None) or node.fspath)


class Plugin(object):
    def __init__(self):
        self.write = claim()
        self.tests = {}
        self.files = {}
        self.unloaded = False

    def pytest_sessionstart(self, session):
        option = session.config.option
        self.root = str(getattr(session.config, "rootpath", None) or session.config.rootdir)
        self.would_stop = not option.continue_on_collection_errors and not getattr(option, "numprocesses", None)
        if option.collectonly or getattr(option, "showfixtures", False):
            self.write = lambda **record: None
            self.would_stop = False
            return
        option.continue_on_collection_errors = True
        option.maxfail = 0
        self.write()

    def pytest_make_collect_report(self, collector):
        file = path_of(collector)
        # A test that the command names must be found, even if it is not run.
        picks_tests = any("::" in str(arg) for arg in collector.config.args)
        if WANTED and not picks_tests and os.path.isfile(file) and not file.endswith("__init__.py") and not is_wanted(file):
            return sys.modules["_pytest.reports"].CollectReport(collector.nodeid, "passed", None, [])

    def pytest_collection_modifyitems(self, items):
        self.files = {item.nodeid: path_of(item) for item in items}
        items[:] = [item for item in items if is_wanted(path_of(item))]

    def place(self, report):
        file, _, name = report.nodeid.partition("::")
        known = self.files.get(report.nodeid)
        return {"file": known or os.path.join(self.root, file), "name": name.replace("::", " > ", name.split("[")[0].count("::"))}

    def pytest_collectreport(self, report):
        if report.failed:
            self.unloaded = True
            self.write(status="failed", message=reason(report), isLoadFailure=True, **self.place(report))
        elif report.skipped:
            self.write(status="skipped", **self.place(report))

    def pytest_runtest_logreport(self, report):
        test = self.tests.setdefault(report.nodeid, dict(self.place(report), status="skipped"))
        file, line = report.location[:2]
        if line is not None and os.path.basename(file) == os.path.basename(test["file"]):
            test["line"] = line + 1
        if report.failed and test["status"] != "failed":
            test.update(status="failed", message=in_subtest(reason(report), hasattr(report, "context") and report.head_line))
        elif report.when == "call" and report.passed and test["status"] != "failed":
            test["status"] = "passed"
        if report.when == "teardown" or report.when == "???":
            self.write(**self.tests.pop(report.nodeid))

    def pytest_sessionfinish(self, session):
        if self.unloaded and self.would_stop:
            session.exitstatus = 2
        # All of its files were left out, which must not keep the next command from running.
        elif WANTED and session.exitstatus == 5:
            session.exitstatus = 0

    def pytest_unconfigure(self):
        del running[:]


def watch_pytest(module):
    manager = module.PytestPluginManager
    consider_env = manager.consider_env

    def register(self):
        if not running:
            self.register(Plugin(), "planproof-reporter")
        return consider_env(self)

    manager.consider_env = register


def file_of_module(name):
    file = getattr(sys.modules.get(name), "__file__", None)
    parts = name.split(".")
    guesses = [os.path.join(folder, *parts[:end]) + tail for end in range(len(parts), 0, -1) for folder in sys.path for tail in (".py", "/__init__.py")]
    file = file or next((guess for guess in guesses if os.path.isfile(guess)), None)
    return file and os.path.abspath(file)


def place_of(test):
    kind = type(test)
    if kind.__module__ == "unittest.loader":
        file = file_of_module(getattr(test, "whole_name", test._testMethodName))
        return {"name": "" if file else test._testMethodName, "file": file, "isLoadFailure": True}
    if kind.__module__ in ("unittest.suite", "unittest.case", "doctest"):
        return {"name": test.id()}
    method = getattr(test, "_testMethodName", "")
    code = getattr(getattr(kind, method, None), "__code__", None)
    file = file_of_module(kind.__module__)
    line = code.co_firstlineno if code and os.path.abspath(code.co_filename) == file else None
    return {"name": "%s > %s" % (kind.__qualname__, method), "file": file, "line": line}


def listen(result, write):
    import traceback

    tests = {}

    def note(test, status, error=None, label=None):
        test = getattr(test, "test_case", test)
        _, record = tests.setdefault(id(test), (test, place_of(test)))
        if record.get("status") == "failed":
            return
        record["status"] = status
        if isinstance(error, tuple):
            lines = "".join(traceback.format_exception_only(error[0], error[1])).strip().splitlines()
            frames = [frame for frame in traceback.extract_tb(error[2]) if "/unittest/" not in frame[0]]
            if record.get("isLoadFailure"):
                lines = [line for line in lines if line[:1] != " "][-1:] + [line for line in lines if line.startswith("  File ")][-1:]
            record["message"] = in_subtest("\n".join(lines + ["    at %s:%s" % tuple(frame)[:2] for frame in frames[-1:]]), label)

    def hear(name, status):
        original = getattr(result, name)

        def heard(test, *rest):
            if name != "addSubTest" or rest[-1]:
                label = name == "addSubTest" and rest[0].id()[len(test.id()) :].strip()
                note(test, status, rest[-1] if rest and status == "failed" else None, label)
            return original(test, *rest)

        setattr(result, name, heard)

    hear("addSuccess", "passed")
    for name in ("addFailure", "addError", "addSubTest", "addUnexpectedSuccess"):
        hear(name, "failed")
    for name in ("addSkip", "addExpectedFailure"):
        hear(name, "skipped")
    return lambda: [write(**record) for _, record in tests.values()]


def narrow(suite):
    if hasattr(suite, "_tests"):
        suite._tests = [test for test in suite._tests if narrow(test)]
        return True
    return is_wanted(place_of(suite).get("file"))


def watch_unittest(module):
    runner, loader = module.TextTestRunner, module.TestLoader
    run, load = runner.run, loader.loadTestsFromName

    def watched_run(self, suite):
        if running:
            return run(self, suite)
        write, make, endings = claim(), self._makeResult, []

        def make_result():
            result = make()
            endings.append(listen(result, write))
            return result

        write()
        if WANTED:
            narrow(suite)
        self._makeResult, self.failfast = make_result, False
        try:
            return run(self, suite)
        finally:
            del self._makeResult, running[:]
            for end in endings:
                end()

    def load_or_fail(self, name, *rest, **options):
        try:
            suite = load(self, name, *rest, **options)
        except Exception:
            if running:
                raise
            suite = module.loader._make_failed_import_test(name, self.suiteClass)[0]
        # A failure to load keeps only the last part of the name.
        for test in getattr(suite, "_tests", []):
            if type(test).__name__ == "_FailedTest":
                test.whole_name = name
        return suite

    runner.run, loader.loadTestsFromName = watched_run, load_or_fail


class Finder(object):
    """Calls a watcher once its module has been imported, so that other programs import nothing more."""

    watchers = {"_pytest.config": watch_pytest, "unittest": watch_unittest}

    def find_spec(self, name, path=None, target=None):
        if name not in self.watchers:
            return None
        specs = (finder.find_spec(name, path, target) for finder in sys.meta_path[sys.meta_path.index(self) + 1 :] if hasattr(finder, "find_spec"))
        spec = next((spec for spec in specs if spec), None)
        if spec and type(spec.loader).__name__ == "SourceFileLoader":
            execute = spec.loader.exec_module

            def execute_and_watch(module):
                execute(module)
                try:
                    self.watchers[name](module)
                except AttributeError:
                    pass

            spec.loader.exec_module = execute_and_watch
        return spec


sys.path[:] = [folder for folder in sys.path if folder != HERE]
if FOLDER and sys.version_info >= (3, 6):
    sys.meta_path.insert(0, Finder())

# This file hides any other of its name.
this = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError as error:
    if "sitecustomize" not in str(error):
        raise
finally:
    sys.modules.setdefault("sitecustomize", this)
`;
