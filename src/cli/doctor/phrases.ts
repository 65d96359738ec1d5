import type { Phrase } from "../../text/phrase.ts";

export const phrases = {
  doctor: { en: "show the settings in force, and test the model", zh: "显示生效的设置，并测试模型" },
  json: { en: "print the findings as one JSON object", zh: "以一个 JSON 对象输出诊断结果" },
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
