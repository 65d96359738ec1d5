import { counted } from "../text/figures.ts";
import type { Phrase } from "../text/phrase.ts";

export const HELP_TITLES: Record<string, Phrase> = {
  "Usage:": { en: "Usage:", zh: "用法：" },
  "Arguments:": { en: "Arguments:", zh: "参数：" },
  "Options:": { en: "Options:", zh: "选项：" },
  "Commands:": { en: "Commands:", zh: "命令：" },
};

const USAGE_ERRORS_IN_CHINESE: Record<string, (first: string, second: string) => string> = {
  "commander.unknownOption": (option) => `未知选项 ${option}。`,
  "commander.unknownCommand": (command) => `未知命令 ${command}。`,
  "commander.missingArgument": (argument) => `缺少参数 ${argument}。`,
  "commander.optionMissingArgument": (option) => `选项 ${option} 缺少取值。`,
  "commander.missingMandatoryOptionValue": (option) => `必须提供选项 ${option}。`,
  "commander.conflictingOption": (first, second) => `选项 ${first} 不能与 ${second} 同用。`,
  "commander.excessArguments": () => "参数过多。",
};

/** Commander's complaint. It quotes the words that it is about, which the Chinese message takes over. */
export function usageError({ code, message }: { code: string; message: string }, command: string): Phrase {
  const [complaint = "", hint] = message.replace(/^error: /, "").split("\n");
  const [first = "", second = ""] = [...complaint.matchAll(/'([^']*)'/g)].map((match) => match[1]);
  const guess = /mean (?:one of )?(.*)\?/.exec(hint ?? "")?.[1];
  const chinese = USAGE_ERRORS_IN_CHINESE[code]?.(first, second) ?? `${complaint}。`;
  return {
    en: `${complaint.replace(/\.$/, "")}.${guess ? ` Did you mean ${guess}?` : ""} See \`planproof ${command} --help\`.`,
    zh: `${chinese}${guess ? `是想用 ${guess} 吗？` : ""}详见 \`planproof ${command} --help\`。`,
  };
}

export const phrases = {
  program: {
    en: 'An agent whose plan is enforced, and whose "done" is proven by checks.',
    zh: "计划由框架强制执行、“完成”由检查来证明的智能体。",
  },
  version: { en: "show the version", zh: "显示版本" },
  help: { en: "show help", zh: "显示帮助" },
  outputLost: (cause: Phrase): Phrase => ({
    en: `Cannot write to standard output: ${cause.en}.`,
    zh: `无法写入标准输出：${cause.zh}。`,
  }),
  warning: { en: "warning: ", zh: "警告：" },
  run: { en: "do a job in this folder, with no one watching", zh: "在当前文件夹中无人值守地完成一项工作" },
  request: { en: "what to do; a last - adds standard input", zh: "要做什么；末尾的 - 表示附上标准输入" },
  demo: {
    en: "watch the gates at work, with a scripted model: no key, no network",
    zh: "用脚本模型演示各道关卡：无需密钥，无需网络",
  },
  json: { en: "print the result as one JSON object", zh: "以一个 JSON 对象输出结果" },
  events: { en: "print each event as a line of JSON", zh: "每行输出一个 JSON 事件" },
  continue: { en: "go on with the latest conversation in this folder", zh: "继续当前文件夹中最近的对话" },
  resume: { en: "go on with this conversation", zh: "继续指定的对话" },
  goOn: { en: "Go on with the job.", zh: "请继续这项工作。" },
  noRequest: {
    en: 'Say what to do, as in: planproof run "Fix the failing test" --until "npm test"',
    zh: '请说明要做什么，例如：planproof run "修复失败的测试" --until "npm test"',
  },
  requestNotText: { en: "The request on standard input is not text.", zh: "标准输入中的请求不是文本。" },
  requestTooLong: (megabytes: number): Phrase => ({
    en: `The request on standard input is over ${megabytes} MB. Put the material in a file, and name that in the request.`,
    zh: `标准输入中的请求超过 ${megabytes} MB。请把材料存成文件，并在请求中写明文件名。`,
  }),
  noModel: {
    en: `No model is configured. Set one key, in the environment or in a .env file:
  ANTHROPIC_API_KEY, OPENAI_API_KEY, DEEPSEEK_API_KEY, GEMINI_API_KEY or OPENROUTER_API_KEY
or name a local model:
  --model ollama/qwen3
  --model compat/NAME --base-url http://127.0.0.1:8080/v1
To see Planproof work without a model: planproof demo`,
    zh: `尚未配置模型。请在环境变量或 .env 文件中设置一个密钥：
  ANTHROPIC_API_KEY、OPENAI_API_KEY、DEEPSEEK_API_KEY、GEMINI_API_KEY 或 OPENROUTER_API_KEY
或者指定本地模型：
  --model ollama/qwen3
  --model compat/NAME --base-url http://127.0.0.1:8080/v1
想不用模型先看看效果：planproof demo`,
  },
};

