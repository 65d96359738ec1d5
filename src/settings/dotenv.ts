const ASSIGNMENT = /^[^\S\n]*(?:(?:export|set)[^\S\n]+|\$env:)?([A-Za-z_][\w.-]*)[^\S\n]*[=＝]([^\n]*)/gm;
const CLOSING_QUOTES: Record<string, string> = { '"': '"', "'": "'", "`": "`", "“": "”", "‘": "’" };
const ONLY_A_COMMENT = /[^\S\n]*;?[^\S\n]*(?:#[^\n]*)?(?:\n|$)/y;

/** Where the quote that opens at `start` closes, if it does so at the end of a line. */
function closingQuote(text: string, start: number): number | undefined {
  const quote = CLOSING_QUOTES[text.charAt(start)];
  if (!quote) return undefined;
  let end = text.indexOf(quote, start + 1);
  while (quote === '"' && end > 0 && text[end - 1] === "\\" && text[end - 2] !== "\\") {
    end = text.indexOf(quote, end + 1);
  }
  ONLY_A_COMMENT.lastIndex = end + 1;
  return end > 0 && ONLY_A_COMMENT.test(text) ? end : undefined;
}

/**
 * The variables of a `.env` file; the last assignment wins. The file usually belongs to an application too, so no line
 * is an error. Nothing is expanded: `${NAME}` would let a repository read the user's environment.
 */
export function parseDotenv(source: string): Record<string, string> {
  const text = source.replace(/\r\n?/g, "\n");
  const variables = new Map<string, string>();
  const assignments = new RegExp(ASSIGNMENT);
  for (let match = assignments.exec(text); match; match = assignments.exec(text)) {
    const [, name = "", rest = ""] = match;
    const start = assignments.lastIndex - rest.trimStart().length;
    const end = closingQuote(text, start);
    if (end === undefined) {
      variables.set(name, rest.replace(/\s#.*/, "").trim());
    } else {
      variables.set(name, text.slice(start + 1, end));
      assignments.lastIndex = end;
    }
  }
  return Object.fromEntries(variables);
}
