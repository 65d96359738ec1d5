equal(require("./server.js"), { host: "localhost", port: 8080 });
equal(require("./client.js"), { retries: 5, timeout: 30 });
