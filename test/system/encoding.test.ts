import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeText, encodeText, spliceText } from "../../src/system/encoding.ts";
import { bytes, encode } from "../support/file-tools.ts";

test.each([
  ["utf-8", false, ""],
  ["utf-8", false, "你好 😀\r\n"],
  ["utf-8", true, "你好\n"],
  ["utf-16le", true, "你好 😀"],
  ["utf-16be", true, "你好 😀"],
  ["utf-16le", false, "x = 1"],
  ["utf-16be", false, "x = 1\n"],
  ["utf-16le", false, "第一步：运行测试\r\n"],
  ["utf-16be", false, "第一步：运行测试\n"],
  ["utf-16le", false, "привет\n"],
  ["gbk", false, "# 你好\n"],
  ["gbk", false, "運行測試，然後提交\n"],
  ["gbk", false, "用npm和git，共5€\n"],
  ["gb18030", false, "你好 😀\n"],
  ["gb18030", true, "你好\n"],
  ["windows-1252", false, "café au lait\n"],
  ["windows-1252", false, "Müller prüft die Größe\n"],
  ["windows-1252", false, "configuração\n"],
  ["windows-1252", false, "it’s “5 €” – ok\n"],
])("%s (BOM: %s) is recognised in %j", (encoding, bom, text) => {
  expect(decodeText(encode((bom ? "\ufeff" : "") + text, encoding))).toMatchObject({ text, encoding, bom });
});

test("a stray byte does not turn the rest of a file into another encoding", () => {
  expect(decodeText(bytes("你好世界", [0xff], "\n"))?.text).toBe("你好世界\ufffd\n");
  expect(decodeText(bytes("café ", [0xff], "\n"))?.text).toBe("café \ufffd\n");
  expect(decodeText(bytes(encode("你好世界", "gbk"), [0xff], "\n"))?.text).toMatch(/^你好世界.\n$/);
});

test.each([
  ["a PNG", bytes([0x89], "PNG\r\n\x1a\n\0\0\0\rIHDR")],
  ["zeros", Buffer.alloc(64)],
  ["names with NUL between them", bytes("abc\0def\0")],
  ["a line with a stray NUL at its end", bytes("name\0\n")],
  ["lines with a stray NUL between them", bytes("key=12\n\0next\n")],
  ["Chinese with a stray NUL", bytes("你好\0\n")],
  ["two letters round a NUL", bytes("a\0b")],
  ["small integers", bytes([1, 0, 2, 0, 3, 0])],
  ["UTF-32", encode("\ufeffabc", "utf-32le")],
])("%s is binary", (_, content) => {
  expect(decodeText(content)).toBeUndefined();
});

test("a character that an encoding cannot hold is named", async () => {
  await expect(encodeText("好😀", { encoding: "gbk" })).rejects.toThrow('GBK, cannot hold "😀" (U+1F600)');
  await expect(encodeText("é€好", { encoding: "windows-1252" })).rejects.toThrow('"好" (U+597D)');
  await expect(encodeText("a\ud800", { encoding: "utf-8" })).rejects.toThrow("U+D800");
});

test("a splice finds its bytes behind any damage", async () => {
  const noise = fc.uint8Array({ min: 0x30, maxLength: 40 });
  const lead = fc.constantFrom(bytes(" "), bytes("汉字".repeat(30)), encode("汉字".repeat(30), "gbk"));
  const property = fc.asyncProperty(lead, noise, noise, async (start, before, after) => {
    const original = bytes(start, before, " #! ", after);
    const decoded = decodeText(original);
    fc.pre(decoded !== undefined);
    const at = decoded.text.indexOf("#!");
    const spliced = await spliceText(original, decoded, [{ start: at, end: at + 2, text: "new" }]);
    expect(spliced).toEqual(bytes(start, before, " new ", after));
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
