import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { getPage } from "../../src/tools/web-page.ts";
import { scriptedAgent } from "../support/agent.ts";
import { bytes, encode } from "../support/file-tools.ts";
import { call, reply } from "../support/moves.ts";

async function site(answer) {
  const visits = [];
  const server = createServer((request, response) => {
    visits.push(request.url);
    answer(response, request);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  return { host, url: `http://${host}/`, visits };
}

const serving = (body, type = "text/html", more = {}, status = 200) =>
  site((response) => response.writeHead(status, { "content-type": type, ...more }).end(body));

async function fetched(inputs, options = {}) {
  const { agent, results } = await scriptedAgent(
    inputs.map((input) => reply(call("web_fetch", input))),
    options,
  );
  await agent.run("Look");
  return results();
}

test("a page comes as Markdown, without its scripts", async () => {
  const html = `<!DOCTYPE html><script>spy()</script><h1>Otters</h1><p>Use max_size, see <a href="/b">b</a></p><table><tr><th>a</th></tr><tr><td>1</td></tr></table>`;
  const { url } = await serving(gzipSync(html), "text/html", { "content-encoding": "gzip" });
  const [page] = await fetched([{ url }]);
  expect(page).toMatch(/\]\n# Otters\n\nUse max_size, see \[b\]\(\/b\)\n\n\| a +\|\n\| -+ \|\n\| 1 +\|$/);
});

test.each([
  [encode("<p>水獭</p>", "gbk"), "text/html; charset=GBK", "水獭"],
  [bytes('<meta charset="windows-1251">', encode("выдра", "windows-1251")), "text/html", "выдра"],
  ['{"a":"<b>"}', "application/json; charset=nonsense", '{"a":"<b>"}'],
  ["\0\0\0", "application/zip", "not text (application/zip)"],
])("text is read as its server says: %#", async (body, type, expected) => {
  expect((await fetched([{ url: (await serving(body, type)).url }]))[0]).toContain(expected);
});

test("no request is sent without a rule for the host, nor to the host of a redirect", async () => {
  const other = await serving("secret");
  const first = await serving("", "text/plain", { location: other.url }, 302);
  const [refused] = await fetched([{ url: first.url }], { yes: false, allow: ["tool:*", "*", "fetch:127.0.0.1"] });
  expect([refused, first.visits]).toEqual([expect.stringContaining(`fetch:${first.host}`), []]);
  const [redirected] = await fetched([{ url: first.url }], { yes: false, allow: [`fetch:${first.host}`] });
  expect([redirected, other.visits]).toEqual([expect.stringContaining(`fetch:${other.host}`), []]);
});

test("a person is asked once for each host", async () => {
  const other = await serving("Found");
  const first = await site((response, { url }) =>
    response.writeHead(301, { location: url === "/" ? "/b" : other.url }).end(),
  );
  const asked = [];
  const ask = async ({ rules }) => asked.push(...rules) && { answer: "once" };
  expect((await fetched([{ url: first.url }], { yes: false, ask }))[0]).toContain("Found");
  expect(asked).toEqual([`fetch:${first.host}`, `fetch:${other.host}`]);
});

test("a page that is converted in pieces loses no paragraph, row or line of code", async () => {
  const repeated = (make) => Array.from({ length: 1500 }, (_, n) => make(n)).join("");
  const html = `<script>${"'<p>spy</p>';".repeat(5000)}</script><main>${repeated((n) => `<p>par <b>${n}</b></p>`)}<table>${repeated((n) => `<tr><td>row</td><td>${n}</td></tr>`)}</table><pre><code>${repeated((n) => `line ${n}\n`)}</code></pre></main>`;
  const { text } = await getPage(new URL((await serving(html)).url), {}, new AbortController().signal);
  const counts = [/^par \*\*\d+\*\*$/gm, /^\| row \| \d+ +\|$/gm, /^line \d+$/gm, /spy/g].map(
    (line) => text.match(line)?.length,
  );
  expect(counts).toEqual([1500, 1500, 1500, undefined]);
});

test("a long page goes on from the same copy", async () => {
  const { url, visits } = await serving(`${"a".repeat(30_000)}end`, "text/plain");
  const [start, rest] = await fetched([{ url }, { url, offset: 30_000 }]);
  expect(start).toContain('"offset":30000}');
  expect([rest.split("\n")[1], visits.length]).toEqual(["end", 1]);
});

test("faults are named", async () => {
  const loop = await serving("", "text/plain", { location: "/" }, 302);
  const toFile = await serving("", "text/plain", { location: "ftp://127.0.0.1/a" }, 302);
  const missing = await serving("<h1>No such otter</h1>", "text/html", {}, 404);
  expect(await fetched([loop, toFile, missing, { url: "docs/a.html" }].map(({ url }) => ({ url })))).toEqual([
    expect.stringContaining("redirects more than 5 times"),
    expect.stringContaining("not a whole http or https address"),
    expect.stringMatching(/status 404.*No such otter/s),
    expect.stringContaining("not a whole http or https address"),
  ]);
});

test("size and time are bounded", async () => {
  const { signal } = new AbortController();
  const huge = await serving(gzipSync(Buffer.alloc(20 * 2 ** 20, "a")), "text/plain", { "content-encoding": "gzip" });
  const page = await getPage(new URL(huge.url), {}, signal);
  expect([page.isCut, Math.round(page.text.length / 2 ** 20)]).toEqual([true, 5]);
  const slow = await site((response) => response.write("a"));
  await expect(getPage(new URL(slow.url), {}, signal, 100)).rejects.toThrow("within 0.1 s");
});

test("it goes through the proxy", async () => {
  const proxy = await serving("By proxy");
  const page = await getPage(new URL("http://docs.invalid/a"), { HTTP_PROXY: proxy.url }, new AbortController().signal);
  expect([page.text, proxy.visits]).toEqual(["By proxy", ["http://docs.invalid/a"]]);
});

test("a sandbox without network has no such tool", async () => {
  const { agent, requests } = await scriptedAgent([], { sandbox: true });
  await agent.run("Go");
  expect(requests[0].tools.map(({ name }) => name)).not.toContain("web_fetch");
});
