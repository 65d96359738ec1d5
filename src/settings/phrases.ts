import { isRecord } from "../text/json.ts";
import type { Phrase } from "../text/phrase.ts";
import { plainLine } from "../text/plain.ts";

const shown = (value: unknown): string => plainLine(JSON.stringify(value) ?? String(value), 100);

export const EXPECTED = {
  text: { en: "some text", zh: "非空文本" },
  texts: { en: "some text, or a list of texts, none of them empty", zh: "非空文本或非空文本的列表" },
  onOrOff: { en: "true or false", zh: "true 或 false" },
  count: { en: "a whole number above 0", zh: "大于 0 的整数" },
  money: { en: "an amount in US dollars above 0, such as 2.50", zh: "大于 0 的美元金额，例如 2.50" },
  price: {
    en: "IN,OUT or IN,OUT,CACHE_READ,CACHE_WRITE in US dollars for a million tokens, such as 3,15",
    zh: "每百万 token 的美元价格，格式为 输入,输出 或 输入,输出,缓存读取,缓存写入，例如 3,15",
  },
  seconds: {
    en: "a time such as 90 (seconds), 90s, 10m or 1h, above 0 and up to 24 days",
    zh: "大于 0 且不超过 24 天的时长，例如 90（秒）、90s、10m 或 1h",
  },
  url: { en: "a URL that starts with http:// or https://", zh: "以 http:// 或 https:// 开头的网址" },
  mcpServers: {
    en: 'an object that gives each server\'s name either {"command", "args", "env"} or {"url", "headers"}',
    zh: '一个对象，每个服务名对应 {"command", "args", "env"} 或 {"url", "headers"}',
  },
  oneOf: (choices: readonly string[]): Phrase => ({
    en: `one of ${choices.join(", ")}`,
    zh: `${choices.join("、")} 之一`,
  }),
  model: (providers: readonly string[]): Phrase => ({
    en: `PROVIDER/ID, where PROVIDER is one of ${providers.join(", ")}`,
    zh: `“提供方/模型名”，提供方为 ${providers.join("、")} 之一`,
  }),
};

/** An object may hold a server's secrets, so only its keys are shown. */
export function badValue(source: string, raw: unknown, expected: Phrase): Phrase {
  const value = isRecord(raw) ? plainLine(`{${Object.keys(raw).join(", ")}}`, 100) : shown(raw);
  return {
    en: `${source} must be ${expected.en}, but is ${value}.`,
    zh: `${source} 的值 ${value} 无效，应为：${expected.zh}。`,
  };
}

export const notText = (source: string): Phrase => ({
  en: `${source} must be text in double quotes.`,
  zh: `${source} 应为带双引号的文本。`,
});

export const notAnObject = (source: string): Phrase => ({
  en: `${source} must be a JSON object: { "name": value, … }.`,
  zh: `${source} 应为 JSON 对象：{ "名称": 值, … }。`,
});

export const unknownKey = (key: string, file: string, nearest: string): Phrase => ({
  en: `${file} has an unknown key, ${shown(key)}. The nearest known one is "${nearest}".`,
  zh: `${file} 中有未知的配置项 ${shown(key)}，最接近的是 "${nearest}"。`,
});

export const keyInWrongFile = (file: string): Phrase => ({
  en: `${file} cannot hold a key there. Put it in .env, or under "providers" in your own config.json.`,
  zh: `${file} 的这个位置不能存放密钥。请写入 .env，或你自己的 config.json 的 "providers" 下。`,
});

export const newerFormat = (file: string, version: unknown): Phrase => ({
  en: `${file} has version ${shown(version)}, and this Planproof reads only version 1. A newer file needs a newer Planproof.`,
  zh: `${file} 的版本是 ${shown(version)}，当前的 Planproof 只能读取版本 1。读取更新的文件需要升级 Planproof。`,
});

export const badJson = (file: string, line: number, cause: Phrase): Phrase => ({
  en: `${file}, line ${line}, is not valid JSON: ${cause.en}.`,
  zh: `${file} 第 ${line} 行不是有效的 JSON：${cause.zh}。`,
});

/** Shows a few characters only, since the token may be a key. */
function expecting(en: string, zh: string, token: string): Phrase {
  const start = plainLine(token, 12);
  return {
    en: `expected ${en}, but found ${token ? start : "the end of the file"}`,
    zh: `应为${zh}，${token ? `实际是 ${start}` : "但文件已经结束"}`,
  };
}

/** `code` is the parser's name for the fault, and `token` the text at which it stopped. */
export function jsonFault(code: string, token: string): Phrase {
  if (/^(Comma|Close)/.test(code)) return expecting("a comma or a closing bracket", "英文逗号或右括号", token);
  if (code === "PropertyNameExpected") return expecting("a name in double quotes", "带英文双引号的名称", token);
  if (code === "ColonExpected") return expecting("a colon", "英文冒号", token);
  if (code === "EndOfFileExpected") return expecting("the end of the file", "文件结尾", token);
  if (code === "UnexpectedEndOfComment") return expecting("*/", " */", "");
  if (token.startsWith('"')) return JSON_FAULTS.string;
  return expecting("JSON (names and text go in double quotes)", " JSON（标点用英文，名称和文本需加英文双引号）", token);
}

