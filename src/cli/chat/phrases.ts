import type { Action } from "../../access/action.ts";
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
