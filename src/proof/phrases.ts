import type { TestResult } from "../checks/test-results.ts";
import type { Found } from "../plan/findings.ts";
import type { Hunk } from "../snapshot/patch.ts";
import { quote } from "../system/shell-syntax.ts";
import { head, oneLine } from "../text/clip.ts";
import type { Phrase } from "../text/phrase.ts";

const MAX_NAMED = 20;

export const named = (paths: readonly string[], joint = ", "): string =>
  paths.slice(0, MAX_NAMED).join(joint) + (paths.length > MAX_NAMED ? `${joint}… (${paths.length})` : "");

export const lostIndex = (name: string): Phrase => ({
  en: `The record of watched files is missing or damaged (${name}), so changes cannot be judged. Start a new conversation.`,
  zh: `文件监视记录已丢失或损坏（${name}），无法判断哪些文件有改动。请开始新的对话。`,
});

export const undoing = {
  nothing: {
    en: "No job has changed a file here, so there is nothing to undo.",
    zh: "这里没有改动过文件的工作，无需撤销。",
  },
  noSuchTask: (id: number): Phrase => ({
    en: `The latest job has no task #${id}. \`planproof report\` lists its tasks.`,
    zh: `最近的工作中没有任务 #${id}。\`planproof report\` 会列出它的任务。`,
  }),
  overlaps: (paths: readonly string[]): Phrase => ({
    en: `Nothing was undone: your own edits overlap the job's in ${named(paths)}. \`planproof diff\` shows the job's, to take back by hand.`,
    zh: `未撤销任何内容：你自己的修改与这项工作的改动在 ${named(paths, "、")} 中重叠。可用 \`planproof diff\` 查看工作的改动，再手动撤销。`,
  }),
  cutOff: (cause: Phrase): Phrase => ({
    en: `${cause.en} No file was lost. Mend that, and \`planproof undo\` will finish the rest.`,
    zh: `${cause.zh}没有文件丢失。解决后再运行 \`planproof undo\` 即可完成其余部分。`,
  }),
};

export const bases = {
  noRepository: {
    en: "To judge a change, `planproof verify` needs git, and a repository with a commit. To check a checklist, name its file.",
    zh: "要评判改动，`planproof verify` 需要 git，以及一个至少有一次提交的仓库。若要核对清单，请给出文件名。",
  },
  noDefault: {
    en: "Nothing is uncommitted, and no default branch was found to compare with. Name one with --base.",
    zh: "没有未提交的改动，也找不到可供比较的默认分支。请用 --base 指定。",
  },
  unknown: (name: string, isShallow: boolean): Phrase => ({
    en: `The base ${name} is no branch, tag or commit of this repository.${isShallow ? " This clone is shallow: run `git fetch --unshallow`." : ""}`,
    zh: `基准 ${name} 不是此仓库中的分支、标签或提交。${isShallow ? "这是浅克隆，请运行 `git fetch --unshallow`。" : ""}`,
  }),
  unrelated: (name: string, isShallow: boolean): Phrase => ({
    en: `HEAD has no commit in common with ${name}.${isShallow ? " This clone is shallow: run `git fetch --unshallow`." : ""}`,
    zh: `HEAD 与 ${name} 没有共同的提交。${isShallow ? "这是浅克隆，请运行 `git fetch --unshallow`。" : ""}`,
  }),
  unreadable: (commit: string): Phrase => ({
    en: `Git cannot compare the files with ${commit}. \`git diff ${commit}\` will say why.`,
    zh: `git 无法将文件与 ${commit} 比较。运行 \`git diff ${commit}\` 可查看原因。`,
  }),
};

const shown = (command: string): string => `\`${oneLine(command, 120)}\``;
const subjectOf = (command: string, test?: TestResult): string =>
  test?.name
    ? oneLine(test.name, 200) + (test.file && test.file !== test.name ? ` (${test.file})` : "")
    : shown(command);

/** A command's last lines say why it failed, and a test's first. */
function why({ name, message = "" }: TestResult): string {
  const lines = message.split("\n").filter((line) => line.trim());
  return (name ? lines.slice(0, 6) : lines.slice(-8)).map((line) => `\n${head(line, 200)}`).join("");
}

const about = (
  kind: Found["kind"],
  check: string,
  test: TestResult | undefined,
  say: (subject: string) => Phrase,
): Found => ({
  kind,
  phrase: say(subjectOf(check, test)),
  check,
  test: test?.name || undefined,
  path: test?.file,
  line: test?.line,
});

function changedLines(hunk: Hunk | undefined): string {
  const marked = (mark: string, lines: readonly string[] = []): string[] =>
    lines.slice(0, 3).map((line) => `\n${mark} ${oneLine(line, 160)}`);
  return [...marked("-", hunk?.removed), ...marked("+", hunk?.added)].join("");
}

/** What a comparison finds. */
function allowing(path: string | undefined): Phrase {
  if (path === undefined) return { en: "", zh: "" };
  const flag = `--may-change ${/^[\w./-]+$/.test(path) ? path : quote(path)}`;
  return { en: `\nIf that is meant, pass ${flag}`, zh: `\n如果确实需要这样改，请加上 ${flag}` };
}

