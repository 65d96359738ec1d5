const { base } = require("./config.js");

require("node:http").createServer().listen(process.env.PORT || base + 3);
