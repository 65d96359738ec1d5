import { expect, test } from "vitest";
import { statedFormat } from "../../src/system/encoding.ts";
import { runScripted } from "../support/agent.ts";
import { bytes, encode, withFileTools } from "../support/file-tools.ts";

const edit = (old_text, new_text, path = "f") => ({ path, old_text, new_text });

test.each([
  ["windows-1251", "Настройки", "Готово"],
  ["shift_jis", "表示ソフトｱ", "完了"],
  ["big5", "許功蓋設定", "完成"],
  ["cp949", "똠방각하", "완료"],
  ["cp850", "Größe", "à"],
  ["gb18030", "设置😀", "好😁"],
  ["utf-16le", "设置😀", "好"],
])("a file in %s is read, searched, edited and written as stated", async (encoding, word, other) => {
  const files = { f: encode(`# ${word}=1\r\n`, encoding) };
  const { call, bytes: saved, warnings } = withFileTools(files, { stated: await statedFormat(encoding) });
  expect(await call("read_file", { path: "f" })).toBe(`# ${word}=1\n`);
  expect(await call("search", { pattern: "=1" })).toBe(`f:1:# ${word}=1`);
  expect(await call("edit_file", edit("=1", other))).toBe("Edited f at line 1.");
  expect(saved("f")).toEqual(encode(`# ${word}${other}\r\n`, encoding));
  await call("write_file", { path: "f", content: `${other}\n` });
  expect(saved("f")).toEqual(encode(`${other}\r\n`, encoding));
  expect(warnings).toEqual([]);
});

test("a stated encoding holds for new and ASCII files, but not for UTF-8 or JSON", async () => {
  const files = { ascii: "x", utf8: "я x", "a.json": '"x"' };
  const { call, bytes: saved } = withFileTools(files, { stated: await statedFormat("windows-1251") });
  for (const path of Object.keys(files)) await call("edit_file", edit("x", "ю", path));
  await call("write_file", { path: "new", content: "ю" });
  const expected = [bytes([0xfe]), bytes("я ю"), bytes('"ю"'), bytes([0xfe])];
  expect([...Object.keys(files), "new"].map((path) => saved(path))).toEqual(expected);
});

test("text beyond ASCII under a guess is reported to the model and the user", async () => {
  const { call, warnings } = withFileTools({ f: encode("café x=1", "latin1") });
  expect(await call("edit_file", edit("é x=1", "é x=2"))).toBe("Edited f at line 1.");
  expect(await call("edit_file", edit("x", "à"))).toMatch(/WINDOWS-1252.*guess.*--encoding/);
  expect(await call("write_file", { path: "f", content: "é" })).toContain("--encoding");
  await expect(call("edit_file", edit("é", "я"))).rejects.toThrow("--encoding");
  expect(warnings).toEqual(Array(2).fill(expect.stringMatching(/to f as WINDOWS-1252.*--encoding/)));
});

test("an unknown encoding is refused before any request", async () => {
  const { code, stderr, requests } = await runScripted([], ["run", "Hello", "--encoding", "klingon"]);
  expect([code, requests.length]).toEqual([1, 0]);
  expect(stderr).toContain('"klingon", which is no known encoding');
});
