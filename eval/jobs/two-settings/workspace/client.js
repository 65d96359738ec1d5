module.exports = { retries: 2, timeout: 30 };
