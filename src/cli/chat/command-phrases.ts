import type { Phrase } from "../../text/phrase.ts";

export const ABOUT = {
  todo: { en: "show the plan, or change it by hand", zh: "查看计划，或手动修改" },
  goal: { en: "set a command that must pass; off removes it", zh: "设置必须通过的目标命令；off 表示取消" },
  verify: { en: "run the checks and the goal again", zh: "重新运行各项检查和目标" },
  model: { en: "show or change the model", zh: "查看或更换模型" },
  compact: { en: "summarise the history, to make room", zh: "把对话历史压缩为摘要，腾出上下文" },
  clear: { en: "start a new conversation", zh: "开始新的对话" },
  memory: { en: "show what is remembered", zh: "查看已记住的内容" },
  skills: { en: "list the skills", zh: "列出可用的技能" },
  help: { en: "list the commands and keys", zh: "列出命令和快捷键" },
  exit: { en: "leave", zh: "退出" },
};

export const KEYS: readonly [string, Phrase][] = [
  ["Enter", { en: "send; during a turn, with the next round", zh: "发送；模型工作时会在下一轮送达" }],
  ["Ctrl-J, \\ Enter", { en: "new line", zh: "换行" }],
  ["↑ ↓", { en: "earlier messages", zh: "翻看发过的消息" }],
  ["Tab", { en: "complete a command or a path", zh: "补全命令或路径" }],
  ["Esc, Ctrl-C", { en: "stop the turn and keep the plan", zh: "停止当前工作，保留计划" }],
  ["Ctrl-D", { en: "leave", zh: "退出" }],
];

export const phrases = {
  unknown: (name: string, nearest: string): Phrase => ({
    en: `There is no /${name}. Did you mean /${nearest}? /help lists the commands.`,
    zh: `没有 /${name} 这个命令。是想用 /${nearest} 吗？/help 可列出全部命令。`,
  }),
  notNow: (name: string): Phrase => ({
    en: `/${name} has to wait for the present work. Esc or Ctrl-C stops that.`,
    zh: `/${name} 需要等当前工作结束。按 Esc 或 Ctrl-C 可停止当前工作。`,
  }),
  todoUsage: {
    en: "Write /todo add TEXT, /todo add TEXT check: COMMAND, /todo cancel ID [REASON] or /todo reopen ID.",
    zh: "用法：/todo add 内容、/todo add 内容 check: 命令、/todo cancel 编号 [原因] 或 /todo reopen 编号。",
  },
  added: { en: "Added to the plan.", zh: "已加入计划。" },
  cancelled: (id: number): Phrase => ({ en: `Task #${id} is cancelled.`, zh: `任务 #${id} 已取消。` }),
  reopened: (id: number): Phrase => ({ en: `Task #${id} is open again.`, zh: `任务 #${id} 已恢复为待办。` }),
  noGoal: { en: "There is no goal. Set one as in: /goal npm test", zh: "没有目标。设置方法：/goal npm test" },
  goalIs: { en: "The work cannot finish until this passes:", zh: "以下命令通过之后，工作才能结束：" },
  nothingToVerify: {
    en: "There is no plan and no goal to verify. Set a goal as in: /goal npm test",
    zh: "没有可验证的计划或目标。设置目标的方法：/goal npm test",
  },
  modelIs: (name: string): Phrase => ({ en: `The model is ${name}.`, zh: `当前模型：${name}。` }),
  modelUsage: {
    en: "/model PROVIDER/ID changes it for this chat. /model setup stores a provider and its key.",
    zh: "/model 提供方/模型名 可在本次对话中更换；/model setup 可保存提供方及其密钥。",
  },
  nothingToCompact: { en: "There is nothing to summarise yet.", zh: "还没有可压缩的内容。" },
  memoryOff: { en: "Memory is off.", zh: "记忆功能已关闭。" },
  emptyProfile: { en: "The profile is empty. You can write in it yourself.", zh: "档案还是空的，你也可以自己编辑。" },
  recallable: (count: number): Phrase => ({
    en: `Earlier conversations that can be recalled: ${count}`,
    zh: `可供检索的历史对话：${count} 段`,
  }),
  noSkills: {
    en: "No skills were found. A skill is a folder with a SKILL.md, under .agents/skills or .claude/skills.",
    zh: "没有找到技能。技能是 .agents/skills 或 .claude/skills 下含有 SKILL.md 的文件夹。",
  },
};
