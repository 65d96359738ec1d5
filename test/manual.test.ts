import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { marked, type Token } from "marked";
import { expect, test } from "vitest";

const inDocs = readdirSync("docs", { recursive: true, encoding: "utf8" }).map((path) => join("docs", path));
const pages = ["README.md", "README.zh-CN.md", ...inDocs.filter((path) => path.endsWith(".md"))];

function tokensOf(page: string) {
  const tokens: Token[] = [];
  marked.walkTokens(marked.lexer(readFileSync(page, "utf8")), (token) => void tokens.push(token));
  return tokens;
}

/** As GitHub makes it. */
const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");

const anchorsOf = (page: string) => tokensOf(page).flatMap((it) => (it.type === "heading" ? anchorOf(it.text) : []));

const links = pages.flatMap((page) =>
  tokensOf(page).flatMap((token) => {
    if ((token.type !== "link" && token.type !== "image") || /^\w+:/.test(token.href)) return [];
    const [path, anchor] = token.href.split("#");
    return { page, target: path ? join(dirname(page), path) : page, anchor };
  }),
);

test("every link in the manual leads to a file, and to a heading that it has", () => {
  const broken = links.filter(
    ({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

test("the index links to every page", () => {
  const listed = links.filter(({ page }) => page === "docs/README.md").map(({ target }) => target);
  expect(pages.filter((page) => !page.includes("README") && !listed.includes(page))).toEqual([]);
});
