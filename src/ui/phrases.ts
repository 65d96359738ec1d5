import type { Status } from "../plan/outcome.ts";
import type { BoxFinding } from "../plan-file/verify.ts";
import type { Base } from "../proof/base.ts";
import { named } from "../proof/phrases.ts";
import { PROOF_WORDS } from "../report/phrases.ts";
import { counted, duration, grouped } from "../text/figures.ts";
import type { Phrase } from "../text/phrase.ts";

export const FINDING_WORDS: Record<BoxFinding, Phrase> = {
  proven: PROOF_WORDS.proven,
  ticked_but_false: { en: "ticked but false", zh: "已勾选但不属实" },
  open: PROOF_WORDS.open,
  unchecked: { en: "without a check", zh: "没有检查" },
};

export const remarks = {
  unproven: PROOF_WORDS.unproven,
  once: { en: "marked once, so not run", zh: "标记为 once，未运行" },
  cannotFail: { en: "cannot fail, so it proves nothing", zh: "不可能失败，因此证明不了什么" },
  notTicked: { en: "passes, but the box is not ticked", zh: "已通过，但尚未勾选" },
} satisfies Record<string, Phrase>;

export function tally(findings: readonly BoxFinding[]): Phrase {
  const counts = Object.entries(FINDING_WORDS)
    .map(([finding, word]) => ({ word, count: findings.filter((each) => each === finding).length }))
    .filter(({ count }) => count > 0);
  return {
    en: counts.map(({ word, count }) => `${count} ${word.en}`).join(", "),
    zh: counts.map(({ word, count }) => `${word.zh} ${count} 个`).join("，"),
  };
}

export const COMPARING = {
  start: { en: "comparing with the code before the change…", zh: "正在与改动前的代码比较……" },
  probes: { en: "emptying each changed function in turn…", zh: "正在逐个清空改动过的函数……" },
};

export const stillRunning = (ms: number, lastMs: number | undefined): Phrase => ({
  en: `still running after ${duration(ms)}${lastMs === undefined ? "" : `; its last run took ${duration(lastMs)}`}`,
  zh: `已运行 ${duration(ms)}${lastMs === undefined ? "" : `；上次用时 ${duration(lastMs)}`}`,
});

export const changeWords = {
  title: { en: "The change", zh: "改动" },
  since({ name, commit }: Base, files: number): Phrase {
    const base = commit.startsWith(name) ? commit.slice(0, 7) : `${name} (${commit.slice(0, 7)})`;
    return {
      en: `${counted(files, "file")} changed since ${base}`,
      zh: `自 ${base} 以来改动了 ${grouped(files)} 个文件`,
    };
  },
};

/** Where nobody knows who wrote the change, or whether a model did. */
export const VERIFY_MEANINGS: Partial<Record<Status, Phrase>> = {
  answered: { en: "There is no change to judge.", zh: "没有可供评判的改动。" },
  unverified: { en: "This is not proven to work.", zh: "尚未证明它确实有效。" },
  incomplete: { en: "Something that must pass does not.", zh: "有必须通过的内容没有通过。" },
};

export const boardWords = {
  empty: {
    en: 'The board has no tasks. To add one: planproof tasks add "TEXT" --check COMMAND',
    zh: '任务板上没有任务。添加任务：planproof tasks add "内容" --check 命令',
  },
  ready: { en: "ready", zh: "可认领" },
  waiting: { en: "waiting", zh: "等待中" },
  owner: { en: "owner: ", zh: "负责人：" },
  after: { en: "after: ", zh: "前置任务：" },
  folder: { en: "folder: ", zh: "文件夹：" },
  reason: { en: "reason: ", zh: "原因：" },
  branch: { en: "branch: ", zh: "分支：" },
  commit: { en: "commit: ", zh: "提交：" },
  lastRun: { en: "last run: ", zh: "上次运行：" },
  idle: { en: "No task was ready.", zh: "没有可认领的任务。" },
  total: (completed: number, total: number, ready: number): Phrase => ({
    en: `${grouped(completed)}/${grouped(total)} completed, ${grouped(ready)} ready`,
    zh: `已完成 ${grouped(completed)}/${grouped(total)}，可认领 ${grouped(ready)} 个`,
  }),
};

export const TASK_STATE_WORDS = {
  preparing: { en: "preparing", zh: "准备中" },
  working: { en: "working", zh: "工作中" },
  queued: { en: "waiting to merge", zh: "等待合并" },
  merging: { en: "merging", zh: "合并中" },
  sent_back: { en: "sent back", zh: "已退回" },
} satisfies Record<string, Phrase>;

export const undoWords = {
  undone: (paths: readonly string[]): Phrase =>
    paths.length > 0
      ? { en: `Undone: ${named(paths)}`, zh: `已撤销：${named(paths, "、")}` }
      : { en: "No file had to change.", zh: "没有文件需要改动。" },
  redone: (paths: readonly string[]): Phrase => ({
    en: `The last undo was taken back: ${named(paths)}`,
    zh: `已取消上一次撤销：${named(paths, "、")}`,
  }),
  finished: (paths: readonly string[]): Phrase => ({
    en: `An undo that had been cut off is now finished: ${named(paths)}`,
    zh: `此前中断的撤销现已完成：${named(paths, "、")}`,
  }),
  reopened: (ids: readonly number[]): Phrase => ({
    en: `Open again: #${ids.join(", #")}`,
    zh: `重新打开的任务：#${ids.join("、#")}`,
  }),
  notRestored: (paths: readonly string[]): Phrase => ({
    en: `Left as they are, since no copy was kept or it is damaged: ${named(paths)}`,
    zh: `以下文件没有保留副本或副本已损坏，因此保持现状：${named(paths, "、")}`,
  }),
  again: { en: "A second undo takes this one back.", zh: "再撤销一次即可取消本次撤销。" },
};
