const expect = require("./test/expect.js");
const { sum } = require("./sum.js");
expect(() => sum([1, 2, 3]), 6);
expect(() => sum([]), 0);
