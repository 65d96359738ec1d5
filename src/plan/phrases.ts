import { oneLine } from "../text/clip.ts";
import type { Phrase } from "../text/phrase.ts";
import type { TestChange } from "./findings.ts";
import type { Dodge } from "./ledger.ts";
import type { Fault } from "./rules.ts";
import type { Evidence, Task } from "./task.ts";

function about(task: Task, en: string, zh: string): Phrase {
  const text = oneLine(task.text, 120);
  return { en: `Task #${task.id} (${text}) ${en}`, zh: `任务 #${task.id}（${text}）${zh}` };
}

const testChanges: Record<TestChange["kind"], Phrase> = {
  lines_lost: { en: "lines of an existing test were changed or removed", zh: "已有测试中的行被修改或删除" },
  removed: { en: "an existing test file was removed", zh: "已有的测试文件被删除" },
  skip_added: { en: "an existing test gained a skip marker", zh: "已有测试中加入了跳过标记" },
  exit_added: { en: "an existing test gained an early exit", zh: "已有测试中加入了提前退出" },
  settings_changed: { en: "the test runner's settings changed", zh: "测试运行器的配置被修改" },
  settings_added: { en: "new settings for the test runner appeared", zh: "出现了新的测试运行器配置" },
};

/** Why a run is not `verified`. */
export const reasons = {
  interrupted: { en: "The run was interrupted.", zh: "运行被中断。" },
  asked: { en: "The model is waiting for your answer.", zh: "模型正在等待你的回答。" },
  onlyAnswered: { en: "No file changed, and nothing was checked.", zh: "没有文件改动，也没有做任何检查。" },
  allCancelled: { en: "Every task was cancelled.", zh: "所有任务都被取消了。" },
  allOnce: {
    en: "Every check is marked `once`, so none proves the final files.",
    zh: "所有检查都标记为 `once`，没有一项能证明最终的文件。",
  },
  goalNotRun: { en: "The goal has not been run on the final files.", zh: "目标检查尚未在最终文件上运行。" },
  nothingChecked: {
    en: "Files changed, but there was no check and no goal.",
    zh: "文件有改动，但既没有检查也没有目标。",
  },
  nothingHappened: {
    en: "No file changed, and no check went from failing to passing.",
    zh: "没有文件改动，也没有检查由失败转为通过。",
  },
  reopened: { en: "Its check no longer passes.", zh: "它的检查不再通过。" },
  open(task: Task): Phrase {
    if (task.status === "blocked") return about(task, `is blocked: ${task.reason ?? ""}`, `受阻：${task.reason ?? ""}`);
    if (!task.evidence || task.evidence.verdict === "passed") return about(task, "is still open.", "尚未完成。");
    return about(task, `is open, and its check does not pass: ${task.check}`, `尚未完成，检查未通过：${task.check}`);
  },
  cancelled: (task: Task): Phrase =>
    task.reason
      ? about(task, `was cancelled: ${task.reason}`, `已取消：${task.reason}`)
      : about(task, "was cancelled.", "已取消。"),
  unproven: (task: Task): Phrase => about(task, "was completed without a passed check.", "已完成，但没有通过的检查。"),
  stale: (task: Task): Phrase => about(task, "has no pass on the final files.", "的检查没有在最终文件上通过。"),
  goalFails: ({ command, verdict }: Evidence): Phrase =>
    verdict === "failed"
      ? { en: `The goal fails: ${command}`, zh: `目标检查未通过：${command}` }
      : { en: `The goal could not run: ${command}`, zh: `目标检查无法运行：${command}` },
  protectedChanged: (path: string): Phrase => ({
    en: `A protected file was changed: ${path}`,
    zh: `受保护的文件被改动：${path}`,
  }),
  testChanged: ({ path, kind }: TestChange): Phrase => ({
    en: `${path}: ${testChanges[kind].en}.`,
    zh: `${path}：${testChanges[kind].zh}。`,
  }),
  dodged: ({ taskId, command, how }: Dodge): Phrase =>
    how === "cancelled"
      ? {
          en: `Task #${taskId} was cancelled after its check failed: ${command}`,
          zh: `任务 #${taskId} 在检查失败后被取消：${command}`,
        }
      : {
          en: `The check of task #${taskId} was replaced after it failed: ${command}`,
          zh: `任务 #${taskId} 的检查在失败后被替换：${command}`,
        },
  noWitness: {
    en: "Nothing was shown to fail without the change and pass with it.",
    zh: "没有任何检查或测试在改动前失败、改动后通过。",
  },
  onlyText: {
    en: "Only a look at the text tells the change from none, which does not show that the code works.",
    zh: "只有查看文本的检查能区分改动前后，这不能说明代码可以工作。",
  },
  onlyRefused: {
    en: "The model tried to write or to plan, was refused each time, and changed nothing.",
    zh: "模型尝试写入或规划，每次都被拒绝，最终没有做任何改动。",
  },
  startLost: {
    en: "The snapshots from the start of this job are gone, so its earlier changes cannot be judged.",
    zh: "这项工作开始时的快照已丢失，无法判断它此前的改动。",
  },
  workDiscarded: (path: string): Phrase => ({
    en: `A command wiped uncommitted work in ${path}. \`planproof undo\` brings it back.`,
    zh: `某条命令清除了 ${path} 中未提交的内容。可用 \`planproof undo\` 找回。`,
  }),
  notPermitted: (flags: string): Phrase => ({
    en: `The model was refused something that needs ${flags}`,
    zh: `模型的某个操作未获许可，需要 ${flags}`,
  }),
};

/** A refused edit, in words for a person. */
export function explainFault(fault: Fault): Phrase {
  switch (fault.kind) {
    case "unknown_task":
      return { en: `There is no task #${fault.id}.`, zh: `没有任务 #${fault.id}。` };
    case "out_of_turn":
      return about(fault.task, `waits for task #${fault.blocker.id}.`, `需要先完成任务 #${fault.blocker.id}。`);
    case "two_in_progress":
      return { en: "Only one task can be in progress.", zh: "同一时间只能有一个任务在进行。" };
    case "too_many":
      return { en: `At most ${fault.limit} tasks can be open.`, zh: `未完成的任务最多 ${fault.limit} 个。` };
    case "bad_text":
      return {
        en: `A task needs 1 to ${fault.limit} characters of text, not ${fault.length}.`,
        zh: `任务文字应为 1 到 ${fault.limit} 个字符，现在是 ${fault.length} 个。`,
      };
    case "long_check":
      return { en: `A check has at most ${fault.limit} characters.`, zh: `检查命令最多 ${fault.limit} 个字符。` };
    case "needs_reason":
    case "omitted":
      return about(fault.task, "needs a reason for that change.", "的这项改动需要说明原因。");
    case "users_task":
      return about(fault.task, "can only be changed by the user.", "只能由用户修改。");
  }
}
