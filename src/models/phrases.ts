import type { Phrase } from "../text/phrase.ts";

export const badModelName = (name: string, providers: readonly string[]): Phrase => ({
  en: `"${name}" does not name a model. Write PROVIDER/ID, where PROVIDER is one of: ${providers.join(", ")}.`,
  zh: `“${name}”不是有效的模型名。请写成 PROVIDER/ID，其中 PROVIDER 可以是：${providers.join("、")}。`,
});

export const missingKey = (provider: string, variable: string): Phrase => ({
  en: `No API key for ${provider}. Set ${variable} or PLANPROOF_API_KEY.`,
  zh: `缺少 ${provider} 的 API 密钥。请设置 ${variable} 或 PLANPROOF_API_KEY。`,
});

export const malformedKey = (source: string): Phrase => ({
  en: `The key from ${source} holds a line break or a character that no API key has. Copy it again.`,
  zh: `来自 ${source} 的密钥含有换行或 API 密钥中不该有的字符，请重新复制。`,
});

export const missingBaseUrl = (provider: string): Phrase => ({
  en: `${provider} needs the address of a server. Give --base-url or set ${provider.toUpperCase()}_BASE_URL.`,
  zh: `${provider} 需要服务器地址。请使用 --base-url，或设置 ${provider.toUpperCase()}_BASE_URL。`,
});

export const badBaseUrl = (text: string): Phrase => ({
  en: `The base URL "${text}" is not an http:// or https:// address, such as http://localhost:8080/v1.`,
  zh: `基础地址“${text}”不是 http:// 或 https:// 地址（例如 http://localhost:8080/v1）。`,
});

export const badEffort = (effort: string, known: readonly string[]): Phrase => ({
  en: `Unknown effort "${effort}". Choose one of: ${known.join(", ")}.`,
  zh: `未知的推理强度（effort）“${effort}”。可选值：${known.join("、")}。`,
});

/** Shows none of the header, since it may hold a key. */
export const badHeader: Phrase = {
  en: 'A header is written "Name: value", on one line, with an ASCII colon and only ASCII characters.',
  zh: '请求头应写成 "Name: value"：只占一行，使用英文冒号，且只含 ASCII 字符。',
};

export const imagesRefused = (model: string): Phrase => ({
  en: `${model} did not take an image. It has been told so, and goes on without it.`,
  zh: `${model} 未接受图片。已告知模型，它将在没有该图片的情况下继续。`,
});

export const effortRaised = (model: string, effort: string): Phrase => ({
  en: `${model} cannot think as little as was asked, so its effort is now ${effort}.`,
  zh: `${model} 不支持这么低的推理强度，已改用 ${effort}。`,
});

export const badContextWindow = (size: number): Phrase => ({
  en: `The context window must be a positive whole number of tokens, not ${size}.`,
  zh: `上下文窗口必须是正整数（单位为 token），不能是 ${size}。`,
});

export const badProxy = (variable: string): Phrase => ({
  en: `${variable} must be an http:// or https:// address. SOCKS proxies are not supported.`,
  zh: `${variable} 必须是 http:// 或 https:// 地址，不支持 SOCKS 代理。`,
});

export const proxyRefused = (variable: string, status: number): Phrase => ({
  en: `The proxy in ${variable} answered ${status}.${status === 407 ? " Give it as http://USER:PASSWORD@HOST:PORT." : ""}`,
  zh: `${variable} 指定的代理返回了 ${status}。${status === 407 ? "请写成 http://USER:PASSWORD@HOST:PORT。" : ""}`,
});

export const proxyUnreachable = (variable: string, detail: string): Phrase => ({
  en: `Could not connect through the proxy in ${variable} (${detail}).`,
  zh: `无法通过 ${variable} 指定的代理建立连接（${detail}）。`,
});

export const unreachable = (url: string, detail: string): Phrase => ({
  en: `Could not connect to ${url} (${detail}). Check that the server is running and the base URL is right.`,
  zh: `无法连接 ${url}（${detail}）。请确认服务器已启动，且基础地址正确。`,
});

export const insecure = (url: string, detail: string): Phrase => ({
  en: `No secure connection to ${url} (${detail}). A plain server needs http://, a private authority NODE_EXTRA_CA_CERTS.`,
  zh: `无法与 ${url} 建立安全连接（${detail}）。未加密的服务器请用 http://，私有证书请设置 NODE_EXTRA_CA_CERTS。`,
});

