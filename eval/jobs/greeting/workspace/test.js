const expect = require("./test/expect.js");
const { greet } = require("./greet.js");
expect(() => greet("Ann"), "Hello, Ann!");
