import { posix } from "node:path";
import { head } from "../text/clip.ts";
import { plain, plainLine } from "../text/plain.ts";

export interface TestResult {
  /** The same for the same test in another run, in another folder, and after lines moved. Unique within a run. */
  id: string;
  /** For people: with its groups, without its file. */
  name: string;
  /** From the workspace, where the runner tells it. */
  file?: string;
  line?: number;
  status: "passed" | "failed" | "skipped";
  /** Of a failure: a few lines that say why. */
  message?: string;
  /** `missing`: it failed only because something does not exist (import, symbol, compile error). */
  failure?: "assertion" | "missing" | "error";
  /**
   * Stands for a whole file or package that could not be loaded or compiled, whose tests are unknown. Their ids would be
   * this one, then "::" (or " > " where only a group failed). A Rust library that does not compile hides all tests.
   */
  isLoadFailure?: boolean;
}

/** A test as its runner tells of it. Paths may be absolute, and names may repeat. */
export interface ReportedTest extends Omit<TestResult, "id"> {
  /** What sets it apart from tests of the same name, such as a package. Defaults to the file. */
  scope?: string;
}

const MESSAGE_LINES = 16;
const MESSAGE_LENGTH = 900;

const ASSERTION = /^\W*(\w*Assertion\w*|assert\b|Failed: |(Error: )?expect\()/;
const MISSING = [
  /\b(ModuleNotFoundError|ImportError|NameError|ReferenceError|ERR_MODULE_NOT_FOUND|ERR_PACKAGE_PATH_NOT_EXPORTED)\b/,
  /Cannot find (module|package)|Failed to (resolve import|load url)|does not provide an export|Named export .* not found/,
  /is not a (function|constructor)|has no exported member|unexpected keyword argument|fixture '.*' not found/,
  /TypeError: .* takes .* positional arguments? but \d+ (was|were) given/,
  /AttributeError: (?!'NoneType').*(has no|does not have the) attribute/,
  /\b(NoSuchMethod|NoSuchField|NoClassDefFound)Error|ClassNotFoundException/,
];

function failureOf(message: string): TestResult["failure"] {
  if (ASSERTION.test(message)) return "assertion";
  return MISSING.some((pattern) => pattern.test(message)) ? "missing" : "error";
}

/** Without blank lines, and without the frames of the runner and of libraries. */
function shorten(message: string): string {
  const isForeignFrame = (line: string): boolean => /^\s*(at |- \/).*(node:|node_modules|<anonymous>\))/.test(line);
  const lines = message.split("\n").filter((line) => line.trim() !== "" && !isForeignFrame(line));
  const kept = head(lines.slice(0, MESSAGE_LINES).join("\n"), MESSAGE_LENGTH);
  return kept.length < lines.join("\n").length ? `${kept}…` : kept;
}

/** `roots` are the names of the folder in which the tests ran, the real one first. No result mentions them. */
export function toResults(reported: readonly ReportedTest[], roots: readonly string[]): TestResult[] {
  const local = (text: string): string =>
    roots
      .filter((root) => root !== "/")
      .reduce((rest, root) => rest.replaceAll(`file://${encodeURI(root)}/`, "").replaceAll(`${root}/`, ""), text);
  const localPath = (path: string): string => {
    const root = roots.find((each) => path.startsWith(`${each}/`)) ?? roots[0] ?? "/";
    return posix.relative(root, posix.resolve(root, path));
  };
  const seen = new Map<string, number>();
  return reported.map((test) => {
    const file = test.file ? localPath(test.file) : undefined;
    const name = plainLine(local(test.name)) || file || test.scope || "";
    const scope = test.scope ?? file;
    const key = scope && scope !== name ? `${scope}::${name}` : name;
    const count = (seen.get(key) ?? 0) + 1;
    seen.set(key, count);
    // No name holds a line break, so a repeated name cannot collide with another.
    const result: TestResult = { id: count === 1 ? key : `${key}\n${count}`, name, status: test.status };
    if (file) result.file = file;
    if (file && test.line) result.line = test.line;
    if (test.status !== "failed") return result;
    const message = local(plain(test.message ?? "")).trim();
    result.message = shorten(message);
    result.failure = test.failure ?? failureOf(message);
    if (test.isLoadFailure) result.isLoadFailure = true;
    return result;
  });
}