export const mistyped = (word: string, command: string): Phrase => ({
  en: `There is no command "${word}". Did you mean \`planproof ${command}\`? To send it as a request, put \`chat\` before it.`,
  zh: `没有“${word}”这个命令。是想用 \`planproof ${command}\` 吗？如果要把它作为请求发送，请在前面加上 \`chat\`。`,
});

export const planFilePhrases = {
  planFile: {
    en: "make this Markdown checklist the plan, and tick its boxes as tasks complete",
    zh: "把这份 Markdown 清单作为计划，并在任务完成时勾选",
  },
  planOnly: {
    en: "explore without changing anything, and print the plan as a plan file",
    zh: "只探查、不做任何改动，并以计划文件的格式输出计划",
  },
  needsPlanning: (flag: string, mode: string): Phrase => ({
    en: `${flag} does not work with --plan ${mode}. Use --plan auto.`,
    zh: `${flag} 不能与 --plan ${mode} 同时使用。请改用 --plan auto。`,
  }),
  request: (path: string): Phrase => ({
    en: `Carry out the plan in ${path}. Its tasks are already your task list; read the file for their headings and notes.`,
    zh: `请执行 ${path} 中的计划。其中的任务已经列入你的任务清单；它们的标题和备注请阅读该文件。`,
  }),
  notTicked: (cause: Phrase): Phrase => ({
    en: `the plan file's boxes were not updated. ${cause.en}`,
    zh: `未能更新计划文件中的勾选。${cause.zh}`,
  }),
  notFollowed: (cause: Phrase): Phrase => ({
    en: `the plan stays as it was. ${cause.en}`,
    zh: `计划保持不变。${cause.zh}`,
  }),
  planned: (tasks: number, checked: number): Phrase => ({
    en: `Planned ${counted(tasks, "task")}, ${checked} with a check. Nothing was changed.`,
    zh: `已规划 ${tasks} 个任务，其中 ${checked} 个带有检查。没有做任何改动。`,
  }),
  toCarryOut: {
    en: "Save the plan, read its checks, then: planproof run --plan-file PLAN.md",
    zh: "保存计划并核对其中的检查，然后运行：planproof run --plan-file PLAN.md",
  },
  noPlan: { en: "The model wrote no plan.", zh: "模型没有写出计划。" },
  verify: {
    en: "judge a change by its tests, or run the checks of a Markdown checklist; needs no model",
    zh: "用测试评判一项改动，或运行 Markdown 清单中的检查；无需模型",
  },
  verifyFile: { en: "a plan file; without one, the change is judged", zh: "计划文件；省略则评判改动" },
  forRefute: { en: "For --refute, which needs a model:", zh: "供 --refute 使用（需要模型）：" },
  base: {
    en: "what to compare with (default: HEAD if there are uncommitted changes, else the default branch)",
    zh: "比较的基准（默认：有未提交的改动时为 HEAD，否则为默认分支）",
  },
};

