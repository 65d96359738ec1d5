const { run } = require("./cli.js");
const { add, all } = require("./store.js");
for (const line of ["add -p 3 z", "add y y", "add -p 1 x", "add -p 2 a"]) run(line);
for (const priority of [0, 4, 1.5, Number.NaN]) assert.throws(() => add("bad", priority), RangeError);
equal(run("show"), "[1] x\n[2] y y\n[2] a\n[3] z");
equal(all().map((note) => note.text), ["z", "y y", "x", "a"]);
