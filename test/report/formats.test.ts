import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import fc from "fast-check";
import { marked } from "marked";
import { chromium } from "playwright-core";
import { describe, expect, it, onTestFinished } from "vitest";
import { renderHtml } from "../../src/report/render/html.ts";
import { codeBlock, inert, renderMarkdown } from "../../src/report/render/markdown.ts";
import { renderText } from "../../src/report/render/text.ts";
import { NO_STYLE } from "../../src/text/style.ts";
import { longRun } from "./runs.ts";

const HOSTILE = `1. @octocat fixes #12 [x](http://127.0.0.1/) ![i](/i) www.a.test a|b :tada: $x$ \\\` </details><img src=/i onerror="document.title='ran'">
\`\`\`\n~~~\n${"`".repeat(300)}\n# h\x1b[2J\x07\x9b\u202e\r"'></title></style></svg><script>document.title='ran'</script>${"W".repeat(200)}`;
const hostileRun = () => longRun({ text: HOSTILE, tasks: 2, rounds: 4, turns: 2 });
const outsideCode = (markdown) => marked.parse(markdown).replace(/<code[^>]*>.*?<\/code>/gs, " ");

describe.each(["en", "zh"])("in %s", (language) => {
  it("text has no control characters", () => {
    const text = renderText(hostileRun(), language, NO_STYLE);
    expect(text).toContain("@octocat");
    expect(text).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  });

  it("Markdown lets no foreign text act", () => {
    const page = outsideCode(renderMarkdown(hostileRun(), language));
    const tags = [...new Set([...page.matchAll(/<(\w+)/g)].map(([, tag]) => tag))].sort();
    expect(tags).toEqual(["blockquote", "details", "h2", "h3", "h4", "li", "p", "pre", "strong", "summary", "ul"]);
    expect(page).not.toMatch(/@|\$|(?<!&)#\d|www\.|:tada:|:\/\//);
    expect(page.split("<details>").length).toBe(page.split("</details>").length);
  });

  it("Markdown fits a pull request however long the run", () => {
    const report = longRun({ text: "汉*".repeat(150), tasks: 20, rounds: 160, turns: 4 });
    expect(Buffer.byteLength(renderMarkdown(report, language))).toBeLessThan(65_536);
  });
});

it("any line comes through Markdown as the same plain text", () => {
  const pieces = fc.constantFrom(..."\\`*_[]()<>&|~!#@$:.-+=1a汉 ", "www.", "http://", "&amp;");
  const line = fc
    .array(pieces, { minLength: 1, maxLength: 14 })
    .map((parts) => parts.join("").trim())
    .filter(Boolean);
  const entities = { "&lt;": "<", "&gt;": ">", "&amp;": "&" };
  const staysText = (text) => {
    const shown = marked
      .parse(inert(text))
      .trim()
      .replace(/<\/?(p|code)>/g, "");
    expect(shown.replace(/&(lt|gt|amp);/g, (entity) => entities[entity])).toBe(text);
    expect(marked.lexer(codeBlock(`${text}\n\`\`\`\`\n${text}`))).toHaveLength(1);
  };
  fc.assert(fc.property(line, staysText), { seed: 3, numRuns: 1000 });
});

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
  .find(existsSync);

it.skipIf(!executablePath)("in a browser, the page runs nothing, loads nothing and fits a phone", async () => {
  const pages = { "/hostile": renderHtml(hostileRun(), "zh"), "/long": renderHtml(longRun({}), "en") };
  const server = createServer((request, response) =>
    response.setHeader("content-type", "text/html").end(pages[request.url]),
  );
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  onTestFinished(() => browser.close().then(() => void server.close()));
  const page = await browser.newPage({ viewport: { width: 375, height: 700 }, colorScheme: "dark" });
  const seen = [];
  page.on("request", (request) => seen.push(new URL(request.url()).pathname));
  page.on("console", (message) => seen.push(message.text()));
  for (const path of Object.keys(pages)) {
    await page.goto(`http://127.0.0.1:${server.address().port}${path}`);
    const found = await page.evaluate(() => {
      for (const details of document.querySelectorAll("details")) details.open = true;
      const all = [...document.querySelectorAll("body *:not(.lane b)")];
      return {
        ran: document.title === "ran",
        active: document.querySelectorAll("script, img, a, iframe, link, [onerror]").length,
        tooWide: all.filter((element) => element.getBoundingClientRect().right > 375).length,
        pageWidth: document.documentElement.scrollWidth,
        background: getComputedStyle(document.body).backgroundColor,
        lanes: document.querySelectorAll(".lane rect").length > 0,
      };
    });
    expect(found).toEqual({
      ran: false,
      active: 0,
      tooWide: 0,
      pageWidth: 375,
      background: "rgb(17, 19, 22)",
      lanes: true,
    });
    if (path === "/hostile") expect(await page.textContent("main")).toContain("<script>document.title='ran'</script>");
  }
  expect(seen).toEqual(["/hostile", "/long"]);
});
