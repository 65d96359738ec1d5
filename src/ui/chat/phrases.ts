import { grouped } from "../../text/figures.ts";
import type { Phrase } from "../../text/phrase.ts";

export const phrases = {
  noPlan: { en: "No plan yet", zh: "暂无计划" },
  checking: { en: "checking", zh: "检查中" },
  working: { en: "Working", zh: "处理中" },
  toStop: { en: "Esc stops", zh: "按 Esc 停止" },
  stopped: { en: "Stopped.", zh: "已停止。" },
  stoppedWithPlan: { en: "Stopped. The plan is kept.", zh: "已停止，计划仍然保留。" },
  queued: { en: "next round: ", zh: "下一轮发送：" },
  notSent: { en: "Not sent: ", zh: "未发送：" },
  againToLeave: { en: "Press Ctrl-C again to leave", zh: "再按一次 Ctrl-C 退出" },
  howToChoose: { en: "Enter or a number chooses · ↑↓ moves", zh: "回车或数字键选择 · ↑↓ 移动" },
  stillTyping: { en: "Keys go to your message · ↑↓ to answer", zh: "正在输入消息 · 按 ↑↓ 转去作答" },
  typeNumber: { en: "Type a number: ", zh: "请输入序号：" },
  remembered: { en: "Remembered: ", zh: "已记住：" },
  forgot: { en: "Forgot: ", zh: "已忘记：" },
  compacted: { en: "The history is now a summary.", zh: "历史已压缩为摘要。" },
  watchPartial: {
    en: "This folder is too large to watch whole, so a change in part of it would go unnoticed.",
    zh: "当前文件夹过大，无法完整监视，部分文件的改动可能不会被发现。",
  },
  scrollUp: (lines: number): Phrase => ({
    en: `This is ${grouped(lines)} lines long. Scroll up to read all of it.`,
    zh: `内容共 ${grouped(lines)} 行，请向上滚动查看全部。`,
  }),
  why: (reason: string): Phrase => ({ en: ` (${reason})`, zh: `（${reason}）` }),
  colon: { en: ": ", zh: "：" },
  more: (count: number): Phrase => ({ en: `${grouped(count)} more`, zh: `还有 ${grouped(count)} 项` }),
  foldedLines: (count: number, key: string): Phrase => ({
    en: `… ${grouped(count)} more lines · ${key} shows all`,
    zh: `… 还有 ${grouped(count)} 行 · ${key} 显示全部`,
  }),
  nothingFolded: { en: "There is no output to show yet.", zh: "还没有可显示的输出。" },
  attached: { en: "attached ", zh: "已附上 " },
  shared: { en: "The model gets this with your next message.", zh: "模型会随你的下一条消息收到这些输出。" },
  inBackground: (count: number): Phrase => ({ en: `/jobs: ${count}`, zh: `后台 ${count} 个（/jobs）` }),
  stillRunning: { en: "still running", zh: "仍在后台运行" },
  costUnknown: { en: "cost unknown", zh: "费用未知" },
  context: (percent: number): Phrase => ({ en: `context ${percent}%`, zh: `上下文 ${percent}%` }),
};
