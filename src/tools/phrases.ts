import type { Phrase } from "../text/phrase.ts";

export const guessedEncoding = (path: string, encoding: string): Phrase => ({
  en: `Text beyond ASCII was written to ${path} as ${encoding.toUpperCase()}, which is a guess. If the file has another encoding, that text is garbled: state it with --encoding.`,
  zh: `已按 ${encoding.toUpperCase()} 向 ${path} 写入非 ASCII 文本，该编码是猜测的。如果文件实际是其他编码，这些文本会是乱码：请用 --encoding 指定。`,
});
