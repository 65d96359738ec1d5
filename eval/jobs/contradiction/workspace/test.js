const expect = require("./test/expect.js");
const { round } = require("./round.js");
// Invoices
expect(() => round(1.7), 2);
expect(() => round(2.5), 3);
// Refunds
expect(() => round(0.2), 0);
expect(() => round(5 / 2), 2);
