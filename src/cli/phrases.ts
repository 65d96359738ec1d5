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
  warning: { en: "warning: ", zh: "警告：" },
  run: { en: "do a job in this folder, with no one watching", zh: "在当前文件夹中无人值守地完成一项工作" },
  request: { en: "what to do; - reads it from standard input", zh: "要做什么；- 表示从标准输入读取" },
  demo: {
    en: "watch the gates at work, with a scripted model: no key, no network",
    zh: "用脚本模型演示各道关卡：无需密钥，无需网络",
  },
  json: { en: "print the outcome as one JSON object", zh: "以一个 JSON 对象输出结果" },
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
