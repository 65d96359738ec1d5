const expect = require("./test/expect.js");
const { shipping } = require("./shipping.js");
expect(() => shipping(50), 8);
expect(() => shipping(99), 0);