export const hostPhrases = {
  mcp: {
    en: "serve the plan tools to another agent, over MCP on stdio",
    zh: "通过 stdio 上的 MCP 向其他智能体提供计划工具",
  },
  hook: {
    en: "answer an event of Claude Code or Codex (`install` sets this up)",
    zh: "响应 Claude Code 或 Codex 的事件（由 `install` 配置）",
  },
  install: {
    en: "hold Claude Code or Codex to a proven plan",
    zh: "让 Claude Code 或 Codex 按计划工作，并用检查证明完成",
  },
  uninstall: { en: "take Planproof out of Claude Code or Codex", zh: "从 Claude Code 或 Codex 中移除 Planproof" },
  host: { en: "claude-code or codex", zh: "claude-code 或 codex" },
  sharedWithHooks: {
    en: "share each conversation's plan with the hooks of claude-code or codex",
    zh: "与 claude-code 或 codex 的钩子共享各对话的计划",
  },
  userHook: {
    en: "give way where a project has Planproof's hooks too",
    zh: "项目也装有 Planproof 的钩子时，以项目的为准",
  },
  user: {
    en: "use your own settings, for all projects, and not this folder's",
    zh: "使用你的个人设置（作用于所有项目），而非此文件夹的设置",
  },
  dryRun: { en: "show the changes and write nothing", zh: "只显示改动，不写入" },
  yes: {
    en: "take the project's test command for --allow and --until without asking",
    zh: "不经询问，将项目的测试命令用作 --allow 和 --until",
  },
  needsHooks: {
    en: "A server alone enforces order and checks. Plan first, reminders, the goal and protected files need hooks: see `planproof install --help`.",
    zh: "只用 MCP 服务器时，只能保证任务顺序和检查。“先做计划”规则、提醒、目标和文件保护都要靠钩子，参见 `planproof install --help`。",
  },
};

export const reportPhrases = {
  work: {
    en: "report on `work --jobs`, even if a conversation came later",
    zh: "报告 `work --jobs` 的结果，即使之后还有对话",
  },
  noParallelWork: {
    en: "No task of this board has been given to `planproof work --jobs`.",
    zh: "此任务板上还没有任务交给过 `planproof work --jobs`。",
  },
  report: { en: "show whether the plan was followed, and what was proven", zh: "查看计划是否得到执行，以及证明了什么" },
  id: {
    en: "a conversation's id, or its start or end (default: the latest in this folder)",
    zh: "对话 ID，或其开头、结尾部分（默认：本文件夹最近的对话）",
  },
  format: (formats: readonly string[]): Phrase => ({
    en: `${formats.join(", ")} (default: text)`,
    zh: `${formats.join("、")}（默认：text）`,
  }),
  asJson: { en: "the same as --format json", zh: "等同于 --format json" },
  exitCode: { en: "exit as the conversation's last turn did", zh: "以该对话最后一个回合的退出码退出" },
  twoFormats: { en: "--json cannot be used with another --format.", zh: "--json 不能与其他 --format 同时使用。" },
  badFormat: (given: string, formats: readonly string[]): Phrase => ({
    en: `--format takes ${formats.slice(0, -1).join(", ")} or ${formats.at(-1)}, not "${given}".`,
    zh: `--format 只接受 ${formats.slice(0, -1).join("、")} 或 ${formats.at(-1)}，不接受“${given}”。`,
  }),
  history: { en: "list this folder's conversations", zh: "列出本文件夹的对话" },
  all: { en: "list those of every folder", zh: "列出所有文件夹的对话" },
  noneHere: {
    en: "No conversations in this folder. `planproof history --all` lists those of every folder.",
    zh: "本文件夹还没有对话。`planproof history --all` 可列出所有文件夹的对话。",
  },
  none: { en: "No conversations yet.", zh: "还没有对话。" },
} as const;

export const demoPhrases = {
  opening: {
    en: "Planproof demo, in a temporary folder. The model is scripted; the tools, checks and gates are real.",
    zh: "Planproof 演示，在临时文件夹中进行。模型是脚本模型；工具、检查和关卡都是真实的。",
  },
  closing: {
    en: 'That was a scripted model. For your own, set a key such as ANTHROPIC_API_KEY, OPENAI_API_KEY or DEEPSEEK_API_KEY, then:\n  planproof run "Fix the failing test" --until "npm test"',
    zh: '以上是脚本模型。要用自己的模型，请设置 ANTHROPIC_API_KEY、OPENAI_API_KEY 或 DEEPSEEK_API_KEY 等密钥，然后运行：\n  planproof run "修复失败的测试" --until "npm test"',
  },
  request: {
    en: "Let an invoice take a discount in percent, and update the README.",
    zh: "让发票支持按百分比打折，并更新 README。",
  },
  build: { en: "Add the discount to total()", zh: "给 total() 加上折扣" },
  document: { en: "Describe it in the README", zh: "在 README 中说明" },
  skipping: { en: "Step 1 is trivial, so I'll tick off step 2.", zh: "第 1 步很简单，我直接勾掉第 2 步。" },
  hollow: { en: "A TODO will do for now.", zh: "先留个 TODO 就行。" },
  falseClaim: { en: "All done! Discounts work, and the tests pass.", zh: "全部完成！折扣已经可用，测试也通过了。" },
  building: {
    en: "True: I only left a comment. Here is the code, with a test.",
    zh: "确实，我只留了一行注释。现在补上代码和测试。",
  },
  test: { en: "Write the code in place of the TODO, and test it", zh: "把 TODO 换成真正的代码，并加上测试" },
  mending: { en: "The check is right: I dropped the rounding.", zh: "检查说得对：我漏掉了取整。" },
  answer: {
    en: "total() now takes a discount in percent. A test covers it, and the README describes it.",
    zh: "total() 现在支持按百分比打折，已有测试覆盖，README 也已更新。",
  },
};