export const JSON_FAULTS = {
  repeated: (key: string): Phrase => ({ en: `${shown(key)} is set twice`, zh: `${shown(key)} 重复出现` }),
  string: {
    en: "a text lacks its closing quote, or holds a tab or a backslash that is not escaped",
    zh: "文本缺少结尾的引号，或含有未转义的制表符、反斜杠",
  },
  depth: { en: "it is nested too deeply", zh: "嵌套层数过多" },
};

export const skipped = (cause: Phrase): Phrase => ({
  en: `${cause.en} The file is ignored.`,
  zh: `${cause.zh}已忽略该文件。`,
});

export const neverFromFile = (name: string, file: string): Phrase => ({
  en: `${name} in ${file} is ignored: no file can set it, even with --trust.`,
  zh: `已忽略 ${file} 中的 ${name}：它不能由文件设置，即使加上 --trust 也不行。`,
});

export function notTrusted(file: string, names: readonly string[]): Phrase {
  const hasUrl = names.some((name) => /base_?url/i.test(name));
  return {
    en: `This folder is not trusted, so these settings in ${file} are held back: ${names.join(", ")}.${
      hasUrl ? " Its base URL gets no key from outside that file." : ""
    } Read the file, and pass --trust if you agree.`,
    zh: `当前文件夹未受信任，${file} 中的这些设置没有生效：${names.join("、")}。${
      hasUrl ? "该文件以外的密钥不会发往它指定的地址。" : ""
    }请先查看该文件，同意的话加上 --trust。`,
  };
}

export const keyNotSent = (file: string, url: string, keySource: string): Phrase => ({
  en: `${file} would send your key, ${keySource}, to ${shown(url)}. Pass --trust if you agree, or name another server with --base-url.`,
  zh: `${file} 会把你的密钥 ${keySource} 发往 ${shown(url)}。同意的话加上 --trust，或用 --base-url 指定其他地址。`,
});

export function severalProviders(choices: readonly { provider: string; source: string }[]): Phrase {
  const sources = choices.map(({ source }) => source);
  const flags = choices.map(({ provider }) => `--model ${provider}`);
  return {
    en: `Several providers are set up: ${sources.join(", ")}. Choose with ${flags.join(" or ")}, or set PLANPROOF_MODEL.`,
    zh: `配置了多个提供方：${sources.join("、")}。请用 ${flags.join(" 或 ")} 选择，或设置 PLANPROOF_MODEL。`,
  };
}

export const noModelNamed = (source: string): Phrase => ({
  en: `${source} is set, but no model is named. Pass --model PROVIDER/ID (compat/ID for any OpenAI-compatible server), or set PLANPROOF_MODEL.`,
  zh: `已设置 ${source}，但没有指定模型。请加上 --model 提供方/模型名（兼容 OpenAI 的服务用 compat/模型名），或设置 PLANPROOF_MODEL。`,
});

export const noDefaultModel = (provider: string, variable: string): Phrase => ({
  en: `${provider} has no default model. Pass --model ${provider}/ID, or set ${variable}.`,
  zh: `${provider} 没有默认模型。请加上 --model ${provider}/模型名，或设置 ${variable}。`,
});

export const missingKey = (provider: string, variable: string): Phrase => ({
  en: `There is no API key for ${provider}. Set ${variable} (or PLANPROOF_API_KEY) in the environment or in .env.`,
  zh: `没有找到 ${provider} 的 API 密钥。请在环境变量或 .env 中设置 ${variable}（或 PLANPROOF_API_KEY）。`,
});

export const badKey = (source: string): Phrase => ({
  en: `${source} is not a usable key: it holds a stray quote, a line break, a character outside ASCII, or a \${VARIABLE}, which is never expanded.`,
  zh: `${source} 不是可用的密钥：其中有多余的引号、换行、非 ASCII 字符，或不会被展开的 \${变量}。`,
});

export const missingBaseUrl = (provider: string, variable: string): Phrase => ({
  en: `${provider} needs the address of a server. Pass --base-url, or set ${variable}.`,
  zh: `${provider} 需要服务地址。请加上 --base-url，或设置 ${variable}。`,
});

