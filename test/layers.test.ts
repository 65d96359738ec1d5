import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { cycleIn } from "../src/plan/order.ts";

/** The rows of the table in the manual, from the top. */
const layers = readFileSync("docs/architecture.md", "utf8")
  .split("\n")
  .map((line) => [...(line.split("|")[1] ?? "").matchAll(/`([\w-]+)\/`/g)].map(([, folder]) => folder))
  .filter((row) => row.length > 0 && !row.includes("src"));

const files = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".ts"));
const folderOf = (path: string) => (path.includes("/") ? path.split("/")[0] : undefined);
const depthOf = (path: string) => layers.findIndex((row) => row.includes(folderOf(path)));

/** Imports of types and lazy imports count too. */
const imports = files.flatMap((from) =>
  [...readFileSync(join("src", from), "utf8").matchAll(/(?:from |import\(\s*)"(\.[^"]+\.ts|node:[^"]+)"/g)].map(
    ([, to]) => ({ from, to: to.startsWith(".") ? join(dirname(from), to) : to }),
  ),
);
const shown = (found: typeof imports) => found.map(({ from, to }) => `${from} → ${to}`);

test("the manual's table names every folder of the source, and no other", () => {
  expect(layers.flat().sort()).toEqual([...new Set(files.flatMap((path) => folderOf(path) ?? []))].sort());
});

test("imports point down that table", () => {
  expect(shown(imports.filter(({ from, to }) => to.endsWith(".ts") && depthOf(to) < depthOf(from)))).toEqual([]);
});

test("no file imports itself, however indirectly", () => {
  const after = (path: string) => imports.flatMap(({ from, to }) => (from === path ? files.indexOf(to) : []));
  expect(cycleIn(files.map((path, id) => ({ id, after: after(path) })))?.map((id) => files[id])).toBeUndefined();
});

test("the loop knows nothing of plans, and the plan's rules nothing of the machine", () => {
  const strays = imports.filter(
    ({ from, to }) =>
      (from.startsWith("loop/") && /^(planner|plan|proof)\//.test(to)) ||
      (from.startsWith("plan/") && /^(node:|system\/)/.test(to)),
  );
  expect(shown(strays)).toEqual([]);
});
