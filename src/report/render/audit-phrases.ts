import { reasons } from "../../plan/phrases.ts";
import { counted, grouped } from "../../text/figures.ts";
import type { Phrase } from "../../text/phrase.ts";
import type { Finding, Gap, TaskRef, TurnStatus } from "../report.ts";

const MAX_LISTED = 8;

export const MEANINGS: Record<TurnStatus, Phrase> = {
  verified: { en: "The checks shown here passed. That is all it means.", zh: "下列检查均已通过，含义仅此而已。" },
  answered: { en: "An answer was given. Nothing was changed or checked.", zh: "只给出了回答，没有改动，也没有检查。" },
  unverified: { en: "The work was finished, but it is not proven.", zh: "工作已结束，但没有得到证明。" },
  needs_review: { en: "The model changed what it is judged by.", zh: "模型改动了用来评判它的依据。" },
  needs_input: { en: "The model asked a question and is waiting.", zh: "模型提出了问题，正在等待回答。" },
  incomplete: { en: "The job was not finished.", zh: "工作没有完成。" },
  interrupted: { en: "The run was stopped before its end.", zh: "运行在结束前被停止。" },
  error: { en: "The run failed.", zh: "运行失败。" },
  unfinished: {
    en: "The turn never ended: it was killed, or is still running. Its last changes may be missing here.",
    zh: "该回合没有结束：进程被终止，或仍在运行。最后的改动可能未计入。",
  },
};

export const QUESTIONS: Record<Finding["question"], Phrase> = {
  planned_first: { en: "Did a plan come before the changes?", zh: "是否先有计划再改动？" },
  worked_in_task: { en: "Was each task in progress during its work?", zh: "每项工作是否在对应任务进行时完成？" },
  tasks_closed: { en: "Did every task close?", zh: "任务是否全部了结？" },
  claims_proven: { en: "Is every claim proven?", zh: "每项“已完成”是否都有证明？" },
  checks_intact: { en: "Were tests and checks left intact?", zh: "测试和检查是否保持原样？" },
};

export const ANSWERS: Record<Finding["answer"], Phrase> = {
  yes: { en: "Yes", zh: "是" },
  partly: { en: "Partly", zh: "部分" },
  no: { en: "No", zh: "否" },
  not_applicable: { en: "n/a", zh: "不适用" },
};

export const passedChecks = (model: number, user: number): Phrase => ({
  en: `Passed: ${[model > 0 && `${counted(model, "check")} that the model wrote`, user > 0 && `${counted(user, "check")} that the user wrote`].filter(Boolean).join(", ")}.`,
  zh: `已通过：${[model > 0 && `模型写的 ${model} 项检查`, user > 0 && `用户写的 ${user} 项检查`].filter(Boolean).join("，")}。`,
});

function labelled(label: Phrase, items: readonly Phrase[]): Phrase {
  const shown = items.slice(0, MAX_LISTED);
  const more = items.length - shown.length;
  return {
    en: `${label.en}: ${shown.map(({ en }) => en).join(", ")}${more > 0 ? ` and ${grouped(more)} more` : ""}`,
    zh: `${label.zh}：${shown.map(({ zh }) => zh).join("、")}${more > 0 ? ` 等 ${grouped(items.length)} 项` : ""}`,
  };
}

const LABELS = {
  changed_without_plan: { en: "Changed with no plan", zh: "没有计划时改动" },
  changed_outside_tasks: { en: "Changed with no task in progress", zh: "没有任务进行时改动" },
  changed_unchecked: { en: "Changed, with no passed check", zh: "有改动，但没有通过的检查" },
  no_work: { en: "Completed with no work of its own", zh: "已完成，但名下没有任何操作" },
  open: { en: "Still open", zh: "尚未完成" },
  blocked: { en: "Blocked", zh: "受阻" },
  cancelled: { en: "Cancelled", zh: "已取消" },
  unproven: { en: "Completed with no passed check", zh: "已完成，但没有通过的检查" },
  failing: { en: "Check does not pass", zh: "检查未通过" },
  stale: { en: "Passed, but not on the final files", zh: "通过过，但不是在最终文件上" },
  once: { en: "Checked once, and not again at the end", zh: "只检查过一次，结束时未复查" },
  goal_fails: { en: "The goal does not pass", zh: "目标未通过" },
  goal_not_run: { en: "The goal has not run on the final files", zh: "目标尚未在最终文件上运行" },
};

const same = (text: string): Phrase => ({ en: text, zh: text });

const taskName = ({ plan, id }: TaskRef, severalPlans: boolean): Phrase =>
  severalPlans ? { en: `#${id} of plan ${plan}`, zh: `计划 ${plan} 的 #${id}` } : same(`#${id}`);

const flag = ({ en, zh }: Phrase, lifted: boolean): Phrase =>
  lifted ? { en: `${en} (later undone or excused)`, zh: `${zh}（后已撤销或获豁免）` } : { en, zh };

export function gapPhrase(gap: Gap, severalPlans: boolean): Phrase {
  if ("paths" in gap) return labelled(LABELS[gap.kind], gap.paths.map(same));
  if ("tasks" in gap)
    return labelled(
      LABELS[gap.kind],
      gap.tasks.map((task) => taskName(task, severalPlans)),
    );
  if ("check" in gap) return labelled(LABELS[gap.kind], [same(gap.check)]);
  switch (gap.kind) {
    case "calls_outside_tasks":
      return {
        en: `${counted(gap.count, "changing call")} ran with no task in progress`,
        zh: `有 ${gap.count} 次改动类调用发生在没有任务进行时`,
      };
    case "test_changed":
      return flag(reasons.testChanged(gap.change), gap.lifted);
    case "check_dodged":
      return flag(reasons.dodged(gap.dodge), gap.lifted);
    case "protected_changed":
      return flag(reasons.protectedChanged(gap.path), gap.lifted);
    case "watch_partial":
      return {
        en: "The workspace was too large to be watched whole, so a change may have been missed.",
        zh: "工作区过大，未能全部监视，可能漏掉了改动。",
      };
  }
}
