module.exports = { host: "localhost", port: 3000 };