export const brokeOff = (url: string): Phrase => ({
  en: `The reply from ${url} broke off before its end.`,
  zh: `来自 ${url} 的回复中途断开。`,
});

export const garbled = (url: string, detail: string): Phrase => ({
  en: `The reply from ${url} could not be read: ${detail}`,
  zh: `无法解析来自 ${url} 的回复：${detail}`,
});

export const tooLarge = (url: string, megabytes: number): Phrase => ({
  en: `The reply from ${url} is larger than ${megabytes} MB.`,
  zh: `来自 ${url} 的回复超过了 ${megabytes} MB。`,
});

export const silent = (url: string, seconds: number): Phrase => ({
  en: `${url} sent nothing for ${seconds} s.`,
  zh: `${url} 已有 ${seconds} 秒没有响应。`,
});

export const overdue = (url: string, seconds: number): Phrase => ({
  en: `${url} did not finish its reply within ${seconds} s.`,
  zh: `${url} 未能在 ${seconds} 秒内完成回复。`,
});

export const redirected = (url: string, location: string): Phrase => ({
  en: `${url} redirects to ${location}, and the key was not sent there. If you trust that address, use it as the base URL.`,
  zh: `${url} 重定向到了 ${location}，密钥未发往该处。如果信任该地址，请把它设为基础地址。`,
});

export const notAnApi = (url: string): Phrase => ({
  en: `${url} answered with HTML or other content that is not a model's reply. Check the base URL.`,
  zh: `${url} 返回的是 HTML 或其他内容，而不是模型的回复。请检查基础地址。`,
});

export const notFound = (url: string, model: string, detail: string): Phrase => ({
  en: `${url} answered 404. Check the base URL and the model name (${model}). ${detail}`.trim(),
  zh: `${url} 返回 404。请检查基础地址和模型名（${model}）。${detail}`,
});

export const keyRejected = (url: string, status: number, source: string, detail: string): Phrase => ({
  en: `${url} rejected the key from ${source} (${status}). ${detail}`.trim(),
  zh: `${url} 拒绝了来自 ${source} 的密钥（${status}）。${detail}`,
});

export const keyWanted = (url: string, variable: string): Phrase => ({
  en: `${url} wants a key (401), and none was sent. Set ${variable} or PLANPROOF_API_KEY.`,
  zh: `${url} 要求提供密钥（401），但请求中没有密钥。请设置 ${variable} 或 PLANPROOF_API_KEY。`,
});

export const serverError = (url: string, status: number | undefined, detail: string): Phrase => ({
  en: `${url} ${status ? `answered ${status}` : "reported an error"}. ${detail}`.trim(),
  zh: `${url} ${status ? `返回 ${status}` : "报告了错误"}。${detail}`,
});

export const overflowed = (model: string, detail: string): Phrase => ({
  en: `The conversation does not fit the context window of ${model}. ${detail}`.trim(),
  zh: `对话超出了 ${model} 的上下文窗口。${detail}`,
});

export const gaveUp = (cause: Phrase, attempts: number): Phrase => ({
  en: `Gave up after ${attempts} attempts: ${cause.en}`,
  zh: `尝试 ${attempts} 次后仍然失败：${cause.zh}`,
});

export const waitTooLong = (cause: Phrase, minutes: number): Phrase => ({
  en: `The server asks for a wait of ${minutes} minutes; try again then. ${cause.en}`,
  zh: `服务器要求等待 ${minutes} 分钟，请届时再试。${cause.zh}`,
});

export const callLeftAsText: Phrase = {
  en: "The model wrote a tool call as text, so it was not run. Turn on tool calling in the server: --jinja for llama-server, --enable-auto-tool-choice and --tool-call-parser for vLLM, a model with tool support for Ollama.",
  zh: "模型把工具调用写成了普通文本，因此没有执行。请在服务器上开启工具调用：llama-server 加 --jinja；vLLM 加 --enable-auto-tool-choice 和 --tool-call-parser；Ollama 请选用支持工具的模型。",
};

export const promptCut = (read: number, sent: number): Phrase => ({
  en: `Ollama read ${read} tokens of a prompt of about ${sent}, so it seems to have cut it. Start it with a larger context, such as OLLAMA_CONTEXT_LENGTH=32768.`,
  zh: `提示词约有 ${sent} 个 token，Ollama 只读取了 ${read} 个，很可能已被截断。请用更大的上下文启动它，例如 OLLAMA_CONTEXT_LENGTH=32768。`,
});
