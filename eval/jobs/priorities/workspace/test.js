const expect = require("./test/expect.js");
const { run } = require("./cli.js");
const { add, all } = require("./store.js");
run("add buy tea");
run("add -p 1 pay rent");
expect(() => run("show"), "[1] pay rent\n[2] buy tea");
expect(() => all().map((note) => note.text), ["buy tea", "pay rent"]);
expect(() => require("node:assert").throws(() => add("x", 4), RangeError), undefined);
