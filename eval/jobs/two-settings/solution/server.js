module.exports = { host: "localhost", port: 8080 };
