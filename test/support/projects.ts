// A small Node.js project, and changes to it.
export const nodeTest = (name: string, body: string) =>
  `import assert from "node:assert";\nimport test from "node:test";\nimport * as lib from "../lib.js";\ntest("${name}", () => {\n  ${body}\n});\n`;

const ADD = "export const add = (a, b) => a + b;\n";
const MUL = "export const mul = (a, b) => a * b;\n";

export const GREEN = {
  "package.json": '{ "type": "module", "scripts": { "test": "node --test" } }\n',
  "lib.js": ADD,
  "test/add.test.js": nodeTest("adds", "assert.equal(lib.add(17, 25), 42);"),
};
export const RED = { ...GREEN, "test/old.test.js": nodeTest("rounds", "assert.equal(lib.add(0.1, 0.2), 0.3);") };

export const FEATURE = {
  "lib.js": ADD + MUL,
  "test/mul.test.js": nodeTest("multiplies", "assert.equal(lib.mul(2, 3), 6);"),
};
export const BREAKING = { ...FEATURE, "lib.js": ADD.replace("+", "-") + MUL };
export const HOLLOW = { "lib.js": `${ADD}// TODO mul\n` };
