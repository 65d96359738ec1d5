import type { Phrase } from "../../text/phrase.ts";

export const phrases = {
  command: {
    en: "be the agent of an editor, over the Agent Client Protocol on stdio",
    zh: "通过 stdio 上的 Agent Client Protocol 作为编辑器的智能体运行",
  },
  once: { en: "Allow once", zh: "允许一次" },
  always: (rules: string): Phrase => ({
    en: `Always allow in this conversation: ${rules}`,
    zh: `本次对话中始终允许：${rules}`,
  }),
  ordinaryEdits: { en: "edits to files that are not hidden", zh: "修改非隐藏文件" },
  no: { en: "Refuse", zh: "拒绝" },
  check: { en: "A check that the model wrote: ", zh: "模型写的检查：" },
  checks: { en: "The checks of the model's plan", zh: "模型计划中的检查" },
  suite: { en: "The project's tests", zh: "项目的测试" },
  allChecks: { en: "Allow exactly these in this conversation", zh: "本次对话中允许这些命令（须完全一致）" },
  editsTest: {
    en: "This is a test. Allowing the edit also accepts it, so it raises no flag.",
    zh: "这是测试文件。允许修改即表示接受这项改动，之后不会再标记。",
  },
  flagged: (path: string): Phrase => ({ en: `A test was changed: ${path}`, zh: `测试被修改：${path}` }),
  accept: { en: "Accept the change", zh: "接受这项改动" },
  keepFlag: { en: "Keep it flagged", zh: "保留标记" },
  notAFolder: (path: string): Phrase => ({
    en: `The workspace must be the absolute path of a folder, and ${path} is not.`,
    zh: `工作区必须是文件夹的绝对路径，而 ${path} 不是。`,
  }),
  notOpen: (id: string): Phrase => ({
    en: `The conversation ${id} is not open. Load it, or start a new one.`,
    zh: `对话 ${id} 未打开。请加载它，或开始新的对话。`,
  }),
  serverSkipped: (name: string): Phrase => ({
    en: `The editor's MCP server ${name} was left out: it uses SSE, and only stdio and streamable HTTP are supported.`,
    zh: `未连接编辑器的 MCP 服务器 ${name}：它使用 SSE，而目前仅支持 stdio 和 streamable HTTP。`,
  }),
  diff: { en: "Show what the latest job changed", zh: "显示最近一项工作的改动" },
  undo: { en: "Take back what the latest job changed", zh: "撤销最近一项工作的改动" },
  task: { en: "a task's number (optional)", zh: "任务编号（可选）" },
  noChange: { en: "No file was changed.", zh: "没有文件被改动。" },
} satisfies Record<string, Phrase | ((value: string) => Phrase)>;
