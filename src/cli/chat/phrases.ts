import type { Action } from "../../access/permission-rules.ts";
import type { ProviderName } from "../../models/providers.ts";
import { counted } from "../../text/figures.ts";
import type { Phrase } from "../../text/phrase.ts";

export const phrases = {
  chat: {
    en: "talk with the agent in this folder, with its plan in view (the default)",
    zh: "在当前文件夹中与智能体对话，计划始终可见（默认命令）",
  },
  board: { en: "let the model read and add tasks on the board", zh: "允许模型查看任务板并添加任务" },
  needsChat: (flag: string): Phrase => ({
    en: `${flag} works only in the chat, which needs a terminal and none of --json, --events and --plan-only.`,
    zh: `${flag} 只能在对话中使用；对话需要终端，且不能与 --json、--events、--plan-only 同用。`,
  }),
  welcome: { en: "/help lists the commands and keys.", zh: "输入 /help 查看命令和快捷键。" },
  resumed: { en: "The conversation goes on from here.", zh: "对话从这里继续。" },
  leftOut: (count: number): Phrase => ({
    en: `Earlier messages of yours that are not shown: ${count}`,
    zh: `更早的 ${count} 条消息未显示。`,
  }),
  toGoOn: (id: string): Phrase => ({
    en: `To go on: planproof --resume ${id}`,
    zh: `继续对话：planproof --resume ${id}`,
  }),
  remembering: (sections: readonly string[], conversations: number): Phrase => ({
    en: `Remembered: ${sections.join(", ") || "no profile yet"} · ${counted(conversations, "earlier conversation")} · /memory`,
    zh: `已记住：${sections.join("、") || "暂无用户档案"} · ${conversations} 段历史对话 · /memory`,
  }),
  profile: { en: "your profile", zh: "你的档案" },
};

export function aboutAction(action: Action): { heading: Phrase; question: Phrase } {
  const run = { en: "Run it?", zh: "要运行吗？" };
  switch (action.kind) {
    case "edit":
      return { heading: { en: "Edit", zh: "修改" }, question: { en: "Make this edit?", zh: "要进行这项修改吗？" } };
    case "read":
      return { heading: { en: "Hidden path", zh: "隐藏路径" }, question: { en: "Read it?", zh: "允许读取吗？" } };
    case "command":
      return { heading: { en: "Command", zh: "命令" }, question: run };
    case "tool":
      return { heading: { en: "Tool", zh: "工具" }, question: run };
    case "check":
      return {
        heading: { en: "A check that the model wrote", zh: "模型写的检查" },
        question: { en: "May this check run?", zh: "允许运行这项检查吗？" },
      };
  }
}