export const comparing = {
  regression: (check: string, test: TestResult, isNew: boolean): Found => ({
    ...about("regression", check, test, (it) =>
      isNew
        ? { en: `A new test fails: ${it}${why(test)}`, zh: `新增的测试未通过：${it}${why(test)}` }
        : { en: `Passed before, and fails now: ${it}${why(test)}`, zh: `此前通过，现在失败：${it}${why(test)}` },
    ),
    isNew,
  }),
  failsOnOldCode: (check: string, test: TestResult): Found =>
    about("new_test_fails", check, test, (it) => ({
      en: `A new test fails, and no code changed: ${it}`,
      zh: `新增的测试未通过，且代码没有改动：${it}`,
    })),
  alreadyFailing: (check: string, test: TestResult): Found =>
    about("already_failing", check, test, (it) => ({ en: `Failed before too: ${it}`, zh: `此前就未通过：${it}` })),
  flaky: (check: string, test?: TestResult): Found =>
    about("flaky", check, test, (it) => ({
      en: `Passed and failed on the same files, so it counts for nothing: ${it}`,
      zh: `在同样的文件上时而通过、时而失败，因此不作数：${it}`,
    })),
  noTestsRan: (check: string): Found =>
    about("no_tests_ran", check, undefined, (it) => ({ en: `No test ran in ${it}.`, zh: `${it} 没有运行任何测试。` })),
  testChanged(dispute: {
    command: string;
    test: TestResult;
    how: "fails" | "skipped";
    path: string;
    hunk?: Hunk;
  }): Found {
    const { command, test, how, path, hunk } = dispute;
    const [it, lines, flag] = [
      subjectOf(command, { ...test, file: test.file === path ? undefined : test.file }),
      changedLines(hunk),
      allowing(path),
    ];
    const what =
      how === "fails"
        ? { en: "its original fails on the final code", zh: "其原版在最终代码上未通过" }
        : { en: "a test that passed is now skipped", zh: "原本通过的测试现在被跳过" };
    const phrase = {
      en: `${path} changed, and ${what.en}: ${it}${lines}${flag.en}`,
      zh: `${path} 被修改，且${what.zh}：${it}${lines}${flag.zh}`,
    };
    return { kind: "test_changed", phrase, check: command, test: test.name || undefined, path, line: hunk?.line };
  },
  skippedByCode(command: string, test: TestResult): Found {
    const [it, flag] = [subjectOf(command, test), allowing(test.file)];
    const phrase = {
      en: `A test that passes on the old code skips itself on the new: ${it}${flag.en}`,
      zh: `有测试在旧代码上通过，在新代码上却被跳过：${it}${flag.zh}`,
    };
    return { kind: "test_changed", phrase, check: command, test: test.name, path: test.file, line: test.line };
  },
  testRewritten: (path: string): Found => ({
    kind: "test_rewritten",
    phrase: {
      en: `${path} was rewritten, and no original test fails on the final code.`,
      zh: `${path} 被改写，原有测试在最终代码上没有新的失败。`,
    },
    path,
  }),
  placeholder: (path: string, line: number, text: string): Found => ({
    kind: "placeholder",
    phrase: {
      en: `Placeholder or silenced warning at ${path}:${line}: ${oneLine(text, 120)}`,
      zh: `${path}:${line} 留有待办或屏蔽了检查：${oneLine(text, 120)}`,
    },
    path,
    line,
  }),
  leftRunning: (pid: number, command: string): Found => ({
    kind: "left_running",
    phrase: {
      en: `Process ${pid} is still running: ${oneLine(command, 120)}`,
      zh: `进程 ${pid} 仍在运行：${oneLine(command, 120)}`,
    },
  }),
  suiteNotPermitted: (check: string, rules: readonly string[]): Found =>
    about("suite_not_run", check, undefined, (it) => {
      const flags = rules.map((rule) => `--allow ${quote(rule)}`).join(" ") || `--suite ${quote(check)}`;
      return {
        en: `The suite ${it} was not run, since it was not permitted. Pass ${flags}`,
        zh: `测试套件 ${it} 未获许可，因此没有运行。请加上 ${flags}`,
      };
    }),
  suiteNotRun: (check: string, output: string): Found =>
    about("suite_not_run", check, undefined, (it) => {
      const cause = oneLine(output.trim().split("\n").at(-1) ?? "", 200);
      return { en: `The suite ${it} gave no result: ${cause}`, zh: `测试套件 ${it} 没有给出结果：${cause}` };
    }),
  noSuite: {
    kind: "suite_not_run",
    phrase: { en: "No test command was found. Name one with --suite.", zh: "没有找到测试命令。请用 --suite 指定。" },
  } satisfies Found,
  notCompared: (check: string, cause: Phrase): Found =>
    about("not_compared", check, undefined, (it) => ({
      en: `${it} could not be compared with the start. ${cause.en}`,
      zh: `无法将 ${it} 与起点比较。${cause.zh}`,
    })),
  cannotRun: (output: string): Phrase => ({ en: oneLine(output, 300), zh: oneLine(output, 300) }),
  controlFails: (command: string, output: string): Phrase => ({
    en: `In a copy of the final files, ${shown(command)} does not do as it does here: ${oneLine(output, 200)}`,
    zh: `在最终文件的副本中，${shown(command)} 的结果与这里不同：${oneLine(output, 200)}`,
  }),
};
