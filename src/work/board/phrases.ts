import { oneLine } from "../../text/clip.ts";
import type { Phrase } from "../../text/phrase.ts";
import type { BoardTask } from "./task.ts";

const MAX_IDS_SHOWN = 20;

export function idsShown(ids: readonly number[], joint = ", "): string {
  const shown = `#${ids.slice(0, MAX_IDS_SHOWN).join(`${joint}#`)}`;
  return ids.length > MAX_IDS_SHOWN ? `${shown}${joint}…` : shown;
}

export const storage = {
  damaged: (path: string): Phrase => ({
    en: `The board is damaged: ${path}. Restore that file from a backup, or move it away to start an empty board.`,
    zh: `任务板文件已损坏：${path}。请从备份恢复该文件，或把它移走以新建一个空任务板。`,
  }),
  newer: (path: string, found: number, known: number): Phrase => ({
    en: `The board ${path} has format version ${found}, and this Planproof reads version ${known}. Update Planproof.`,
    zh: `任务板 ${path} 的格式版本是 ${found}，而当前的 Planproof 只能读取版本 ${known}。请升级 Planproof。`,
  }),
  busy: (path: string, seconds: number): Phrase => ({
    en: `Another process has kept the board ${path} locked for ${seconds} s. Nothing was changed.`,
    zh: `任务板 ${path} 已被另一个进程锁定 ${seconds} 秒，未做任何改动。`,
  }),
  unusable: (path: string, cause: Phrase): Phrase => ({
    en: `Cannot use the board ${path}: ${cause.en}. Nothing was changed.`,
    zh: `无法使用任务板 ${path}：${cause.zh}。未做任何改动。`,
  }),
  noSqlite: (cause: string): Phrase => ({
    en: `The board needs the package libsql, which did not load: ${oneLine(cause, 200)}. Install Planproof again, with its optional dependencies.`,
    zh: `任务板需要 libsql 包，但它未能加载：${oneLine(cause, 200)}。请重新安装 Planproof，并保留可选依赖。`,
  }),
};

export const refusals = {
  cycle(ids: readonly number[]): Phrase {
    const ring = `${idsShown(ids, " → ")} → #${ids[0]}`;
    return {
      en: `That would make a cycle, in which each task waits for the next: ${ring}.`,
      zh: `这会形成循环依赖，每个任务都在等下一个：${ring}。`,
    };
  },
  closed: ({ id, status }: BoardTask): Phrase => ({
    en: `Task #${id} is already ${status}. To open it again: planproof tasks edit ${id} --reopen`,
    zh: `任务 #${id} ${status === "completed" ? "已完成" : "已取消"}。如需重新打开：planproof tasks edit ${id} --reopen`,
  }),
  held: ({ id, owner }: BoardTask): Phrase => ({
    en: `Task #${id} is claimed by ${owner}. To free it: planproof tasks release ${id}`,
    zh: `任务 #${id} 已被 ${owner} 认领。如需释放：planproof tasks release ${id}`,
  }),
  notClaimed: ({ id }: BoardTask): Phrase => ({
    en: `No one has claimed task #${id}. Claim it first: planproof tasks claim ${id} --owner NAME`,
    zh: `任务 #${id} 还没有人认领。请先认领：planproof tasks claim ${id} --owner 名字`,
  }),
  edited: ({ id }: BoardTask): Phrase => ({
    en: `Task #${id} was edited in the meantime, so the result does not count for it.`,
    zh: `任务 #${id} 在此期间被修改过，这次的结果不再适用。`,
  }),
  noneReady(open: readonly BoardTask[]): Phrase {
    if (open.length === 0) return { en: "No task is ready: none is open.", zh: "没有可认领的任务：没有未完成的任务。" };
    const count = (status: string): number => open.filter((task) => task.status === status).length;
    const [claimed, blocked, waiting] = [count("in_progress"), count("blocked"), count("pending")];
    return {
      en: `No task is ready: ${claimed} claimed, ${blocked} blocked, ${waiting} waiting.`,
      zh: `没有可认领的任务：${claimed} 个已被认领，${blocked} 个受阻，${waiting} 个在等待。`,
    };
  },
};

export const working = {
  unproven: { en: "The run ended without the proof that the task needs.", zh: "运行已结束，但缺少该任务所需的证明。" },
  broken: (check: string): Phrase => ({
    en: `Its check passed earlier, but not on the final files, so the task is open again: ${check}`,
    zh: `它的检查此前通过了，但在最终文件上未通过，因此任务已重新打开：${check}`,
  }),
  asked: (question: string): Phrase => ({ en: `The model asks: ${question}`, zh: `模型提问：${question}` }),
  lost: (id: number): Phrase => ({
    en: `Task #${id} was released, cancelled or completed by someone else while the agent worked on it.`,
    zh: `智能体工作期间，任务 #${id} 被他人释放、取消或完成。`,
  }),
  heldBack: (ids: readonly number[], cause: number): Phrase => ({
    en: `Not started: ${idsShown(ids)}. The agent of task #${cause} changed this work tree's tests, so a pass here would prove little. Read the diff and undo what is wrong, then release or cancel task #${cause}.`,
    zh: `未开始：${idsShown(ids, "、")}。任务 #${cause} 的智能体改动了此工作树中的测试，此时通过检查说明不了什么。请查看差异并撤销不当的改动，然后释放或取消任务 #${cause}。`,
  }),
  stillBlocked: (ids: readonly number[]): Phrase => ({
    en: `Blocked on the board: ${idsShown(ids)}. \`planproof tasks release ID\` offers a task again.`,
    zh: `任务板上受阻的任务：${idsShown(ids, "、")}。可用 \`planproof tasks release ID\` 重新放出。`,
  }),
  elsewhere: (ids: readonly number[]): Phrase => ({
    en: `Ready, but added outside this folder: ${idsShown(ids)}. Run \`planproof work\` at the top of the repository.`,
    zh: `以下任务已就绪，但不是在此文件夹内添加的：${idsShown(ids, "、")}。请在仓库根目录运行 \`planproof work\`。`,
  }),
};