export const asking = {
  once: { en: "Yes, once", zh: "允许一次" },
  always: (rules: string): Phrase => ({ en: `Yes, always in this chat: ${rules}`, zh: `本次对话中始终允许：${rules}` }),
  ordinaryEdits: { en: "edits to files that are not hidden", zh: "修改非隐藏文件" },
  no: { en: "No, with a note for the model", zh: "拒绝，并给模型留言" },
  note: { en: "What should the model do instead? (Enter for no note)", zh: "希望模型怎么做？（直接回车则不留言）" },
  allowed: { en: "allowed", zh: "已允许" },
  refused: { en: "refused", zh: "已拒绝" },
  proposedPlan: { en: "The model's plan", zh: "模型拟定的计划" },
  editedPlan: { en: "Your version of the plan", zh: "你修改后的计划" },
  reviewPlan: { en: "Go ahead with this plan?", zh: "按这个计划进行吗？" },
  accept: { en: "Accept", zh: "接受" },
  acceptWithChecks: { en: "Accept, and permit its checks", zh: "接受，并允许运行其中的检查" },
  edit: (editor: string): Phrase => ({ en: `Edit it in ${editor}`, zh: `用 ${editor} 编辑` }),
  turnDown: { en: "Turn it down, with a note for the model", zh: "否决，并给模型留言" },
  planAccepted: { en: "plan accepted", zh: "计划已接受" },
  editorFailed: (editor: string, end: string): Phrase => ({
    en: `The editor, ${editor}, ended with ${end}, so the plan is unchanged. Set EDITOR to choose another.`,
    zh: `编辑器 ${editor} 异常结束（${end}），计划未改动。可通过 EDITOR 指定其他编辑器。`,
  }),
  flagged: (path: string): Phrase => ({ en: `Accept this change to ${path}?`, zh: `接受对 ${path} 的这项改动吗？` }),
  keepFlag: { en: "No, keep it flagged", zh: "不接受，保留标记" },
  flagKept: { en: "still flagged", zh: "已保留标记" },
  acceptChange: { en: "Yes, the change is right", zh: "接受，这项改动是对的" },
  changeAccepted: (path: string): Phrase => ({ en: `change to ${path} accepted`, zh: `已接受对 ${path} 的改动` }),
  claims: {
    en: "This folder's files ask for settings that need your trust",
    zh: "当前文件夹的配置文件中有以下设置，需要你信任后才会生效",
  },
  trust: { en: "Do you trust this folder with them?", zh: "是否信任当前文件夹并采用这些设置？" },
  distrust: { en: "No, go on without them", zh: "不信任，不采用这些设置" },
  trustNow: { en: "Yes, this time", zh: "信任，仅限这一次" },
  trustForGood: { en: "Yes, until they change", zh: "信任，直到这些设置发生变化" },
};

export const PROVIDER_LABELS: Record<ProviderName, Phrase> = {
  anthropic: { en: "Anthropic", zh: "Anthropic" },
  openai: { en: "OpenAI", zh: "OpenAI" },
  deepseek: { en: "DeepSeek", zh: "DeepSeek" },
  gemini: { en: "Gemini", zh: "Gemini" },
  openrouter: { en: "OpenRouter", zh: "OpenRouter" },
  ollama: { en: "Ollama (local, no key)", zh: "Ollama（本地运行，无需密钥）" },
  compat: { en: "Another OpenAI-compatible server", zh: "其他兼容 OpenAI 的服务" },
};

export const firstStart = {
  noModel: { en: "No model is set up yet. Which would you like to use?", zh: "还没有配置模型。你想用哪一个？" },
  provider: { en: "Which provider?", zh: "使用哪个提供方？" },
  demo: { en: "None for now: watch the demo", zh: "暂不配置，先看演示" },
  baseUrl: (usual: string | undefined): Phrase => ({
    en: usual ? `The server's address (Enter for ${usual})` : "The server's address, such as http://127.0.0.1:8080/v1",
    zh: usual ? `服务地址（直接回车则用 ${usual}）` : "服务地址，例如 http://127.0.0.1:8080/v1",
  }),
  key: { en: "Paste your API key (it is not shown)", zh: "请粘贴 API 密钥（不会显示）" },
  optionalKey: { en: "Its API key (Enter if it needs none)", zh: "API 密钥（不需要则直接回车）" },
  model: (usual: string | undefined): Phrase => ({
    en: usual ? `The model (Enter for ${usual})` : "The model's name, as the server knows it",
    zh: usual ? `模型名（直接回车则用 ${usual}）` : "模型名（与服务端一致）",
  }),
  badUrl: { en: "An address starts with http:// or https://.", zh: "地址应以 http:// 或 https:// 开头。" },
  badKey: {
    en: "That is not a key: it is empty, or has spaces, quotes or characters outside ASCII. Copy it again.",
    zh: "这不是有效的密钥：内容为空，或含有空格、引号、非 ASCII 字符。请重新复制。",
  },
  badModel: { en: "A model's name is one word, such as qwen3.", zh: "模型名不能为空或含有空格，例如 qwen3。" },
  saved: (path: string): Phrase => ({
    en: `Saved in ${path}, which only you can read. \`planproof doctor\` tests the connection.`,
    zh: `已保存到 ${path}，仅你本人可读。可用 \`planproof doctor\` 测试连接。`,
  }),
};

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

export const commandPhrases = {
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
