const expect = require("./test/expect.js");
const { clamp, double } = require("./index.js");
expect(() => clamp(12, 0, 10), 10);
expect(() => clamp(-1, 0, 10), 0);
expect(() => double(2), 4);