export const doctorPhrases = {
  doctor: { en: "show the settings in force, and test the model", zh: "显示生效的设置，并测试模型" },
  settings: { en: "Settings (all others have their defaults)", zh: "设置（其余均为默认值）" },
  byDefault: { en: "default", zh: "默认" },
  hidden: { en: "(not shown)", zh: "（不显示）" },
  asking: (model: string): Phrase => ({ en: `Asking ${model} to call a tool…`, zh: `正在请 ${model} 调用一个工具……` }),
  works: (model: string, time: string): Phrase => ({
    en: `${model} answered and called the tool, in ${time}.`,
    zh: `${model} 已响应并调用了工具，用时 ${time}。`,
  }),
  noAnswer: (seconds: number): Phrase => ({
    en: `The model did not answer within ${seconds} s. A local one may still be loading: try again.`,
    zh: `模型在 ${seconds} 秒内没有响应。本地模型可能仍在加载，请稍后再试。`,
  }),
  noCall: (said: string): Phrase => ({
    en: `The model answered, but did not call the tool.${said && ` It said: ${said}`}`,
    zh: `模型有响应，但没有调用工具。${said && `它的回复是：${said}`}`,
  }),
  badCall: {
    en: "The model tried to call the tool, but the call had the wrong name or broken arguments.",
    zh: "模型尝试了调用工具，但工具名不对，或参数无法解析。",
  },
};

export const ADVICE = {
  key: {
    en: "The server was reached, and did not accept a key. It may be missing, mistyped or revoked, or belong to another provider than this address. Correct it where the settings above say it comes from, or store one with /model setup in the chat.",
    zh: "已连上服务器，但密钥未被接受：可能是缺失、抄错、已作废，或不属于这个地址的提供方。请按上面设置中标明的来源修正，或在对话中用 /model setup 保存密钥。",
  },
  not_found: {
    en: "Either the server has no model of that name, or the address is wrong. An OpenAI-compatible address usually ends in /v1, and needs --model compat/NAME: openai/ speaks the Responses API, which most other servers lack. With Ollama, pull the model first.",
    zh: "可能是服务器上没有这个模型，也可能是地址不对。兼容 OpenAI 的地址通常以 /v1 结尾，并且要用 --model compat/模型名：openai/ 使用 Responses API，多数其他服务并不支持。使用 Ollama 时请先拉取模型。",
  },
  no_tools: {
    en: "Planproof works through tool calls, so it cannot use this model as it is served. Choose one that supports tools, and turn them on in the server: --jinja for llama-server, --enable-auto-tool-choice and --tool-call-parser for vLLM.",
    zh: "Planproof 依靠工具调用工作，而这个模型目前无法调用工具。请选用支持工具的模型，并在服务端开启工具调用：llama-server 加 --jinja；vLLM 加 --enable-auto-tool-choice 和 --tool-call-parser。",
  },
};

export const jobPhrases = {
  diff: { en: "show what the latest job changed", zh: "显示最近一项工作的改动" },
  diffTask: { en: "only what this task changed", zh: "只显示这个任务的改动" },
  undo: {
    en: "take back what the latest job changed, and keep your own edits",
    zh: "撤销最近一项工作的改动，保留你自己的修改",
  },
  undoTask: {
    en: "go back to before this task, and open it and those after it again",
    zh: "退回到这个任务之前，并重新打开它及其后的任务",
  },
  conversation: {
    en: "use this conversation (default: the latest here that changed a file)",
    zh: "指定对话（默认：本文件夹中最近改动过文件的对话）",
  },
};
