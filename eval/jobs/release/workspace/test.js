const expect = require("./test/expect.js");
const read = (path) => require("node:fs").readFileSync(path, "utf8");
expect(() => require("./version.js").version, "1.3.0");
expect(() => read("README.md").includes("1.3.0"), true);
expect(() => read("CHANGES.txt").includes("1.3.0: faster start"), true);
