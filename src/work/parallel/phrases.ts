import type { Found, Witness } from "../../plan/findings.ts";
import type { Evidence } from "../../plan/task.ts";
import { clipMiddle, oneLine, tail } from "../../text/clip.ts";
import { counted } from "../../text/figures.ts";
import type { Phrase } from "../../text/phrase.ts";
import { idsShown } from "../board/phrases.ts";
import type { Failure } from "./coordinate.ts";

const MAX_OUTPUT = 2000;

export const refusals = {
  noGit: { en: "Parallel work needs git, which is not on the PATH.", zh: "并行工作需要 git，但 PATH 中没有它。" },
  noCommit: {
    en: "Parallel work starts from a commit, and this folder is in no git repository that has one. Commit first, or leave out --jobs.",
    zh: "并行工作要从一个提交开始，但此文件夹不在任何已有提交的 git 仓库中。请先提交，或去掉 --jobs。",
  },
  badBranch: (name: string): Phrase => ({
    en: `"${oneLine(name, 80)}" cannot be the name of a branch.`,
    zh: `“${oneLine(name, 80)}”不能用作分支名。`,
  }),
  checkedOut: (name: string, folder: string): Phrase => ({
    en: `The branch ${name} is checked out in ${folder}, whose files would fall behind it. Switch to another branch there, or name another with --branch.`,
    zh: `分支 ${name} 已在 ${folder} 中检出，那里的文件会与它脱节。请在那里切换到别的分支，或用 --branch 另选一个。`,
  }),
  branchGone: (name: string): Phrase => ({
    en: `The branch ${name} was deleted during the run.`,
    zh: `分支 ${name} 在运行期间被删除了。`,
  }),
  gitFailed: (command: string, said: string): Phrase => ({
    en: `git ${command.startsWith("-") ? "" : `${command} `}failed: ${clipMiddle(said.trim(), 1000)}`,
    zh: `git ${command.startsWith("-") ? "" : `${command} `}失败：${clipMiddle(said.trim(), 1000)}`,
  }),
};

export const notes = {
  uncommitted: {
    en: "There are uncommitted changes. They stay where they are, and workers do not see them.",
    zh: "有未提交的改动。它们会原样保留，但工作者看不到它们。",
  },
  behind: (branch: string, commits: number): Phrase => ({
    en: `${branch} lacks ${counted(commits, "commit")} of HEAD, which workers do not see. To start from HEAD, name a new branch with --branch.`,
    zh: `${branch} 缺少 HEAD 上的 ${commits} 个提交，工作者看不到它们。如需从 HEAD 开始，请用 --branch 指定一个新分支。`,
  }),
  mergedElsewhere: (ids: readonly number[], branch: string): Phrase => ({
    en: `Open tasks wait for ${idsShown(ids)}, which the history of ${branch} lacks. If the work is not there either, stop, and merge it or name its branch with --branch.`,
    zh: `有未完成的任务依赖 ${idsShown(ids, "、")}，但 ${branch} 的历史中没有它们。如果相应的改动也不在其中，请先停止，再合并这些改动或用 --branch 指定其所在分支。`,
  }),
  ofTask: (id: number, message: string): Phrase => ({ en: `#${id}: ${message}`, zh: `#${id}：${message}` }),
  noSetup: (folder: string): Phrase => ({
    en: `A fresh worktree has no ${folder}. If the checks need it, give the command that installs it: --setup COMMAND`,
    zh: `新的工作树中没有 ${folder}。如果检查需要它，请给出安装命令：--setup 命令`,
  }),
};

export const failures = {
  conflict: (paths: readonly string[]): Failure => ({
    kind: "merge_conflict",
    path: paths[0],
    phrase: {
      en: `It conflicts with the branch in: ${oneLine(paths.join(", "), 400)}`,
      zh: `与分支存在冲突的文件：${oneLine(paths.join("、"), 400)}`,
    },
  }),
  setup: (command: string, output: string): Failure => ({
    kind: "stopped",
    output,
    phrase: { en: `The set-up fails: ${command}`, zh: `准备命令失败：${command}` },
  }),
  check({ command, verdict, output }: Evidence, task: number | undefined): Failure {
    const [en, zh] = task ? [`the check of task #${task}`, `任务 #${task} 的检查`] : ["the goal", "目标检查"];
    const phrase =
      verdict === "passed"
        ? {
            en: `On the merged files, checks keep changing what ${en} has seen: ${command}`,
            zh: `在合并后的文件上，各项检查不断改动${zh}所见的文件：${command}`,
          }
        : { en: `On the merged files, ${en} fails: ${command}`, zh: `在合并后的文件上，${zh}未通过：${command}` };
    return { kind: "goal_fails", check: command, phrase, output: tail(output, MAX_OUTPUT) };
  },
  suiteNotPermitted: (check: string): Found => ({
    kind: "suite_not_run",
    check,
    phrase: {
      en: `The suite was not run on the merged files, since it is not permitted: ${check}`,
      zh: `测试套件未获许可，因此没有在合并后的文件上运行：${check}`,
    },
  }),
};

export function withOutput({ phrase, output }: Failure): Phrase {
  const end = output?.trim() ? `\n${tail(output.trim(), 600)}` : "";
  return { en: phrase.en + end, zh: phrase.zh + end };
}

/** The body of a commit's message. */
export const inCommit = {
  attempt: { en: "An attempt at the task, as its agent left it.", zh: "该任务的一次尝试，保持智能体留下的原样。" },
  noCheck: { en: "The task has no check.", zh: "该任务没有检查。" },
  check: (command: string): Phrase => ({ en: `Check: ${command}`, zh: `检查：${command}` }),
  witness: ({ check, test }: Witness): Phrase => ({
    en: `Failed without the change: ${oneLine(test ?? check, 200)}`,
    zh: `没有此改动时失败：${oneLine(test ?? check, 200)}`,
  }),
  passed: (count: number, later: readonly number[]): Phrase => ({
    en: `Passed on the merged files${later.length > 0 ? `, once ${idsShown(later)} had followed` : ""}: ${counted(count, "check")} of the tasks so far.`,
    zh: `在合并后的文件上${later.length > 0 ? `（含随后的 ${idsShown(later, "、")}）` : ""}通过：迄今各任务的 ${count} 项检查。`,
  }),
  suite: (command: string): Phrase => ({ en: `No worse than before: ${command}`, zh: `不比之前差：${command}` }),
};
