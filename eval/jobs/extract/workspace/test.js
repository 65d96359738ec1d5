const expect = require("./test/expect.js");
const read = (path) => require("node:fs").readFileSync(path, "utf8");
expect(() => require("./money.js").money(150), "$1.50");
expect(() => require("./invoice.js").invoice(150), "Due: $1.50");
expect(() => require("./refund.js").refund("Ann", 5), "Ann gets $0.05");
expect(() => ["invoice.js", "refund.js"].filter((path) => read(path).includes("toFixed")), []);
