const expect = require("./test/expect.js");
expect(() => require("./server.js").port, 8080);
expect(() => require("./client.js").retries, 5);
