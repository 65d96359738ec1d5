import type { Phrase } from "../text/phrase.ts";

export const missingKey = (provider: string, variable: string): Phrase => ({
  en: `No API key for ${provider}. Pass apiKey or set ${variable}.`,
  zh: `缺少 ${provider} 的 API 密钥。请传入 apiKey 或设置 ${variable}。`,
});

export const missingBaseUrl = (provider: string, variable: string): Phrase => ({
  en: `${provider} needs the address of a server. Pass baseUrl or set ${variable}.`,
  zh: `${provider} 需要服务器地址。请传入 baseUrl 或设置 ${variable}。`,
});

export const NOT_A_MODEL: Phrase = {
  en: 'createAgent needs a model, as in: { model: connectModel({ model: "deepseek" }) }',
  zh: 'createAgent 需要一个模型，例如：{ model: connectModel({ model: "deepseek" }) }',
};

export const notATool = (index: number): Phrase => ({
  en: `tools[${index}] needs a name, a JSON Schema as parameters, and a run function. tools is a list of such objects.`,
  zh: `tools[${index}] 需要 name、parameters（JSON Schema）和 run 函数。tools 应是这类对象的列表。`,
});

export const frameworkPhrases = {
  badEffect: (tool: string): Phrase => ({
    en: `effects.${tool} must be "read", "write", "run", { writes: ARGUMENT } or a function.`,
    zh: `effects.${tool} 必须是 "read"、"write"、"run"、{ writes: 参数名 } 或函数。`,
  }),
  effectOfNoTool: (tool: string): Phrase => ({
    en: `effects names ${tool}, which is not among the tools.`,
    zh: `effects 中的 ${tool} 不在 tools 之中。`,
  }),
  nameTaken: (tool: string): Phrase => ({
    en: `${tool} is the name of a plan tool. Give your tool another.`,
    zh: `${tool} 是规划工具的名称，请为你的工具换一个名称。`,
  }),
  modelById: (id: string): Phrase => ({
    en: `withPlanner needs a model object, not its id. Pass gateway("${id}") or a provider's model.`,
    zh: `withPlanner 需要模型对象，而不是模型 ID。请传入 gateway("${id}") 或某个模型服务商的模型。`,
  }),
  otherConversation: {
    en: "This planner belongs to another conversation. Call withPlanner once for each; to keep the plan with a rewritten history, pass it `state: planned.save()`.",
    zh: "此规划器属于另一个对话。请为每个对话单独调用 withPlanner；若要在改写历史后保留计划，请传入 `state: planned.save()`。",
  },
  neverAsked: { en: "No request reached the model.", zh: "没有任何请求发送到模型。" },
  stepLimit: {
    en: "The framework ended its loop before the model had finished.",
    zh: "模型尚未完成，框架就结束了循环。",
  },
  recursionLimit: { en: "The graph reached its recursionLimit.", zh: "图已达到 recursionLimit 上限。" },
  refused: { en: "The provider refused to answer.", zh: "模型服务商拒绝回答。" },
  cutOff: { en: "The model's reply was cut off or malformed.", zh: "模型的回复被截断或格式有误。" },
  streamFailed: { en: "The model's reply ended in an error.", zh: "模型的回复因错误而中止。" },
};