export const HELP = {
  model: { en: "the model, such as deepseek/deepseek-flash", zh: "使用的模型，例如 deepseek/deepseek-flash" },
  baseUrl: { en: "the address of the model's server", zh: "模型服务的地址" },
  effort: { en: "reasoning effort, such as low, medium or high", zh: "推理强度，例如 low、medium 或 high" },
  header: { en: "an HTTP header for requests to the model (repeatable)", zh: "请求模型时附加的 HTTP 请求头（可重复）" },
  contextWindow: { en: "the size of the model's context window", zh: "模型上下文窗口的大小" },
  plan: {
    en: "how firmly to plan: auto (default), required, advisory or off",
    zh: "计划模式：auto（默认）、required、advisory 或 off",
  },
  planTools: { en: "the plan tools on offer: steps (default) or list", zh: "提供哪种计划工具：steps（默认）或 list" },
  until: { en: "a command that must pass before the run may end (repeatable)", zh: "结束前必须通过的命令（可重复）" },
  protect: { en: "files that must not change (repeatable)", zh: "不允许改动的文件（可重复）" },
  mayChange: { en: "tests that the job is meant to change (repeatable)", zh: "本次任务允许改动的测试（可重复）" },
  proof: {
    en: "basic: the checks pass; standard (default): one also failed without the change, and no test broke; strict: a check also notices each changed function, and anything less exits with 2",
    zh: "basic：检查通过即可；standard（默认）：还须有检查在改动前失败，且没有破坏任何测试；strict：每个改动过的函数还须被检查覆盖，否则退出码为 2",
  },
  suite: {
    en: "a test command that must not get worse (repeatable; default: the project's own)",
    zh: "不得变差的测试命令（可重复；默认：项目自己的测试命令）",
  },
  probeTime: {
    en: "how long --proof strict may spend on emptying functions (default 300s)",
    zh: "--proof strict 逐个清空函数的总时限（默认 300s）",
  },
  refute: {
    en: "have a fresh agent try to show that the request is not met",
    zh: "让一个新的智能体尝试证明请求没有得到满足",
  },
  refuteModel: { en: "the model that refutes; it implies --refute", zh: "用于反驳的模型；给出即表示启用 --refute" },
  testReport: { en: "JUnit XML files that the tests write (repeatable)", zh: "测试写出的 JUnit XML 文件（可重复）" },
  requireProof: { en: "exit with 0 only when the run is verified", zh: "只有通过验证才以退出码 0 结束" },
  maxTasks: { en: "the most open tasks in a plan (default 20)", zh: "未完成任务数的上限（默认 20）" },
  remindAfter: {
    en: "rounds without a plan update before a reminder (default 3)",
    zh: "连续多少轮未更新计划后提醒（默认 3）",
  },
  checkTimeout: { en: "how long one check may take (default 600s)", zh: "单项检查的时限（默认 600s）" },
  maxRounds: { en: "the most model replies in a run (default 200)", zh: "一次运行的轮数上限（默认 200）" },
  maxTime: { en: "how long the run may take, such as 90s, 10m or 1h", zh: "运行时限，例如 90s、10m 或 1h" },
  maxCost: { en: "the most US dollars that the run may cost", zh: "一次运行的费用上限（美元）" },
  price: {
    en: "the model's price in US dollars for a million tokens in and out, such as 3,15",
    zh: "模型每百万输入、输出 token 的美元价格，例如 3,15",
  },
  tokenBudget: { en: "the most tokens that the run may use", zh: "一次运行可用的 token 上限" },
  allow: {
    en: "commands that may run, such as 'npm test*' (repeatable)",
    zh: "允许执行的命令，例如 'npm test*'（可重复）",
  },
  yes: { en: "permit every command without asking", zh: "允许执行任何命令，不再询问" },
  guide: { en: "a Markdown file that replaces the planning guide", zh: "用一个 Markdown 文件替换内置的计划指南" },
  encoding: {
    en: "how files that are not UTF-8 are saved, such as gbk or shift_jis",
    zh: "非 UTF-8 文件的编码，如 gbk 或 big5",
  },
  sandbox: { en: "confine commands and checks with bubblewrap", zh: "在 bubblewrap 沙箱中执行命令和检查" },
  sandboxNetwork: { en: "let sandboxed commands use the network", zh: "允许沙箱中的命令访问网络" },
  save: { en: "keep no journal and no snapshots", zh: "不保存对话记录和快照" },
  memory: { en: "neither read nor save memories", zh: "不读取也不保存记忆" },
  profile: {
    en: "coder (default), assistant, or a Markdown file",
    zh: "角色：coder（默认）、assistant 或 Markdown 文件",
  },
  reviewPlan: { en: "review each new plan before work starts (chat)", zh: "新计划经你确认后才开始执行（对话模式）" },
  lang: { en: "the language of messages (default: the locale's)", zh: "界面语言（默认跟随系统）" },
  trust: { en: "trust this folder's settings files for this run", zh: "本次运行信任当前目录的配置文件" },
  mcpServers: { en: "MCP servers whose tools the agent may use", zh: "为智能体提供工具的 MCP 服务" },
};

export const NO_SUITE_HELP: Phrase = {
  en: "do not run the project's tests to see what broke",
  zh: "不运行项目的测试来检查是否有破坏",
};
