import type { Action } from "../../access/permission-rules.ts";
import type { ProviderName } from "../../models/providers.ts";
import { named } from "../../proof/phrases.ts";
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
        heading:
          action.command === action.job?.suite
            ? asking.suite
            : { en: "A check that the model wrote", zh: "模型写的检查" },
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
  suite: { en: "The project's tests, which run before a job ends", zh: "项目的测试（在工作结束前运行）" },
  checks: { en: "May these checks run?", zh: "允许运行这些检查吗？" },
  allChecks: { en: "Yes, exactly these commands, in this chat", zh: "允许，本次对话中可运行这些命令（须完全一致）" },
  eachCheck: { en: "Ask about each", zh: "逐项询问" },
  editsTest: {
    en: "This changes what the work is judged by. Yes also accepts the change, so it raises no flag.",
    zh: "这会改变评判工作的依据。允许即表示接受这项改动，之后不会再标记。",
  },
  proposedPlan: { en: "The model's plan", zh: "模型拟定的计划" },
  editedPlan: { en: "Your version of the plan", zh: "你修改后的计划" },
  reviewPlan: { en: "Go ahead with this plan?", zh: "按这个计划进行吗？" },
  accept: { en: "Accept", zh: "接受" },
  acceptWithChecks: { en: "Accept, and permit its checks", zh: "接受，并允许运行其中的检查" },
  edit: (editor: string): Phrase => ({ en: `Edit it in ${editor}`, zh: `用 ${editor} 编辑` }),
  turnDown: { en: "Turn it down, with a note for the model", zh: "否决，并给模型留言" },
  planAccepted: { en: "plan accepted", zh: "计划已接受" },
  editorFailed: (editor: string, end: string): Phrase => ({
    en: `The editor, ${editor}, ended with ${end}, so nothing was changed. Set EDITOR to choose another.`,
    zh: `编辑器 ${editor} 异常结束（${end}），内容未改动。可通过 EDITOR 指定其他编辑器。`,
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
  todo: { en: "show the plan, or change it by hand (also /plan)", zh: "查看计划，或手动修改（也可用 /plan）" },
  goal: { en: "set a command that must pass; off removes it", zh: "设置必须通过的目标命令；off 表示取消" },
  verify: { en: "run the checks and the goal again", zh: "重新运行各项检查和目标" },
  diff: { en: "show what the latest job changed, or one task", zh: "查看最近一项工作或某个任务的改动" },
  undo: { en: "take back the latest job, or from a task on", zh: "撤销最近一项工作，或从某个任务起撤销" },
  commit: { en: "commit the model's changes, with the proof", zh: "提交模型的改动，并附上证明" },
  jobs: { en: "list, read or stop background processes", zh: "列出、查看或停止后台进程" },
  output: { en: "show folded output whole", zh: "完整显示被折叠的输出" },
  model: { en: "choose another model", zh: "更换模型" },
  resume: { en: "go back to an earlier conversation", zh: "回到之前的某段对话" },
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
  ["@path", { en: "attach a file, a folder's list or an image", zh: "附上文件、文件夹列表或图片" }],
  ["!command", { en: "run it, and share its output with the model", zh: "运行命令，并把输出交给模型" }],
  ["Ctrl-O", { en: "show all output, or fold it again", zh: "展开或折叠全部输出" }],
  ["Esc, Ctrl-C", { en: "stop the turn and keep the plan", zh: "停止当前工作，保留计划" }],
  ["Ctrl-D", { en: "leave", zh: "退出" }],
];

export const commandPhrases = {
  unknown: (name: string, near: string | undefined): Phrase => ({
    en: `There is no /${name}. ${near ? `Did you mean /${near}? ` : ""}/help lists the commands.`,
    zh: `没有 /${name} 这个命令。${near ? `是想用 /${near} 吗？` : ""}/help 可列出全部命令。`,
  }),
  notNow: (name: string): Phrase => ({
    en: `${name} has to wait for the present work. Esc or Ctrl-C stops that.`,
    zh: `${name} 需要等当前工作结束。按 Esc 或 Ctrl-C 可停止当前工作。`,
  }),
  shellUsage: { en: "Write the command after it, as in: !git status", zh: "请在后面写上命令，例如：!git status" },
  notAttached: (path: string, cause: Phrase): Phrase => ({
    en: `Not sent, since @${path} cannot be attached: ${cause.en}. Without the @ it is only a name.`,
    zh: `消息未发送，因为无法附上 @${path}：${cause.zh}。去掉 @ 则只会当作文字。`,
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

export const changePhrases = {
  taskUsage: (name: string): Phrase => ({
    en: `Write /${name}, or with a task's number, /${name} 2.`,
    zh: `用法：/${name}，或带上任务编号，如 /${name} 2。`,
  }),
  noChange: { en: "There are no changes by the model.", zh: "没有模型做的改动。" },
  nothingToCommit: {
    en: "Nothing to commit: the model's changes are committed, undone or ignored by git.",
    zh: "没有可提交的内容：模型的改动已提交、已撤销，或被 git 忽略。",
  },
  files: { en: "Files", zh: "文件" },
  message: { en: "Message", zh: "提交说明" },
  usersEdits: {
    left_out: { en: "your own edits in it stay uncommitted", zh: "其中你自己的改动不会提交" },
    included: { en: "with your own edits, which overlap the model's", zh: "包含你自己的改动（与模型的改动重叠）" },
  },
  question: { en: "Commit this?", zh: "要提交吗？" },
  commit: { en: "Yes, commit", zh: "提交" },
  doNotCommit: { en: "No", zh: "不提交" },
  notCommitted: { en: "Nothing was committed.", zh: "没有提交。" },
  changedMeanwhile: {
    en: "The files changed while the question was open, so nothing was committed. Use /commit again.",
    zh: "等待确认期间文件发生了变化，因此没有提交。请重新使用 /commit。",
  },
  usualSubject: { en: "Update files", zh: "更新文件" },
  editedSince: (paths: readonly string[]): Phrase => ({
    en: `Changed since the checks ran: ${named(paths)}`,
    zh: `检查运行之后又有改动：${named(paths, "、")}`,
  }),
  checkedWithEdits: (paths: readonly string[]): Phrase => ({
    en: `Checked together with edits that are not in this commit: ${named(paths)}`,
    zh: `检查时以下文件还含有未纳入本次提交的改动：${named(paths, "、")}`,
  }),
};

export const listPhrases = {
  notSaving: { en: "With --no-save, no conversation can be resumed.", zh: "使用 --no-save 时无法恢复对话。" },
  noOther: { en: "There is no other conversation in this folder.", zh: "当前文件夹没有其他对话。" },
  noneMatches: (words: string): Phrase => ({
    en: `No other conversation in this folder has "${words}" in its id or its first message.`,
    zh: `当前文件夹中，没有其他对话的编号或首条消息含有“${words}”。`,
  }),
  whichConversation: (older: number): Phrase => ({
    en: `Which conversation? Esc stays here.${older > 0 ? ` /resume WORDS also finds the ${older} older.` : ""}`,
    zh: `回到哪段对话？按 Esc 留在当前对话。${older > 0 ? `还有 ${older} 段更早的，可用 /resume 关键词 查找。` : ""}`,
  }),
  whichModel: { en: "Which model?", zh: "使用哪个模型？" },
  inUse: { en: " (in use)", zh: "（当前）" },
  anotherModel: { en: "Another, by its name", zh: "输入其他模型名" },
  setUp: { en: "Set up a provider and its key", zh: "配置提供方及其密钥" },
  modelName: { en: "The model, as PROVIDER/ID", zh: "模型名，格式为 提供方/模型名" },
};

export const jobPhrases = {
  none: { en: "The model's commands have left nothing running.", zh: "模型的命令没有留下后台进程。" },
  usage: {
    en: "/jobs ID shows the output of one that /jobs lists. /jobs stop ID or /jobs stop all ends them.",
    zh: "/jobs 编号 可查看其输出；/jobs stop 编号 或 /jobs stop all 可停止。",
  },
  running: (pids: readonly number[]): Phrase => ({
    en: `running (pid ${pids.join(" ")})`,
    zh: `运行中（pid ${pids.join(" ")}）`,
  }),
  ended: { en: "ended", zh: "已结束" },
  silent: { en: "(no output since it went into the background)", zh: "（转入后台之后没有输出）" },
  left: { en: "Still running. `kill PID` ends a process.", zh: "以下进程仍在运行，可用 `kill PID` 结束。" },
};
