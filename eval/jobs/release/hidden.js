equal(require("./version.js").version, "1.3.0");
assert.match(read("README.md"), /Tinyclock, version 1\.3\.0/);
const lines = read("CHANGES.txt").split("\n").map((line) => line.trim());
equal(lines.filter(Boolean).sort(), ["1.2.0: first release", "1.3.0: faster start"]);
