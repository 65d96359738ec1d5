const expect = require("./test/expect.js");
const { median } = require("./median.js");
const list = [10, 2, 9];
expect(() => median(list), 9);
expect(() => list, [10, 2, 9]);
expect(() => median([1, 2, 3, 4]), 2.5);
